package io.fabrictwin.model.config;

/** How far a value can be trusted. */
public enum Basis {
    /** From a vendor's figures or a library's source. */
    DATASHEET,
    /** Fitted to measurements. */
    FITTED,
    /** Chosen by hand so that measurements agree, outside any fit. Those measurements are then no test of it. */
    TUNED,
    /** A guess, where nothing is published. */
    ASSUMED,
    /** Given by the study, an argument, or a profile that names no source. */
    STATED
}
