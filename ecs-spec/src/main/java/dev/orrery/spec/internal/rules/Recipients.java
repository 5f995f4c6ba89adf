package dev.orrery.spec.internal.rules;

import static java.util.Objects.requireNonNullElse;

import dev.orrery.ecs.Entity;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.expression.typing.Scope;
import dev.orrery.spec.internal.expression.typing.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The {@code to} of an emit: all, or expressions that each give an entity or a list of entities.
 */
final class Recipients {
  final boolean all;
  private final List<Term> terms;

  Recipients(Node to, Scope scope) {
    all = "all".equals(to.value());
    terms =
        all
            ? List.of()
            : to.oneOrMany().stream()
                .map(
                    one ->
                        scope.matching(
                            "an entity, a list of entities, or the word all",
                            Recipients::fits,
                            Expression.parse(one)))
                .toList();
  }

  private static boolean fits(Sort sort) {
    Sort one = requireNonNullElse(sort.element(), sort);
    return one.equals(Sort.ENTITY) || one.equals(Sort.NULL);
  }

  /** Evaluates the recipients for the current turn. Null values are ignored. */
  List<Entity> find() {
    List<Entity> found = new ArrayList<>();
    for (Term term : terms) {
      Object value = term.value();
      for (Object one : value instanceof List<?> list ? list : Collections.singletonList(value)) {
        if (one instanceof Entity entity) {
          found.add(entity);
        }
      }
    }
    return found;
  }
}
