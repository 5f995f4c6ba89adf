package dev.orrery.ecs.internal.storage;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.values.Binding;
import dev.orrery.ecs.internal.values.Coercion;
import dev.orrery.ecs.internal.values.Inference;
import dev.orrery.ecs.internal.values.Names;
import dev.orrery.ecs.internal.values.Place;
import dev.orrery.ecs.internal.values.ValueType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The definitions of a world's components, resources or events. Every change can be undone. */
public final class Schema {
  /** Whoever stores the values, and so must follow a change of type. */
  public interface Holder {
    void retype(Definition definition, ValueType type);

    /** Whether it holds any value that a change of an opaque type would lose. */
    default boolean holds(Definition definition) {
      return false;
    }
  }

  /**
   * What a world's builder has settled.
   *
   * @param limit the most definitions
   * @param classNames the classes that do not stand for their own names
   */
  public record Settings(
      boolean strict, int limit, Map<Class<?>, String> classNames, SchemaChanges changes) {}

  public final String what;
  public final boolean strict;

  /** Whether a layer has a name. */
  Predicate<String> isLayer = name -> false;

  public final SchemaChanges changes;
  private final int limit;
  private final UndoLog undo;
  private final Holder holder;
  private final Map<Class<?>, String> classNames;
  private final Map<String, Definition> byName = new HashMap<>();
  private final List<@Nullable Definition> byIndex = new ArrayList<>();
  private final Map<String, Class<?>> classes = new HashMap<>();

  private long version;
  private long revision;

  public Schema(String what, Settings settings, UndoLog undo, Holder holder) {
    this.what = what;
    this.strict = settings.strict;
    this.changes = settings.changes;
    this.limit = settings.limit;
    this.classNames = new HashMap<>(settings.classNames);
    this.undo = undo;
    this.holder = holder;
  }

  /** A number that grows whenever a definition comes, goes or gains a field. */
  public long version() {
    return version;
  }

  /** A number that grows with any change to a definition, so that a cache can tell it is stale. */
  public long revision() {
    return revision;
  }

  /** Follows a change that a module has made to the terms of a definition. */
  public void revise() {
    revision++;
  }

  private void refine(Runnable reverse) {
    revision++;
    undo.push(
        () -> {
          revision++;
          reverse.run();
        });
  }

  /** The definition that has this name, or had it before it was renamed. */
  public @Nullable Definition find(String name) {
    return byName.get(Names.fold(changes.currentName(name)));
  }

  public Definition require(String name, WorldException.Kind kind) {
    Definition definition = find(name);
    if (definition == null) {
      throw WorldException.unknown(kind, what, name, types().keySet());
    }
    return definition;
  }

  public Map<String, ValueType> types() {
    Map<String, ValueType> types = new LinkedHashMap<>();
    definitions().forEach(definition -> types.put(definition.name, definition.type));
    return Collections.unmodifiableMap(types);
  }

  /** In the order of their indexes. */
  public List<Definition> definitions() {
    return byIndex.stream().filter(Objects::nonNull).toList();
  }

  /** Makes these the definitions, each at its index in the list. Nothing may hold a value yet. */
  public void restore(List<@Nullable Definition> definitions) {
    definitions().forEach(this::unlist);
    byIndex.clear();
    for (Definition definition : definitions) {
      byIndex.add(null);
      if (definition != null) {
        checkRoom(1);
        list(definition, byIndex.size() - 1);
      }
    }
  }

  public String nameOf(Class<?> type) {
    Class<?> javaClass = Binding.declaredClass(type);
    String given = classNames.get(javaClass);
    if (given != null) {
      return given;
    }
    if (javaClass.getSimpleName().isEmpty()
        || javaClass.isArray()
        || javaClass == Entity.class
        || javaClass.getName().startsWith("java.")) {
      throw WorldException.invalid(
          "Cannot use a bare %s as a %s. Wrap it in a record, or set it under a name."
              .formatted(javaClass.getName(), what));
    }
    return Names.of(javaClass);
  }

  /** The definition that a class stands for, declared now if it is new. */
  public Definition bind(Class<?> type) {
    Class<?> javaClass = Binding.declaredClass(type);
    String name = nameOf(javaClass);
    String folded = Names.fold(name);
    Class<?> rival = classes.get(folded);
    if (rival != null && rival != javaClass) {
      throw WorldException.conflict(
          "Both %s and %s would be the %s '%s'. Give one another name with World.builder().name()."
              .formatted(rival.getName(), javaClass.getName(), what, name));
    }
    Definition definition = bind(name, bindingOf(name, javaClass));
    if (rival == null) {
      classes.put(folded, javaClass);
      refine(() -> classes.remove(folded));
    }
    return definition;
  }

  /** How a class is stored under a name: as an object, if values written by name are held so. */
  public Binding bindingOf(String name, Class<?> type) {
    Binding binding = Binding.of(type);
    Definition known = find(name);
    boolean asObjects =
        known != null
            && known.type.kind == Type.Kind.OBJECT
            && (!known.boundBefore
                || known.bindings.contains(Binding.OPAQUE)
                || holder.holds(known));
    return asObjects && binding.type.kind != Type.Kind.OBJECT ? Binding.OPAQUE : binding;
  }

  public Definition bind(String name, Binding binding) {
    changes.checkCurrent(what, name, binding.type);
    Definition known = find(name);
    if (known != null && known.boundBefore && known.bindings.isEmpty()) {
      adopt(known, binding.type);
    }
    if (known != null && !known.type.sameLayout(binding.type)) {
      throw WorldException.conflict(
          known.type.equals(binding.type)
              ? "Cannot use the %s '%s' through a class with other number widths or enums. Use long, double and String, or declare it from the class first."
                  .formatted(what, known.name)
              : "Cannot use the %s '%s' as %s: its type is %s. Use another name or class, or declare it from the class before any data is written: a spec must list its module under modules."
                  .formatted(what, known.name, binding.type, known.type));
    }
    Definition definition = declare(name, binding.type);
    if (binding.type.holdsDefaults() && !definition.type.holdsDefaults()) {
      retype(definition, binding.type);
    }
    if (!definition.bindings.contains(binding)) {
      bind(definition, binding, true);
      refine(() -> bind(definition, binding, false));
    }
    return definition;
  }

  /** The class that comes back to a restored definition may have gained fields meanwhile. */
  private void adopt(Definition restored, ValueType type) {
    Migration.check(what, restored.name, restored.type, type);
    boolean fits =
        (restored.type.isOpaque() && !holder.holds(restored))
            || (type.extendsType(restored.type) && restored.type.widen(type).sameLayout(type));
    if (!fits) {
      throw WorldException.conflict(
          "Cannot use the %s '%s' through a class that has changed this much since the snapshot. Declare it in a module, so that restoring converts it."
              .formatted(what, restored.name));
    }
    if (!type.equals(restored.type)) {
      retype(restored, type);
    }
  }

  public Definition declare(String name, ValueType given) {
    ValueType type = changes.of(name).type(whole(given));
    Definition definition = find(name);
    if (definition == null) {
      definition = draft(name, type);
      checkRoom(1);
      add(definition);
    } else if (!type.equals(definition.type)) {
      if (definition.isBound() || !type.extendsType(definition.type)) {
        throw WorldException.conflict(
            "Cannot declare the %s '%s' as %s: it is %s%s. Use another name."
                .formatted(
                    what,
                    definition.name,
                    type,
                    definition.type,
                    definition.isBound() ? ", fixed by Java code" : ", and can only gain fields"));
      }
      retype(definition, definition.type.widen(type));
    }
    Definition result = definition;
    if (!result.declared) {
      result.declared = true;
      refine(() -> result.declared = false);
    }
    return result;
  }

  /** A component is never null, as that removes it. */
  private ValueType whole(ValueType type) {
    return what.equals("component") ? type.required : type;
  }

  /** Adds a name that is kept for built-ins, if this is one and it is new. */
  public void admitBuiltIn(String name, ValueType type) {
    if (name.startsWith("_") && find(name) == null) {
      Names.checkName(what, name);
      checkRoom(1);
      add(new Definition(name, type));
    }
  }

  /** A definition that is not in the schema yet. */
  public Definition draft(String name, ValueType type) {
    Names.checkName(what, name);
    if (name.startsWith("_")) {
      throw WorldException.invalid(
          "Cannot name a %s '%s': names that start with _ are kept for built-ins."
              .formatted(what, name));
    }
    if (what.equals("component") && Set.of("id", "key").contains(Names.fold(name))) {
      throw WorldException.invalid(
          "Cannot name a component '%s': that is the entity's own %s. Use another name."
              .formatted(name, Names.fold(name)));
    }
    if (isLayer.test(name)) {
      throw WorldException.conflict(
          "Cannot name a component '" + name + "': a layer has that name. Use another.");
    }
    return new Definition(changes.currentName(name), whole(type));
  }

  /**
   * Checks a value that is written by name. Nothing changes until {@link #commit}.
   *
   * @param current the plain value whose fields stand in for those left out, if it is not null
   */
  public ComponentValue stage(
      String name,
      @Nullable Object given,
      Function<Definition, @Nullable Object> current,
      Coercion coercion) {
    Place place = Place.of(name);
    Object value = changes.isEmpty() ? given : changes.of(name).value(given);
    Definition definition = find(name);
    if (definition == null) {
      checkInferable(name);
      ValueType type = Inference.infer(value, place);
      try {
        definition = draft(name, type);
      } catch (WorldException e) {
        throw e.within(place.steps());
      }
    }
    ValueType type =
        definition.declared ? definition.type : Inference.grow(definition.type, value, place);
    Object base = definition.index < 0 ? null : current.apply(definition);
    Object plain =
        coercion.coerce(type, value, base != null ? base : definition.defaultValue, place);
    ComponentValue checked = ComponentValue.plain(definition, type, plain);
    definition.bindings.forEach(binding -> checkReadable(binding, checked.row(), 0, place));
    return checked;
  }

  /** A value that its class refuses would fail every typed read, far from the write to blame. */
  public static void checkReadable(Binding binding, Object[] arrays, int row, Place place) {
    try {
      binding.codec().read(arrays, row);
    } catch (RuntimeException refusal) {
      throw place.refuse(
          "its Java class refuses the value: "
              + Objects.requireNonNullElse(
                  refusal.getMessage(), refusal.getClass().getSimpleName()));
    }
  }

  public void checkInferable(String name) {
    if (strict) {
      throw Place.of(name)
          .refuse(
              "the world is strict, and no such %s is declared. Declare it with its type.%s"
                  .formatted(what, Names.suggest(name, types().keySet())));
    }
  }

  /** Takes in the definitions and fields that these values have inferred. */
  public void commit(List<ComponentValue> values) {
    int added = 0;
    for (ComponentValue value : values) {
      added += value.definition.index < 0 ? 1 : 0;
    }
    checkRoom(added);
    for (ComponentValue value : values) {
      if (value.definition.index < 0) {
        add(value.definition);
      } else if (!value.definition.type.extendsType(value.type)) {
        retype(value.definition, value.type);
      }
    }
  }

  public void delete(Definition definition) {
    if (definition.isBound()) {
      throw WorldException.conflict(
          "Cannot delete the %s '%s': Java code uses it.".formatted(what, definition.name));
    }
    int index = definition.index;
    unlist(definition);
    undo.push(() -> list(definition, index));
  }

  private void checkRoom(long more) {
    if (byName.size() + more > limit) {
      throw new WorldException(
          WorldException.Kind.LIMIT,
          "A world may have %d %ss. Delete unused ones, or gather values in a struct."
              .formatted(limit, what));
    }
  }

  private void add(Definition definition) {
    int free = byIndex.indexOf(null);
    if (free < 0) {
      free = byIndex.size();
      byIndex.add(null);
    }
    list(definition, free);
    undo.push(() -> unlist(definition));
  }

  private void list(Definition definition, int index) {
    definition.index = index;
    byIndex.set(index, definition);
    byName.put(definition.folded, definition);
    version++;
    revision++;
  }

  private void unlist(Definition definition) {
    byIndex.set(definition.index, null);
    byName.remove(definition.folded);
    definition.index = -1;
    version++;
    revision++;
  }

  private void retype(Definition definition, ValueType type) {
    ValueType old = definition.type;
    holder.retype(definition, type);
    definition.type = type;
    version++;
    revision++;
    undo.push(() -> retype(definition, old));
  }

  /** Code that writes in place goes stale once a class checks the values. */
  private void bind(Definition definition, Binding binding, boolean on) {
    boolean validated = definition.validated;
    definition.bind(binding, on);
    version += validated == definition.validated ? 0 : 1;
  }
}
