package io.fabrictwin.model.hardware;

/** When a GPU can read the bytes that a put has brought to its NIC. */
public enum Visibility {
    /** By the time that the put completes. */
    ON_COMPLETION,
    /** Once the put's signal has arrived, or the GPU has flushed its NIC: the acknowledgement can outrun the PCIe write. */
    AFTER_FLUSH
}
