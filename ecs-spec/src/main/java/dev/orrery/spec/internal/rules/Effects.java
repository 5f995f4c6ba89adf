package dev.orrery.spec.internal.rules;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.internal.access.WorldAccess;
import dev.orrery.spec.internal.expression.codegen.Code;
import dev.orrery.spec.internal.expression.codegen.Local;
import dev.orrery.spec.internal.expression.typing.Step;
import dev.orrery.spec.internal.expression.typing.Term;
import dev.orrery.spec.internal.expression.typing.Unit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.objectweb.asm.Label;

/**
 * Buffers and applies a rule's effects, which are the changes that its actions make to the world.
 *
 * <p>Nothing is applied until evaluation has finished: the whole run for a sync rule, or one turn
 * for a serial rule. The effects are then applied in the order of their {@link Kind}.
 *
 * <p>In a serial rule without {@code each}, an effect can occur at most once before it is applied.
 * Its operands are then <i>held</i> in fields of the generated class, and the turn's code ends by
 * applying them. Otherwise effects wait in one {@link EffectQueue} for each kind.
 */
final class Effects {
  /** The kinds, in the order in which they apply. */
  enum Kind {
    SET_OWN,
    SET_OTHER,
    INCREASE,
    DIFFUSE,
    SPAWN,
    REMOVE,
    DESPAWN,
    LATER,
    EMIT
  }

  /**
   * One change that an action can make: the types of its operands, and the emitter of the code that
   * applies it.
   */
  final class Effect {
    private final String name = "effect" + count++;
    private final List<Class<?>> operands;
    private final BiConsumer<Code, List<Local>> application;

    /** For each kind that this effect can have, its index among the effects of that kind. */
    private final Map<Kind, Integer> numbers = new EnumMap<>(Kind.class);

    private Effect(List<Class<?>> operands, BiConsumer<Code, List<Local>> application) {
      this.operands = operands;
      this.application = application;
    }

    /** Emits code that buffers this effect with these operands, as the given kind. */
    void note(Code code, Kind kind, List<Local> values) {
      if (held) {
        code.keep(name, values);
        code.keep(name + kind, List.of(code.number(true)));
        return;
      }
      Local queue = code.handle(queueOf(kind));
      Local at =
          code.call(
              queue,
              "add",
              code.number(requireNonNull(numbers.get(kind))),
              code.number(values.size()));
      for (int i = 0; i < values.size(); i++) {
        code.call(queue, "put", at, code.number(i), values.get(i));
      }
    }

    private void applyIfHeld(Code code, Kind kind) {
      Label done = new Label();
      code.jumpUnless(code.kept(name + kind, List.of(boolean.class)).get(0), done);
      application.accept(code, code.kept(name, operands));
      code.call(Code.THIS, "noteChange");
      code.place(done);
    }

    private void applyFromQueue(Code code, Kind kind) {
      Local queue = code.handle(queueOf(kind));
      Local at = code.call(queue, "take", code.number(operands.size()));
      List<Local> values = new ArrayList<>();
      for (Class<?> type : operands) {
        values.add(
            code.call(
                queue,
                (type.isPrimitive() ? type.getName() : "object") + "At",
                at,
                code.number(values.size())));
      }
      application.accept(code, values);
    }
  }

  /** The queue for one kind of effect, and the compiled code that applies its selected range. */
  private record Phase(EffectQueue queue, Term drain) {}

  /**
   * The effects of a range of turns: their start and end offsets in each phase's queue, and a log
   * of what those turns skipped.
   */
  @SuppressWarnings("ArrayRecordComponent") // Spans are never compared.
  record Span(Effects owner, int[] starts, int[] ends, RunLog skips) {}

  final RunLog log;
  private final WorldAccess world;
  private final Unit unit;
  private final Map<Kind, List<Effect>> byKind = new EnumMap<>(Kind.class);
  private final Map<Kind, EffectQueue> queues = new EnumMap<>(Kind.class);
  private Phase[] phases = {};
  private int[] cuts = {};
  private int count;
  private boolean held;

  /** Whether one turn may have an effect several times. */
  private boolean repeats;

  Effects(WorldAccess world, Unit unit) {
    this.world = world;
    this.unit = unit;
    this.log = new RunLog(world);
  }

  /**
   * Declares an effect, given the emitter of the code that applies it. Effects are declared in the
   * order of the actions.
   */
  Effect add(Set<Kind> kinds, List<Class<?>> operands, BiConsumer<Code, List<Local>> application) {
    Effect effect = new Effect(operands, application);
    for (Kind kind : kinds) {
      List<Effect> ofKind = byKind.computeIfAbsent(kind, unused -> new ArrayList<>());
      effect.numbers.put(kind, ofKind.size());
      ofKind.add(effect);
    }
    return effect;
  }

  /**
   * Returns the step for an effect that is implemented in Java. The supplier runs during the turn,
   * and the Runnable that it returns is run to apply the effect.
   */
  Step prepared(Kind kind, Supplier<Runnable> preparation) {
    Effect effect =
        add(
            Set.of(kind),
            List.of(Object.class),
            (code, operands) ->
                code.call(code.handle(log), "attempt", code.cast(operands.get(0), Runnable.class)));
    return Step.of(
        code ->
            effect.note(
                code, kind, List.of(code.call(code.constant(preparation, Supplier.class), "get"))));
  }

  /**
   * Returns a step that evaluates the operands and buffers the effect. If an operand is null, it
   * logs a skip with this reason instead.
   */
  Step noting(
      Effect effect, Kind kind, String reason, BiFunction<Code, Label, List<Local>> operands) {
    return Step.of(
        code -> {
          Label none = new Label();
          Label done = new Label();
          effect.note(code, kind, operands.apply(code, none));
          code.otherwise(none, done, skip(reason)::emit);
          code.place(done);
        });
  }

  /** The step that counts an effect as skipped. */
  Step skip(String reason) {
    return Step.of(
        code -> code.call(code.handle(log), "skip", code.constant(reason, String.class)));
  }

  void mayRepeat() {
    repeats = true;
  }

  /**
   * Returns the queue for a kind. Events have no weight here: the emit action charges for them,
   * because they stay in memory until the next flush.
   */
  private EffectQueue queueOf(Kind kind) {
    return queues.computeIfAbsent(
        kind, unused -> new EffectQueue(unit.work(), kind == Kind.EMIT ? 0 : 1));
  }

  /**
   * Chooses between fields and queues, and returns the step for a whole turn. Call it after all
   * effects have been declared.
   */
  Step around(Step actions, boolean serial) {
    held = serial && !repeats;
    if (!held) {
      phases =
          byKind.keySet().stream()
              .map(kind -> new Phase(queueOf(kind), drain(kind).in(unit)))
              .toArray(Phase[]::new);
      cuts = new int[phases.length];
      return actions;
    }
    List<Step> forgetting = new ArrayList<>();
    List<Step> applying = new ArrayList<>();
    byKind.forEach(
        (kind, effects) ->
            effects.forEach(
                effect -> {
                  forgetting.add(
                      Step.of(code -> code.keep(effect.name + kind, List.of(code.number(false)))));
                  applying.add(Step.of(code -> effect.applyIfHeld(code, kind)));
                }));
    return Step.all(List.of(Step.all(forgetting), actions, Step.all(applying)));
  }

  private Step drain(Kind kind) {
    List<Step> cases =
        requireNonNull(byKind.get(kind)).stream()
            .map(effect -> unit.routine(Step.of(code -> effect.applyFromQueue(code, kind))))
            .toList();
    return Step.of(
        code -> {
          Local queue = code.handle(queueOf(kind));
          Label next = new Label();
          Label done = new Label();
          code.place(next);
          code.jumpUnless(code.call(queue, "hasNext"), done);
          code.choose(
              code.call(queue, "peek"),
              cases.stream().<Runnable>map(step -> () -> step.emit(code)).toList());
          code.jump(next);
          code.place(done);
        });
  }

  /** Applies all queued effects. */
  void apply() {
    for (Phase phase : phases) {
      if (phase.queue.end() > 0) {
        phase.queue.select(0, phase.queue.end());
        phase.drain.test();
        phase.queue.empty();
        unit.program().noteChange();
      }
    }
  }

  /**
   * Applies effects that other lanes of the same rule have queued, as if they had been queued here
   * in this order.
   */
  void apply(List<Span> spans) {
    spans.forEach(span -> log.takeFrom(span.skips));
    for (int i = 0; i < phases.length; i++) {
      for (Span span : spans) {
        Phase phase = span.owner.phases[i];
        phase.queue.select(span.starts[i], span.ends[i]);
        span.owner.log.reshaped = log.reshaped;
        phase.drain.test();
        log.takeFrom(span.owner.log);
      }
    }
  }

  /** Returns the effects queued and skipped since the previous call. */
  Span cut() {
    Span span =
        new Span(
            this,
            cuts,
            Arrays.stream(phases).mapToInt(phase -> phase.queue.end()).toArray(),
            new RunLog(world));
    span.skips.takeFrom(log);
    cuts = span.ends;
    return span;
  }

  /** Discards all state of a run, whether or not it succeeded. */
  void clear() {
    for (Phase phase : phases) {
      phase.queue.clear();
    }
    Arrays.fill(cuts, 0);
    log.clear();
  }
}
