package dev.orrery.spec.internal.model;

import org.jspecify.annotations.Nullable;

/**
 * The entity filter of a request: its inline conditions, optionally combined with a named group.
 *
 * @param group the name of a group that must match too, or null
 */
public record FilterSpec(GroupSpec parts, @Nullable String group, boolean includeInactive) {}
