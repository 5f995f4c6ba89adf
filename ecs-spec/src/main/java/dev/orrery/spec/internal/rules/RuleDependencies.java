package dev.orrery.spec.internal.rules;

import dev.orrery.spec.internal.data.Node;
import java.util.function.Function;

/**
 * What compiling a rule needs besides the context of its expressions.
 *
 * @param rules looks up the rule that a node names, and throws if there is none
 */
record RuleDependencies(SpawnAction spawning, Function<Node, RuleSpec> rules) {}
