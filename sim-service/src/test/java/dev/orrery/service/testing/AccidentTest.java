package dev.orrery.service.testing;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Marks tests that set real processes up for minutes in all. They run with -Daccidents. */
@Retention(RetentionPolicy.RUNTIME)
@EnabledIfSystemProperty(
    named = "accidents",
    matches = ".*",
    disabledReason = "-Daccidents runs it")
public @interface AccidentTest {}
