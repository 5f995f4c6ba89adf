package dev.orrery.spec.internal.commands;

import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.model.Origin;
import dev.orrery.spec.internal.model.Simulation;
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
  private final Node built;
  private final List<Command> defines = new ArrayList<>();
  private final Deque<Command> deletes = new ArrayDeque<>();
  private final Set<String> applied = new TreeSet<>();
  private final Set<String> changedElsewhere = new TreeSet<>();
  private final Set<String> needsRestart = new TreeSet<>();

  /**
   * Compares a new spec with the world's origin, or with its definitions if it has no origin.
   *
   * @param trial a world that was built from the new spec, which shows what that spec declares or
   *     implies
   */
  public Revision(RestartSource world, Node spec, Simulation trial, DocumentLimits limits) {
    Origin origin = world.origin();
    this.present = ExactJson.read(ExactJson.write(world.definitions()));
    this.built = ExactJson.read(ExactJson.write(trial.describe()));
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
    Map<String, Node> live = definitionsIn(present, kind);
    Map<String, Node> intended = definitionsIn(built, kind);
    if (kind == DefinitionKind.RULES) {
      compareRules(old, wanted, live.keySet());
    } else {
      boolean mayUseEachOther = kind == DefinitionKind.FUNCTIONS || kind == DefinitionKind.PREFABS;
      for (String name : mayUseEachOther ? usedFirst(wanted) : wanted.keySet()) {
        Node node = after.get(kind.plural()).get(name);
        if (old.containsKey(name) && !differ(old.get(name), node)) {
          continue;
        }
        if (kind == DefinitionKind.LAYERS && live.containsKey(name)) {
          replaceLayer(name, node);
        } else {
          define(kind, name, node, null);
        }
      }
    }
    old.keySet().stream()
        .filter(name -> !wanted.containsKey(name) && live.containsKey(name))
        .forEach(name -> delete(kind, name));
    if (kind == DefinitionKind.COMPONENTS || kind == DefinitionKind.RESOURCES) {
      // The spec may only imply one: a component by its entities, or a resource as its clock.
      intended.forEach(
          (name, node) -> {
            if (Stream.concat(live.keySet().stream(), wanted.keySet().stream())
                .noneMatch(name::equalsIgnoreCase)) {
              define(kind, name, node, null);
            }
          });
    } else {
      Stream.concat(live.keySet().stream(), intended.keySet().stream())
          .filter(
              name ->
                  !live.containsKey(name)
                      || !intended.containsKey(name)
                      || differ(live.get(name), intended.get(name)))
          .map(name -> path(kind, name))
          .filter(path -> !applied.contains(path))
          .forEach(changedElsewhere::add);
    }
  }

  /**
   * Orders the names so that a definition comes after those that its text mentions, as far as that
   * is possible.
   */
  private static List<String> usedFirst(Map<String, Node> definitions) {
    Map<String, Set<String>> words = new LinkedHashMap<>();
    definitions.forEach(
        (name, node) ->
            words.put(
                name, Set.copyOf(List.of(String.valueOf(node.value()).split("[^\\w-]+", -1)))));
    List<String> ordered = new ArrayList<>();
    while (!words.isEmpty()) {
      String next =
          words.entrySet().stream()
              .filter(
                  each ->
                      each.getValue().stream()
                          .noneMatch(
                              word -> !word.equals(each.getKey()) && words.containsKey(word)))
              .map(Map.Entry::getKey)
              .findFirst()
              .orElse(words.keySet().iterator().next());
      words.remove(next);
      ordered.add(next);
    }
    return ordered;
  }

  /**
   * Filling a layer again would wipe what the rules have made of it, so that is done only if its
   * type changes.
   */
  private void replaceLayer(String name, Node layer) {
    if (differ(present.get("layers").get(name), built.get("layers").get(name))) {
      defines.add(new DefinitionCommand.Undefine(DefinitionKind.LAYERS, name));
      define(DefinitionKind.LAYERS, name, layer, null);
    } else {
      needsRestart.add(path(DefinitionKind.LAYERS, name));
    }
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
    if (kind == DefinitionKind.COMPONENTS) {
      // Entities may still hold it.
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
        List.copyOf(applied),
        "changedElsewhere",
        List.copyOf(changedElsewhere),
        "needsRestart",
        List.copyOf(needsRestart));
  }
}
