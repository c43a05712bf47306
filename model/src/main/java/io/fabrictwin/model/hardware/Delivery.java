package io.fabrictwin.model.hardware;

/** Whether WQEs on one context to one peer land in posting order. */
public enum Delivery {
    IN_ORDER,
    ANY_ORDER
}
