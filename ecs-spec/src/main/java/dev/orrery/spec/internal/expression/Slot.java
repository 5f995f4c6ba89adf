package dev.orrery.spec.internal.expression;

/** A local variable of a generated method. */
record Slot(int index, Class<?> type) {}
