package dev.orrery.spec.internal.rules;

import dev.orrery.ecs.Layer;
import dev.orrery.ecs.Type;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.codegen.Local;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.expression.typing.Context;
import dev.orrery.spec.internal.expression.typing.LayerCell;
import dev.orrery.spec.internal.expression.typing.Scope;
import dev.orrery.spec.internal.expression.typing.Step;
import dev.orrery.spec.internal.expression.typing.Term;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.objectweb.asm.Label;

/**
 * Compiles the actions that write to layers: {@code set} or {@code increase} of a cell, and {@code
 * diffuse}.
 */
final class LayerActions {
  /** The back buffer of each layer that is set at {@code here}, by layer name. */
  final Map<String, NextValues> nextValues = new TreeMap<>();

  private final Context context;
  private final Effects effects;
  private final boolean runsOnce;

  LayerActions(Context context, Effects effects, boolean runsOnce) {
    this.context = context;
    this.effects = effects;
    this.runsOnce = runsOnce;
  }

  /** A {@code set} or an {@code increase} of one cell. */
  Step write(LayerCell cell, Node text, Scope scope, boolean increase) {
    if (increase && !cell.sort().isNumber()) {
      throw text.refuse(
          "Only a number can be increased, and " + cell.name() + " holds bools. Use set.");
    }
    Term value = scope.of(cell.sort(), Expression.parse(text)).inline();
    String reason =
        "The cell of " + cell.name() + " was outside the space, or it or its value was null.";
    if (cell.isHere() && !increase) {
      NextValues next =
          nextValues.computeIfAbsent(cell.name(), name -> new NextValues(cell.access()));
      return Step.of(
          code -> {
            Label none = new Label();
            Label done = new Label();
            Local number = cell.emitNumber(code, none);
            Local given = value.emit(code, none).slot();
            code.call(code.handle(next), "set", number, given);
            code.otherwise(none, done, effects.skip(reason)::emit);
            code.place(done);
          });
    }
    Effects.Kind kind = increase ? Effects.Kind.INCREASE : Effects.Kind.SET_OTHER;
    Effects.Effect effect =
        effects.add(
            Set.of(kind),
            List.of(int.class, cell.sort().stored().get(0)),
            (code, operands) ->
                code.call(
                    code.handle(cell.access()),
                    increase ? "increase" : "set",
                    operands.get(0),
                    operands.get(1)));
    return effects.noting(
        effect,
        kind,
        reason,
        (code, ifNull) -> List.of(cell.emitNumber(code, ifNull), value.emit(code, ifNull).slot()));
  }

  Step diffuse(Node body, Scope scope) {
    if (!runsOnce) {
      throw body.refuse(
          "diffuse works on a whole layer. Put it in a rule that has neither with nor cells.");
    }
    return Step.all(
        body.members().entrySet().stream()
            .map(member -> diffuse(member.getKey(), member.getValue(), scope))
            .toList());
  }

  private Step diffuse(String name, Node text, Scope scope) {
    Layer layer = text.at(() -> context.world().getLayers().get(name));
    if (layer.getType().getKind() != Type.Kind.FLOAT
        || layer.getWidth() != context.lattice.width
        || layer.getHeight() != context.lattice.height) {
      throw text.refuse(
          "Only a layer of floats that covers the space can diffuse. Declare " + name + " as one.");
    }
    Term share = scope.of(Sort.FLOAT, Expression.parse(text)).inline();
    DiffuseAction diffusion = new DiffuseAction(context, name, effects.log);
    Effects.Effect effect =
        effects.add(
            Set.of(Effects.Kind.DIFFUSE),
            List.of(double.class),
            (code, operands) -> code.call(code.handle(diffusion), "apply", operands.get(0)));
    return effects.noting(
        effect,
        Effects.Kind.DIFFUSE,
        "The share for diffusing " + name + " was null.",
        (code, ifNull) -> share.emit(code, ifNull).parts());
  }
}
