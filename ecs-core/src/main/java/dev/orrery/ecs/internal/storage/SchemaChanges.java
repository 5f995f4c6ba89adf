package dev.orrery.ecs.internal.storage;

import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.values.Names;
import dev.orrery.ecs.internal.values.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The renames, drops and conversions that a world's modules have declared, oldest first. They hold
 * for components, resources and events alike.
 */
public final class SchemaChanges {
  /** One change. Its path begins with a name, and is spelled as it was when the change was made. */
  sealed interface Step {
    List<String> path();
  }

  /** The last part of the path got this name; or with null, it was dropped. */
  record Renaming(List<String> path, @Nullable String name) implements Step {}

  /** Values that this version of a module wrote, or an earlier one, pass through a function. */
  record Conversion(List<String> path, String module, int version, UnaryOperator<Object> function)
      implements Step {}

  /** Whether restoring the world has given anything another name or type. */
  public boolean altered;

  /** While a host replays an old write, the versions of the modules under which it was made. */
  public Map<String, Integer> writtenUnder = Map.of();

  private final List<Step> steps = new ArrayList<>();

  public boolean isEmpty() {
    return steps.isEmpty();
  }

  /** Notes that what lay at a dotted path has a new name, or with null is gone. */
  public void rename(String path, @Nullable String name) {
    List<String> parts = List.of(path.split("\\.", -1));
    for (int i = 0; i < parts.size(); i++) {
      if (i == 0 || i == parts.size() - 1 || !parts.get(i).equals(Upgrade.EACH_ENTRY)) {
        Names.checkName(i == 0 ? "component" : "field", parts.get(i));
      }
    }
    if (name != null && name.contains(".")) {
      throw WorldException.invalid(
          "Cannot rename %s to %s: give only the new last part, as in renamed(\"hp.max\", \"most\")."
              .formatted(Names.quote(path), Names.quote(name)));
    } else if (name != null) {
      Names.checkName(parts.size() == 1 ? "component" : "field", name);
    }
    steps.add(new Renaming(parts, name));
  }

  public void convert(String name, String module, int version, UnaryOperator<Object> function) {
    steps.add(new Conversion(List.of(name), module, version, function));
  }

  /** What becomes of a value that is written under a name now. */
  public Upgrade of(String name) {
    return of(name, writtenUnder);
  }

  /** What has become of values that modules of these versions wrote under a name. */
  public Upgrade of(String name, Map<String, Integer> versions) {
    String current = name;
    List<Step> inner = new ArrayList<>(0);
    for (Step step : steps) {
      if (current == null || !step.path().get(0).equalsIgnoreCase(current)) {
        continue;
      }
      if (step instanceof Renaming renaming && step.path().size() == 1) {
        current = renaming.name;
      } else if (!(step instanceof Conversion conversion)
          || versions.getOrDefault(conversion.module, Integer.MAX_VALUE) <= conversion.version) {
        inner.add(step);
      }
    }
    return new Upgrade(current, inner);
  }

  /** The name that stands for this one now: itself, unless it was renamed. */
  public String currentName(String name) {
    return steps.isEmpty() ? name : currentPath(List.of(name)).get(0);
  }

  /**
   * The same for a name and the fields that follow it, each in its old form or its new. A dropped
   * part keeps its name.
   */
  public List<String> currentPath(List<String> old) {
    List<String> path = new ArrayList<>();
    for (String part : old) {
      String name = part;
      for (Step step : steps) {
        int last = step.path().size() - 1;
        if (step instanceof Renaming renaming
            && renaming.name != null
            && last == path.size()
            && step.path().get(last).equalsIgnoreCase(name)
            && String.join(".", currentPath(step.path().subList(0, last)))
                .equalsIgnoreCase(String.join(".", path))) {
          name = renaming.name;
        }
      }
      path.add(name);
    }
    return path;
  }

  /** Whether a component, resource or event of this name was dropped. */
  public boolean isDropped(String name) {
    return !steps.isEmpty() && of(name).name() == null;
  }

  /** Refuses changes that contradict what these schemas declare. */
  public void check(List<Schema> schemas) {
    for (Schema schema : schemas) {
      schema
          .definitions()
          .forEach(definition -> checkCurrent(schema.what, definition.name, definition.type));
    }
    for (Step step : steps) {
      String name = of(step.path().get(0)).name();
      if (step instanceof Conversion
          && name != null
          && schemas.stream().allMatch(schema -> schema.find(name) == null)) {
        throw WorldException.invalid(
            "Cannot convert %s: its new type is not known. Declare it in the module."
                .formatted(Names.quote(name)));
      }
    }
  }

  /** Refuses a definition that has a name, or a field, which is said to be renamed or dropped. */
  void checkCurrent(String what, String name, ValueType type) {
    Upgrade upgrade = of(name);
    if (!name.equalsIgnoreCase(upgrade.name()) || !upgrade.type(type).equals(type)) {
      throw WorldException.conflict(
          "Cannot declare the %s '%s' as %s: a module says that it, or one of these fields, was renamed or dropped. An old name cannot be used again."
              .formatted(what, name, type));
    }
  }
}
