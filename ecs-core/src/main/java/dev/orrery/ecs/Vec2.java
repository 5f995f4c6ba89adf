package dev.orrery.ecs;

/** A value of the type {@code vec2}. */
public record Vec2(double x, double y) {}
