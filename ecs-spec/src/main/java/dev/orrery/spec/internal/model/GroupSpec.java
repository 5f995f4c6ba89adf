package dev.orrery.spec.internal.model;

import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.syntax.Expression;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A parsed entity filter: either a named group or the inline part of a request's filter.
 *
 * @param where conditions that must all hold
 */
public record GroupSpec(List<String> with, List<String> without, List<Expression> where) {
  private static final List<String> KEYS = List.of("with", "without", "where");

  /** Parses a group. */
  public static GroupSpec parse(Node node) {
    node.allowing("a group", KEYS);
    return new GroupSpec(
        names(node.get("with")),
        names(node.get("without")),
        Stream.ofNullable(Expression.parseIfPresent(node.get("where"))).toList());
  }

  /** Parses the filter keys of a mapping, and ignores its other keys. */
  static GroupSpec parseAmong(Node node) {
    Map<String, @Nullable Object> filter = new LinkedHashMap<>(node.map());
    filter.keySet().retainAll(KEYS);
    return parse(node.withValue(filter));
  }

  private static List<String> names(Node node) {
    List<String> names = new ArrayList<>();
    for (Node name : node.oneOrMany()) {
      if (name.text().isBlank() || name.text().contains(",")) {
        throw name.expected("one component's name; write several as [a, b]");
      }
      names.add(name.text());
    }
    return List.copyOf(names);
  }

  /** Returns a filter that matches the entities that match both this one and the other. */
  public GroupSpec and(GroupSpec other) {
    return new GroupSpec(
        Stream.concat(with.stream(), other.with.stream()).toList(),
        Stream.concat(without.stream(), other.without.stream()).toList(),
        Stream.concat(where.stream(), other.where.stream()).toList());
  }

  /** Returns the component names in {@code with} and {@code without}. */
  public List<String> names() {
    return Stream.concat(with.stream(), without.stream()).toList();
  }

  /** The tree that {@link #parse} reads back. */
  public Map<String, @Nullable Object> describe() {
    return Json.object(
        "with",
        with,
        "without",
        without,
        "where",
        where.isEmpty() ? null : where.get(0).node().value());
  }
}
