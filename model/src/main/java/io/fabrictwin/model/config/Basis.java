package io.fabrictwin.model.config;

/** How far a value can be trusted. */
public enum Basis {
    /** From a vendor's figures or a library's source. */
    DATASHEET,
    /** Fitted to measurements. */
    FITTED,
    /** A guess, where nothing is published. */
    ASSUMED,
    /** Given by the study, an argument, or a profile that names no source. */
    STATED
}
