package dev.orrery.spec.internal.oracle;

import dev.orrery.ecs.Entity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** An expression as its text, and as what that should give. */
record Tree(String text, Function<Tree.Turn, Object> meaning) {
  /** What an expression is worked out for. */
  record Turn(Model model, Entity self, Map<String, Object> variables) {
    Turn with(String name, Object value) {
      Map<String, Object> more = new HashMap<>(variables);
      more.put(name, value);
      return new Turn(model, self, more);
    }
  }

  Object in(Turn turn) {
    return meaning.apply(turn);
  }

  boolean holds(Turn turn) {
    return Meaning.isTrue(in(turn));
  }

  /** The pattern has a $ for each operand. */
  static Tree of(String pattern, Function<Turn, Object> meaning, Tree... operands) {
    String[] pieces = pattern.split("\\$", -1);
    StringBuilder text = new StringBuilder(pieces[0]);
    for (int i = 0; i < operands.length; i++) {
      text.append(operands[i].text).append(pieces[i + 1]);
    }
    return new Tree(text.toString(), meaning);
  }

  /** An operation that is null when any operand is. */
  static Tree strict(
      String pattern, BiFunction<Turn, List<Object>, Object> operation, Tree... operands) {
    return of(
        pattern,
        turn -> {
          List<Object> values =
              new ArrayList<>(Stream.of(operands).map(tree -> tree.in(turn)).toList());
          return values.contains(null) ? null : operation.apply(turn, values);
        },
        operands);
  }

  Tree then(String pattern, Function<Object, Object> operation) {
    return strict(pattern, (turn, v) -> operation.apply(v.get(0)), this);
  }

  Tree and(String pattern, Tree other, BiFunction<Object, Object, Object> operation) {
    return strict(pattern, (turn, v) -> operation.apply(v.get(0), v.get(1)), this, other);
  }

  /** The same text, which is false where this is null. */
  Tree orFalse() {
    return new Tree(text, this::holds);
  }
}
