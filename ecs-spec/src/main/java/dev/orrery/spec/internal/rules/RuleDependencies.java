package dev.orrery.spec.internal.rules;

import dev.orrery.spec.internal.data.Node;
import java.util.function.Function;

/**
 * What a rule is compiled against, beyond its expressions.
 *
 * @param rules gives the rule that a node names, or refuses it
 */
record RuleDependencies(SpawnAction spawning, Function<Node, RuleSpec> rules) {}
