package dev.orrery.hierarchy;

/** The tag {@code disabled}: an entity's own switch, which makes its family {@link Inactive}. */
public record Disabled() {}
