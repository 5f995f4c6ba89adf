package dev.orrery.spec.internal.commands;

import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.model.Origin;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The difference between a world's origin and an edited spec, as commands that apply the edit to
 * the running world.
 *
 * <p>Only definitions that differ between the two specs are written. A change made by another
 * request therefore survives, unless the edit touches the same definition. Differences that cannot
 * be applied to a running world are reported as needing a restart.
 */
public final class Revision {
  /** The kinds in dependency order: each comes after those that it can refer to. */
  private static final List<DefinitionKind> KINDS =
      Stream.of(
              "components",
              "resources",
              "layers",
              "functions",
              "prefabs",
              "groups",
              "rules",
              "probes",
              "invariants",
              "tables")
          .map(DefinitionKind::of)
          .toList();

  private final Node before;
  private final Node after;
  private final Node present;
  private final List<Command> defines = new ArrayList<>();
  private final Deque<Command> deletes = new ArrayDeque<>();
  private final List<String> applied = new ArrayList<>();
  private final Set<String> needsRestart = new TreeSet<>();

  /**
   * Compares a new spec with the origin of a world, or with its definitions if it has no origin.
   */
  public Revision(RestartSource world, Node spec, DocumentLimits limits) {
    Origin origin = world.origin();
    this.present = ExactJson.read(ExactJson.write(world.definitions()));
    this.before = origin == null ? present : Node.root(origin.original(limits).spec());
    this.after = spec;
    Stream.of(before, after)
        .flatMap(each -> each.map().keySet().stream())
        .filter(
            key ->
                !List.of("name", "paused", "view").contains(key)
                    && differ(before.get(key), after.get(key)))
        .forEach(needsRestart::add);
    KINDS.forEach(this::compare);
    if (differ(present.get("view"), after.get("view"))) {
      applied.add("view");
    }
  }

  private static boolean differ(Node one, Node other) {
    return !Objects.equals(one.value(), other.value());
  }

  private void compare(DefinitionKind kind) {
    needsRestart.remove(kind.plural());
    Map<String, Node> old = definitionsIn(before, kind);
    Map<String, Node> wanted = definitionsIn(after, kind);
    Set<String> live = definitionsIn(present, kind).keySet();
    if (kind == DefinitionKind.RULES) {
      compareRules(old, wanted, live);
    } else {
      wanted.forEach(
          (name, node) -> {
            boolean changed = !old.containsKey(name) || differ(old.get(name), node);
            if (changed && kind == DefinitionKind.LAYERS && live.contains(name)) {
              // Refilling the layer would erase what the rules have written to it.
              needsRestart.add(path(kind, name));
            } else if (changed) {
              define(kind, name, node, null);
            }
          });
    }
    old.keySet().stream()
        .filter(name -> !wanted.containsKey(name) && live.contains(name))
        .forEach(name -> delete(kind, name));
  }

  /**
   * Compares the rules from last to first, so that a rule's successor always exists when the rule
   * is inserted before it.
   */
  private void compareRules(Map<String, Node> old, Map<String, Node> wanted, Set<String> live) {
    boolean reordered =
        !old.keySet().stream()
            .filter(wanted::containsKey)
            .toList()
            .equals(wanted.keySet().stream().filter(old::containsKey).toList());
    List<Map.Entry<String, Node>> rules = new ArrayList<>(wanted.entrySet());
    Collections.reverse(rules);
    String next = null;
    for (Map.Entry<String, Node> rule : rules) {
      String name = rule.getKey();
      Node was = old.get(name);
      boolean defined = reordered || was == null || differ(was, rule.getValue());
      if (defined) {
        define(
            DefinitionKind.RULES,
            name,
            rule.getValue(),
            reordered || !live.contains(name) ? next : null);
      }
      next = defined || live.contains(name) ? name : next;
    }
  }

  private void define(DefinitionKind kind, String name, Node definition, @Nullable String next) {
    defines.add(new DefinitionCommand.Define(kind, name, definition, next));
    applied.add(path(kind, name));
  }

  private void delete(DefinitionKind kind, String name) {
    if (kind == DefinitionKind.COMPONENTS || kind == DefinitionKind.LAYERS) {
      // Deleting a component or a layer would discard state.
      needsRestart.add(path(kind, name));
    } else {
      deletes.addFirst(new DefinitionCommand.Undefine(kind, name));
      applied.add(path(kind, name));
    }
  }

  private static String path(DefinitionKind kind, String name) {
    return kind.plural() + "/" + name;
  }

  private static Map<String, Node> definitionsIn(Node spec, DefinitionKind kind) {
    Node all = spec.get(kind.plural());
    Map<String, Node> named = new LinkedHashMap<>();
    if (kind == DefinitionKind.RULES) {
      all.elements().forEach(rule -> named.put(rule.get("name").name(), rule));
    } else {
      all.map().keySet().forEach(name -> named.put(name, all.get(name)));
    }
    return named;
  }

  /** Returns the whole edit as one atomic command, which also makes this text the origin. */
  public Command toCommand(String text) {
    List<Command> all = new ArrayList<>(defines);
    all.addAll(deletes);
    all.add(new Command.Revise(text, after.get("view")));
    return new Command.Sequence(all);
  }

  /** Describes which changes the command applies, and which need a restart. */
  public Map<String, @Nullable Object> describe(List<String> warnings) {
    return Json.object(
        "warnings",
        warnings,
        "applied",
        applied.stream().sorted().toList(),
        "needsRestart",
        List.copyOf(needsRestart));
  }
}
