package dev.orrery.service.internal;

/** A marker bean whose presence makes every new world start paused. Not API. */
public record PausedStart() {}
