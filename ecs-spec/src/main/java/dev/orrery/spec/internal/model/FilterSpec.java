package dev.orrery.spec.internal.model;

import org.jspecify.annotations.Nullable;

/**
 * The filter of a request.
 *
 * @param group the name of a group that must match too, or null
 */
public record FilterSpec(GroupSpec parts, @Nullable String group, boolean includeInactive) {}
