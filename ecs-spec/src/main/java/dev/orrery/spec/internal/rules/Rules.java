package dev.orrery.spec.internal.rules;

import dev.orrery.ecs.SystemFailedException;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.typing.Compiled;
import dev.orrery.spec.internal.expression.typing.Context;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rules of a world, in the order in which they run.
 *
 * <p>Changes take two steps. The list is edited inside an atomic write, which may still be rejected
 * and undone. After that write has ended, {@link #install} updates the world's systems and
 * observers to match.
 */
public final class Rules {
  /** A call takes about as long as visiting this many list elements. */
  private static final int VISITS_PER_CALL = 1000;

  /**
   * The tolerance for due times, as a fraction of dt. A call that is due this little after a tick's
   * time differs only by rounding, and runs in that tick.
   */
  private static final double ROUNDING = 1e-9;

  private final Context context;
  private final RuleDependencies library;
  private final int limit;
  private List<Rule> rules = List.of();
  private List<Rule> installed = List.of();

  /**
   * The size in values of the events emitted by this tick's timed calls, which all stay in memory
   * until the flush.
   */
  private long emittedValues;

  /** The rules that are being added, which may call themselves and each other. */
  private List<RuleSpec> coming = List.of();

  /** Creates an empty list that accepts at most {@code limit} rules. */
  public Rules(Context context, SpawnAction spawning, int limit) {
    this.context = context;
    this.library = new RuleDependencies(spawning, this::named);
    this.limit = limit;
  }

  /** Returns all rules in running order. */
  public List<Rule> all() {
    return rules;
  }

  /** The rule of this name, or null. */
  public @Nullable Rule find(String name) {
    return rules.stream().filter(rule -> rule.spec().name().equals(name)).findFirst().orElse(null);
  }

  /**
   * Returns the rule of this name, or throws an exception of this kind that suggests the closest
   * name.
   */
  public Rule get(String name, WorldException.Kind kind) {
    Rule rule = find(name);
    if (rule == null) {
      throw WorldException.unknown(
          kind, "rule", name, rules.stream().map(other -> other.spec().name()).toList());
    }
    return rule;
  }

  private RuleSpec named(Node name) {
    return coming.stream()
        .filter(spec -> spec.name().equals(name.name()))
        .findFirst()
        .orElseGet(() -> name.at(() -> get(name.name(), WorldException.Kind.INVALID).spec()));
  }

  /** Adds the rules of a world spec. */
  public void addAll(List<Node> nodes) {
    checkRoomFor(nodes);
    List<RuleSpec> specs = nodes.stream().map(node -> RuleSpec.parse(node, null)).toList();
    for (RuleSpec spec : specs) {
      if (!put(spec, specs)) {
        throw WorldException.conflict("Two rules are named '" + spec.name() + "'. Rename one.")
            .within(spec.node().get("name").path());
      }
    }
  }

  /** Adds a rule last, or replaces one in its place, and tells whether it is new. */
  public boolean put(RuleSpec spec) {
    return put(spec, List.of(spec));
  }

  private boolean put(RuleSpec spec, List<RuleSpec> together) {
    coming = together;
    try {
      return compileAndPut(spec);
    } finally {
      coming = List.of();
    }
  }

  private boolean compileAndPut(RuleSpec spec) {
    Rule old = find(spec.name());
    if (old != null) {
      forgetAsCalled(old);
    }
    List<Rule> changed = new ArrayList<>(rules);
    if (old == null) {
      checkRoomFor(spec);
      changed.add(new Rule(context, spec, library));
    } else {
      changed.set(rules.indexOf(old), new Rule(context, spec, library));
    }
    replace(changed);
    return old == null;
  }

  /**
   * Invalidates compiled code if the rule is callable, because rules that call it with {@code
   * later} must be recompiled.
   */
  private void forgetAsCalled(Rule rule) {
    if (rule.spec().args() != null) {
      context.invalidate();
    }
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

  /**
   * Throws if adding these rules would exceed the limit. This is checked before any of them is
   * compiled.
   */
  private void checkRoomFor(List<Node> more) {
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

  /** Deletes a rule. */
  public void delete(String name) {
    List<Rule> changed = new ArrayList<>(rules);
    Rule rule = get(name, WorldException.Kind.NOT_FOUND);
    forgetAsCalled(rule);
    changed.remove(rule);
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
    CompiledRule rule = new CompiledRule(context, spec, library);
    return spec.enabled() ? rule.run(context.occasions().inWrite(spec.name())) : RunReport.NONE;
  }

  /**
   * Runs the timed calls that are due by the time of this tick. Calls to a deleted rule are
   * dropped.
   */
  public void runDueCalls() {
    World world = context.world();
    emittedValues = 0;
    world.access().timedCalls().runUntil(world.getTime() + ROUNDING * world.getDt(), this::runCall);
  }

  private void runCall(double due, long number, String name, long entity, String arguments) {
    Rule rule = find(name);
    long stream = context.occasions().inTimedCall(number);
    context.setDue(due);
    try {
      context.work().visit(VISITS_PER_CALL);
      if (rule != null) {
        long emitted = rule.callLater(arguments, entity, stream);
        emittedValues += emitted;
        context.work().keep(emitted > 0 ? emittedValues : 0);
        context.work().release();
        context.world().access().noteWriter(name);
      }
    } catch (RuntimeException e) {
      throw SystemFailedException.threw("Rule", name, context.world().getTick(), e);
    } finally {
      context.setDue(Double.NaN);
    }
  }

  /** Rejects the current write if any rule no longer compiles. */
  public void checkUnbroken() {
    rules.forEach(
        rule ->
            Compiled.checkUnbroken("the rule '" + rule.spec().name() + "'", rule.compiled::get));
  }

  /**
   * Updates the world's systems and observers to match the rules. To preserve the order, every rule
   * from the first difference onwards is registered again.
   */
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
