package dev.orrery.hierarchy;

/**
 * The read-only tag {@code inactive}: the entity is disabled, or its parent or what it is linked to
 * is inactive. Queries leave its holders out unless they require or include it.
 */
public record Inactive() {}
