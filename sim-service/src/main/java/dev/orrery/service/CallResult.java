package dev.orrery.service;

import java.util.List;

/**
 * What a call of a rule came to.
 *
 * @param matched whether the entity passed the rule's filter and condition, so that it ran
 * @param emitted the events that it emitted, in order
 */
public record CallResult(boolean matched, List<WorldEvent.Emitted> emitted) {}
