package dev.orrery.spec.internal.rules;

import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.Compiled;
import dev.orrery.spec.internal.expression.Context;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rules of a world in running order. A change is made inside an atomic write, where it can be
 * refused, and reaches the world's systems and observers by {@link #install} once that has ended.
 */
public final class Rules {
  private final Context context;
  private final Spawning spawning;
  private final int limit;
  private List<Rule> rules = List.of();
  private List<Rule> installed = List.of();

  /** No rules yet, and at most this many. */
  public Rules(Context context, Spawning spawning, int limit) {
    this.context = context;
    this.spawning = spawning;
    this.limit = limit;
  }

  /** All of them in running order. */
  public List<Rule> all() {
    return rules;
  }

  /** The rule of this name, or null. */
  public @Nullable Rule find(String name) {
    return rules.stream().filter(rule -> rule.spec().name().equals(name)).findFirst().orElse(null);
  }

  /** The rule of this name; if there is none, a refusal of this kind that names the nearest. */
  public Rule get(String name, WorldException.Kind kind) {
    Rule rule = find(name);
    if (rule == null) {
      throw WorldException.unknown(
          kind, "rule", name, rules.stream().map(other -> other.spec().name()).toList());
    }
    return rule;
  }

  /** Adds a rule last, or replaces one in its place, and tells whether it is new. */
  public boolean put(RuleSpec spec) {
    Rule old = find(spec.name());
    List<Rule> changed = new ArrayList<>(rules);
    if (old == null) {
      checkRoomFor(spec);
      changed.add(new Rule(context, spec, spawning));
    } else {
      changed.set(rules.indexOf(old), new Rule(context, spec, spawning));
    }
    replace(changed);
    return old == null;
  }

  /** Moves a rule to run just before another. */
  public void move(String name, String before) {
    Rule rule = get(name, WorldException.Kind.NOT_FOUND);
    Rule next = get(before, WorldException.Kind.INVALID);
    if (rule != next) {
      List<Rule> changed = new ArrayList<>(rules);
      changed.remove(rule);
      changed.add(changed.indexOf(next), rule);
      replace(changed);
    }
  }

  /** Refuses so many more rules, before any of them is compiled. */
  public void checkRoomFor(List<Node> more) {
    if (rules.size() + more.size() > limit) {
      throw new WorldException(
              WorldException.Kind.LIMIT,
              "A world may have " + limit + " rules. Delete or merge some.")
          .within(more.get(limit - rules.size()).path());
    }
  }

  private void checkRoomFor(RuleSpec spec) {
    checkRoomFor(List.of(spec.node()));
    if (context.world().getSystems().stream()
        .anyMatch(system -> system.getName().equals(spec.name()))) {
      throw WorldException.conflict(
              "A module has a system named '" + spec.name() + "'. Give the rule another name.")
          .within(spec.node().get("name").path());
    }
  }

  /** Forgets a rule. */
  public void delete(String name) {
    List<Rule> changed = new ArrayList<>(rules);
    changed.remove(get(name, WorldException.Kind.NOT_FOUND));
    replace(changed);
  }

  private void replace(List<Rule> changed) {
    List<Rule> old = rules;
    rules = List.copyOf(changed);
    context.world().onUndo(() -> rules = old);
  }

  /** Runs a rule once, now, and does not keep it. */
  public RunReport runOnce(RuleSpec spec) {
    for (String key : List.of("observe", "args", "every")) {
      if (spec.node().map().containsKey(key)) {
        throw spec.node()
            .get(key)
            .refuse("A rule that runs once cannot have " + key + ". Keep it under rules instead.");
      }
    }
    CompiledRule rule = new CompiledRule(context, spec, spawning);
    return spec.enabled() ? rule.run(context.occasions().inWrite(spec.name())) : RunReport.NONE;
  }

  /** Refuses the write under way if it has broken a rule. */
  public void checkUnbroken() {
    rules.forEach(
        rule ->
            Compiled.checkUnbroken("the rule '" + rule.spec().name() + "'", rule.compiled::get));
  }

  /** Makes the world's systems and observers follow the rules, from the first that differs on. */
  public void install() {
    int same = 0;
    while (same < Math.min(rules.size(), installed.size())
        && rules.get(same) == installed.get(same)) {
      same++;
    }
    installed.subList(same, installed.size()).forEach(Rule::unregister);
    rules.subList(same, rules.size()).forEach(Rule::register);
    installed = rules;
  }
}
