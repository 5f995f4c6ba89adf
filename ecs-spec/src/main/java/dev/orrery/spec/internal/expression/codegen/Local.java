package dev.orrery.spec.internal.expression.codegen;

/** A local variable of a generated method. */
public record Local(int index, Class<?> type) {}
