package io.fabrictwin.model;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** A type that keeps working in every later release, with the members that it lists. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Api {
    /** Methods and fields by name, and {@code new} for constructors. An overload that needs an internal type is internal. */
    String[] value() default {};
}
