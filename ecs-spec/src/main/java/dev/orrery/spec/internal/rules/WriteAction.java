package dev.orrery.spec.internal.rules;

import static dev.orrery.spec.internal.rules.Effects.Kind.INCREASE;
import static dev.orrery.spec.internal.rules.Effects.Kind.SET_OTHER;
import static dev.orrery.spec.internal.rules.Effects.Kind.SET_OWN;
import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import dev.orrery.ecs.internal.access.FieldWriter;
import dev.orrery.spec.internal.expression.codegen.Code;
import dev.orrery.spec.internal.expression.codegen.Local;
import dev.orrery.spec.internal.expression.codegen.Val;
import dev.orrery.spec.internal.expression.runtime.ResourceCell;
import dev.orrery.spec.internal.expression.typing.Step;
import dev.orrery.spec.internal.expression.typing.Target;
import dev.orrery.spec.internal.expression.typing.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;

/**
 * Compiles a {@code set} or an {@code increase} of one path. Numbers and entities are written in
 * place, and the rest by a {@link PathWriter}.
 */
final class WriteAction {
  private final Unit unit;
  private final Effects effects;
  private final Assignment assignment;
  private final Target target;
  private final boolean increase;

  /**
   * Whether the write refers to an entity that is yet to be spawned, and so must be applied in
   * order with the spawns.
   */
  private final boolean afterSpawn;

  private final PathWriter general;
  private final @Nullable FieldWriter inPlace;
  private final @Nullable ResourceCell resource;
  private final boolean isTag;

  /** Whether the value is buffered as primitives, and not as a boxed object. */
  private final boolean unboxed;

  private final Effects.Effect effect;

  WriteAction(
      World world,
      Unit unit,
      Effects effects,
      Assignment assignment,
      boolean increase,
      boolean afterSpawn) {
    this.afterSpawn = afterSpawn;
    this.unit = unit;
    this.effects = effects;
    this.assignment = assignment;
    this.target = assignment.target();
    this.increase = increase;
    general = new PathWriter(world, effects.log, target, increase);
    inPlace = assignment.clears() ? null : target.writer();
    resource = target.plainResource();
    isTag =
        target.accessor() != null
            && target.rootType().getKind() == Type.Kind.TAG
            && !target.type().isOptional();
    unboxed = inPlace != null || resource != null || isTag;
    List<Class<?>> operands = new ArrayList<>(List.of(long.class, long.class));
    operands.addAll(unboxed ? assignment.value().sort().stored() : List.of(Object.class));
    effect = effects.add(kinds(), operands, this::apply);
    assignment.value().inline();
  }

  /**
   * Returns the kinds that the effect can have. A set on another entity has two, because that
   * entity may turn out to be self at run time.
   */
  private Set<Effects.Kind> kinds() {
    if (afterSpawn) {
      return Set.of(Effects.Kind.SPAWN);
    }
    return increase
        ? Set.of(INCREASE)
        : target.isOwn()
            ? Set.of(SET_OWN)
            : target.accessor() == null ? Set.of(SET_OTHER) : Set.of(SET_OWN, SET_OTHER);
  }

  Step step() {
    return Step.of(
        code -> {
          Label noOwner = new Label();
          Label noValue = new Label();
          Label done = new Label();
          List<Local> operands = new ArrayList<>();
          operands.addAll(
              target.accessor() == null
                  ? List.of(code.number(0L), code.number(0L))
                  : target.emitOwner(code, noOwner).parts());
          operands.addAll(evaluate(code, noValue));
          note(code, operands);
          code.otherwise(noOwner, done, effects.skip(PathWriter.noOwner(target))::emit);
          code.otherwise(noValue, done, effects.skip(RunLog.nullValue(target))::emit);
          code.place(done);
        });
  }

  private List<Local> evaluate(Code code, Label ifNull) {
    if (unboxed) {
      return assignment.value().emit(code, ifNull).stored();
    }
    return List.of(
        assignment.clears()
            ? code.variable(Object.class)
            : assignment.value().emitPlain(code, ifNull));
  }

  private void note(Code code, List<Local> operands) {
    if (kinds().size() == 1) {
      effect.note(code, kinds().iterator().next(), operands);
      return;
    }
    Label own = new Label();
    Label done = new Label();
    code.jumpIf(code.call(Code.THIS, "isSelf", operands.get(0)), own);
    effect.note(code, SET_OTHER, operands);
    code.otherwise(own, done, same -> effect.note(code, SET_OWN, operands));
    code.place(done);
  }

  private void apply(Code code, List<Local> operands) {
    Local id = operands.get(0);
    Val value = new Val(assignment.value().sort(), operands.subList(2, operands.size()));
    if (inPlace != null) {
      writeInPlace(code, inPlace, id, locate(code, operands), value);
    } else if (resource != null) {
      code.call(
          code.handle(resource),
          increase ? "increase" : "set",
          increase ? value.slot() : unit.box(code, value));
    } else if (isTag) {
      Label done = new Label();
      code.jumpIf(
          code.call(
              code.handle(requireNonNull(target.accessor()).presence()),
              "isAs",
              locate(code, operands),
              value.slot()),
          done);
      code.call(code.handle(general), "setPresent", id, value.slot());
      code.place(done);
    } else {
      code.call(code.handle(general), "write", id, value.slot());
    }
  }

  /**
   * Emits a lookup of the owner's current location. The first two operands are its id, and its
   * location when the effect was evaluated.
   */
  private Local locate(Code code, List<Local> operands) {
    return code.call(code.handle(effects.log), "locate", operands.get(0), operands.get(1));
  }

  private void writeInPlace(Code code, FieldWriter writer, Local id, Local location, Val value) {
    Label missing = new Label();
    Label done = new Label();
    List<Local> arguments = new ArrayList<>(List.of(location));
    arguments.addAll((increase ? target.emitSum(code, location, value, missing) : value).parts());
    code.jumpUnless(
        code.call(code.handle(writer), "set", arguments.toArray(Local[]::new)), missing);
    code.otherwise(
        missing, done, same -> code.call(code.handle(general), "write", id, unit.box(code, value)));
    code.place(done);
  }
}
