package dev.orrery.spec.internal.expression;

/** A local variable of a generated method. */
public record Slot(int index, Class<?> type) {}
