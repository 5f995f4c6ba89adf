package dev.orrery.ecs;

/** A value of the type {@code vec3}. */
public record Vec3(double x, double y, double z) {}
