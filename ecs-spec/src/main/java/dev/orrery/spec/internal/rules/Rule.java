package dev.orrery.spec.internal.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.orrery.ecs.Change;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Registration;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.Draws;
import dev.orrery.ecs.internal.access.Scalars;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.typing.Compiled;
import dev.orrery.spec.internal.expression.typing.Context;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A rule that is stored in a world. It holds the compiled code, the rule's registration as a system
 * or observer, and statistics about its runs.
 */
public final class Rule {
  /** Why an effect was skipped, and when. */
  public record Skip(long tick, String reason) {}

  /** An event without data takes about as much memory as this many values. */
  private static final int VALUES_PER_EVENT = 4;

  final Compiled<CompiledRule> compiled;
  private final Context context;
  private final RuleSpec spec;
  private @Nullable Registration registration;
  private RunReport last = RunReport.NONE;
  private long skippedInAll;
  private @Nullable Skip lastSkip;
  private long runs;
  private long totalNanos;

  // An observer may run in several rounds of one flush, and each round gets its own random stream.
  private long flushStream;
  private long rounds;

  Rule(Context context, RuleSpec spec, RuleDependencies library) {
    this.context = context;
    this.spec = spec;
    this.compiled = new Compiled<>(context, () -> new CompiledRule(context, spec, library));
  }

  /** The rule as it was written. */
  public RuleSpec spec() {
    return spec;
  }

  /** Returns "rule" if it runs in ticks, and otherwise "observer" or "callable". */
  public String kind() {
    return spec.isSystem() ? "rule" : spec.args() == null ? "observer" : "callable";
  }

  /** Returns the report of the last run, without its events. */
  public RunReport last() {
    return last;
  }

  /** How many effects it has skipped in all its runs. */
  public long skippedInAll() {
    return skippedInAll;
  }

  /** The last effect that it skipped, in whichever run; null if there was none. */
  public @Nullable Skip lastSkip() {
    return lastSkip;
  }

  /** The mean wall-clock time of its runs. */
  public double meanMicros() {
    return runs == 0 ? 0 : totalNanos / 1e3 / runs;
  }

  /**
   * Registers the rule as a system or observer, after all existing ones. A callable rule needs no
   * registration.
   */
  void register() {
    if (spec.isSystem()) {
      registration =
          context
              .world()
              .addSystem(spec.name(), tick -> runInTick())
              .every(Math.max(1, spec.every()))
              .runIf(tick -> spec.enabled());
    } else if (spec.args() == null && spec.enabled()) {
      registration =
          requireNonNull(compiled.get().group)
              .observe()
              .named(spec.name())
              .onChanges(spec.observe(), this::observe);
    }
  }

  private void runInTick() {
    long stream = context.occasions().inTick(spec.name());
    if (compiled.get().isDue(stream)) {
      timed(rule -> rule.run(stream));
    }
  }

  void unregister() {
    if (registration != null) {
      registration.close();
      registration = null;
    }
  }

  private void observe(List<Change> changes) {
    long stream = context.occasions().inWrite(spec.name());
    rounds = stream == flushStream ? rounds + 1 : 0;
    flushStream = stream;
    timed(rule -> rule.runOnChanges(changes, Draws.stream(stream, rounds)));
  }

  /**
   * Runs a rule that has {@code args}.
   *
   * @param self the one entity to run it for, if that matches; null for all matches
   */
  public RunReport call(Node arguments, @Nullable Entity self) {
    return call(arguments, self, context.occasions().inWrite(spec.name()));
  }

  /**
   * Runs a timed call that is due, and returns the size of its emitted events in values. A call
   * that the rule no longer accepts is counted as skipped.
   */
  long callLater(String json, long entity, long stream) {
    context.work().visit(compiled.get().price(entity == 0));
    try {
      RunReport report =
          call(
              LaterAction.arguments(
                  context.world(), requireNonNullElse(spec.args(), Map.of()), json),
              entity == 0 ? null : new Entity(entity),
              stream);
      return report.emitted().stream()
          .mapToLong(event -> VALUES_PER_EVENT + event.getData().size())
          .sum();
    } catch (WorldException refusal) {
      if (refusal.getKind() == WorldException.Kind.LIMIT) {
        throw refusal;
      }
      skippedInAll++;
      lastSkip = new Skip(context.world().getTick(), String.valueOf(refusal.getMessage()));
      return 0;
    }
  }

  private RunReport call(Node arguments, @Nullable Entity self, long stream) {
    SortedMap<String, Type> args = spec.args();
    if (args == null || !spec.enabled()) {
      throw WorldException.conflict(
          "Cannot call the rule '%s': %s."
              .formatted(
                  spec.name(),
                  args == null
                      ? "it has no args. Give it args: {} to make it callable"
                      : "it is not enabled"));
    }
    arguments.allowing("the arguments", List.copyOf(args.keySet()));
    CompiledRule rule = compiled.get();
    args.forEach((name, type) -> rule.setArgument(name, argument(arguments, name, type)));
    if (self == null) {
      return timed(same -> rule.run(stream));
    }
    if (rule.group == null) {
      throw WorldException.invalid(
          "Cannot call the rule '"
              + spec.name()
              + "' for an entity: it has no with. Leave out self.");
    }
    List<Entity> matches = rule.group.contains(self) ? List.of(self) : List.of();
    return timed(same -> rule.runOn(matches, stream));
  }

  private @Nullable Object argument(Node arguments, String name, Type type) {
    if (!arguments.map().containsKey(name) && !type.isOptional()) {
      throw arguments
          .get(name)
          .refuse(
              "The rule '%s' needs the argument %s, of type %s."
                  .formatted(spec.name(), name, type));
    }
    return Scalars.toExpression(
        type, context.world().access().coerce(name, type, arguments.get(name).value()));
  }

  private void undoReportsWithTheWrite() {
    RunReport report = last;
    long skipped = skippedInAll;
    Skip skip = lastSkip;
    context
        .world()
        .onUndo(
            () -> {
              last = report;
              skippedInAll = skipped;
              lastSkip = skip;
            });
  }

  private RunReport timed(Function<CompiledRule, RunReport> run) {
    long start = System.nanoTime();
    RunReport report = run.apply(compiled.get());
    totalNanos += System.nanoTime() - start;
    runs++;
    undoReportsWithTheWrite();
    skippedInAll += report.skipped();
    if (report.lastSkip() != null) {
      lastSkip = new Skip(context.world().getTick(), report.lastSkip());
    }
    last = new RunReport(report.matched(), report.skipped(), report.lastSkip(), List.of());
    return report;
  }
}
