package dev.orrery.service;

import java.util.List;

/**
 * The result of calling a rule for one entity.
 *
 * @param matched whether the entity passed the rule's filter and condition, so that the rule ran
 * @param emitted the events that the rule emitted, in order
 */
public record CallResult(boolean matched, List<WorldEvent.Emitted> emitted) {}
