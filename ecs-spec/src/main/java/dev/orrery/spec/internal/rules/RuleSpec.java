package dev.orrery.spec.internal.rules;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Change;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.data.TypeSpec;
import dev.orrery.spec.internal.expression.typing.Scope;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A parsed rule, with the settings that say when and how it runs. Its expressions stay in the node
 * until the rule is compiled against a world.
 *
 * @param every the period in ticks, or 0 if an expression gives it
 * @param cells whether it runs for each cell
 * @param observe the kinds of change that it observes; empty unless it is an observer
 * @param args the types of its arguments; null unless it runs only when called
 */
public record RuleSpec(
    Node node,
    String name,
    long every,
    Set<Change.Kind> observe,
    boolean serial,
    boolean cells,
    boolean enabled,
    @Nullable SortedMap<String, Type> args) {
  private static final List<String> KEYS =
      List.of(
          "name", "with", "without", "where", "let", "do", "every", "observe", "mode", "order",
          "enabled", "args", "cells", "repeat");

  /**
   * Parses the rule at this node.
   *
   * @param fallbackName the name to use if the rule has none; null if it must have one
   */
  public static RuleSpec parse(Node node, @Nullable String fallbackName) {
    node.allowing(
        "a rule",
        KEYS,
        node.map().keySet().stream()
                .anyMatch(key -> Actions.VERBS.contains(key) && !KEYS.contains(key))
            ? " Actions go under 'do'."
            : node.map().containsKey("when") || node.map().containsKey("if")
                ? " A rule's condition is where."
                : "");
    if (fallbackName == null && !node.get("name").isPresent()) {
      throw node.get("name").refuse("A rule needs a name. Add one, such as name: move.");
    }
    String name =
        node.get("name").isPresent()
            ? node.get("name").name()
            : Node.checkName(requireNonNull(fallbackName));
    Set<Change.Kind> observe = EnumSet.noneOf(Change.Kind.class);
    for (Node kind : node.get("observe").oneOrMany()) {
      observe.add(
          Change.Kind.valueOf(choice(kind, "add", "change", "remove").toUpperCase(Locale.ROOT)));
    }
    boolean serial =
        node.get("mode").isPresent() && choice(node.get("mode"), "sync", "serial").equals("serial");
    RuleSpec rule =
        new RuleSpec(
            node,
            name,
            node.get("every").isExpression() ? 0 : node.get("every").whole(1, 1, Long.MAX_VALUE),
            observe,
            serial,
            node.get("cells").bool(false),
            node.get("enabled").bool(true),
            parseArgs(node));
    rule.checkCombination();
    return rule;
  }

  private static String choice(Node node, String... words) {
    if (!List.of(words).contains(node.text())) {
      throw WorldException.unknown(
              WorldException.Kind.INVALID, "value", node.text(), List.of(words))
          .within(node.path());
    }
    return node.text();
  }

  private static @Nullable SortedMap<String, Type> parseArgs(Node rule) {
    if (!rule.map().containsKey("args")) {
      return null;
    }
    SortedMap<String, Type> args = new TreeMap<>();
    rule.get("args")
        .members()
        .forEach(
            (name, type) -> args.put(type.at(() -> Scope.checkName(name)), TypeSpec.parse(type)));
    return args;
  }

  private void checkCombination() {
    boolean hasSelf = !node.get("with").oneOrMany().isEmpty();
    for (String key : List.of("without", "observe", "order")) {
      refuseIf(
          !hasSelf && !node.get(key).oneOrMany().isEmpty(),
          key,
          key + " needs a with: without one, a rule runs once and for no entity.");
    }
    refuseIf(
        !serial && node.get("order").isPresent(),
        "order",
        "Only turns have an order. Add mode: serial.");
    refuseIf(
        cells && (hasSelf || serial),
        "cells",
        "A rule for cells has no entities, and is sync. Leave out with and mode.");
    refuseIf(
        !serial && !cells && node.get("repeat").isPresent(),
        "repeat",
        "Only a turn, or a pass over all cells, can be repeated. Add mode: serial.");
    refuseIf(
        args != null && !observe.isEmpty(),
        "observe",
        "A rule with args runs only when it is called. Leave out observe or args.");
    refuseIf(
        every != 1 && !isSystem(),
        "every",
        "every is for a rule that runs in ticks. Test tick in where instead.");
  }

  private void refuseIf(boolean wrong, String key, String message) {
    if (wrong) {
      throw node.get(key).refuse(message);
    }
  }

  /** Whether it runs in ticks, and not as an observer or when called. */
  boolean isSystem() {
    return observe.isEmpty() && args == null;
  }

  /** The rule as it was written, with its name. */
  public Map<String, @Nullable Object> describe() {
    Map<String, @Nullable Object> rule = Json.object("name", name);
    rule.putAll(node.map());
    rule.put("name", name);
    return rule;
  }
}
