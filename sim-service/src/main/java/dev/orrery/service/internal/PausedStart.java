package dev.orrery.service.internal;

/** With a bean of this type, every new world starts paused. Not API. */
public record PausedStart() {}
