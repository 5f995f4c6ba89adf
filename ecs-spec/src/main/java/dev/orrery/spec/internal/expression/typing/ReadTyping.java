package dev.orrery.spec.internal.expression.typing;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import dev.orrery.ecs.internal.access.Accessor;
import dev.orrery.ecs.internal.access.FieldReader;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.expression.codegen.Code;
import dev.orrery.spec.internal.expression.codegen.Conversions;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.codegen.Local;
import dev.orrery.spec.internal.expression.codegen.LocatedExpr;
import dev.orrery.spec.internal.expression.codegen.LoopCursor;
import dev.orrery.spec.internal.expression.codegen.Val;
import dev.orrery.spec.internal.expression.runtime.BoxedValues;
import dev.orrery.spec.internal.expression.runtime.Maths;
import dev.orrery.spec.internal.expression.runtime.ResourceCell;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.syntax.ExpressionException;
import dev.orrery.spec.internal.expression.syntax.Syntax;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;

/**
 * Type-checks expressions that read the world, and emits their code. These are built-in names,
 * components, resources and field accesses.
 */
public final class ReadTyping {
  private static final List<String> BUILT_INS = List.of("self", "res", "tick", "time", "dt", "pi");

  private static final List<String> CONSTANTS = List.of("tick", "time", "dt", "pi");

  private final Unit unit;
  private final World world;
  private final Map<String, Accessor> accessors = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  ReadTyping(Unit unit) {
    this.unit = unit;
    this.world = unit.context.world();
  }

  /**
   * Resolves a name that is not a variable or a let, as a built-in value or a component of self.
   */
  public Expr name(Syntax.Name syntax, List<String> bound, boolean mayBeText) {
    String name = syntax.name();
    if (CONSTANTS.contains(name)) {
      Traps.hiddenComponent(unit, name);
    }
    return switch (name) {
      case "self" -> self(syntax, "self");
      case "pi" -> Scope.literal(Math.PI);
      case "dt" -> Scope.literal(world.getDt());
      case "tick" -> clock(name, Sort.INT, "getTick");
      case "time" -> clock(name, Sort.FLOAT, "getTime");
      default -> componentOfSelf(syntax, bound, mayBeText);
    };
  }

  public Expr self(Syntax at, String what) {
    if (unit.self == null) {
      throw new ExpressionException(
          at,
          "There is no self here, which "
              + what
              + " needs. "
              + (unit.here == null
                  ? "Give the rule a with, or go through entity('key') or entities(...)."
                  : "For a cell, write cells(here, 1) or near(here, 1)."));
    }
    unit.uses.dependOn(Uses.TURN);
    return unit.self;
  }

  private Expr clock(String name, Sort sort, String getter) {
    unit.uses.reachBeyond(name);
    return Expr.strict(sort, List.of(), (code, none) -> code.call(code.handle(world), getter));
  }

  private Expr componentOfSelf(Syntax.Name syntax, List<String> bound, boolean mayBeText) {
    String name = syntax.name();
    if (isComponent(name)) {
      return select(self(syntax, "the component " + name), name, syntax);
    }
    String advice =
        switch (name) {
          case "res", "old", "args" -> name + " is no value by itself. Write " + name + ".name.";
          case "here" ->
              "here is known only in a rule that has cells: true, and in what is worked out for each cell.";
          case "id", "key" -> "Write self." + name + ".";
          case "index" ->
              "index counts the copies of an entity spec, and is known only in its set.";
          default ->
              world.getLayers().contains(name)
                  ? name
                      + " is a layer. Name a cell of it, as in "
                      + name
                      + (unit.here == null ? "[position]." : "[here].")
                  : world.getResources().typeOf(name) == null
                      ? null
                      : name + " is a resource. Write res." + name + ".";
        };
    if (advice != null) {
      throw new ExpressionException(syntax, advice);
    }
    if (unit.arguments != null && unit.arguments.containsKey(name)) {
      throw new ExpressionException(syntax, name + " is an argument. Write args." + name + ".");
    } else if (!Advice.forWord(name).isEmpty()) {
      throw ExpressionException.unknown(syntax, "name", name, List.of())
          .advising(Advice.forWord(name));
    }
    List<String> known =
        Stream.of(bound, componentNames(), BUILT_INS).flatMap(List::stream).toList();
    throw ExpressionException.unknown(syntax, "name", name, known)
        .advising(
            unit.context.builtIns.isFunction(name)
                ? " The function needs brackets: " + name + "()."
                : "")
        .advising(mayBeText ? ExpressionException.quoteAdvice(name) : "")
        .advising(" A new component is declared under components.");
  }

  /**
   * Resolves a member of {@code res}, {@code old} or {@code args}. Returns null if the root is none
   * of those here.
   */
  @Nullable Expr memberOfBuiltIn(String root, Syntax.Select syntax) {
    if (root.equals("res")) {
      return resource(syntax);
    } else if (root.equals("old") && unit.observed != null) {
      unit.uses.dependOn(Uses.TURN);
      return old(syntax, unit.observed);
    } else if (root.equals("args") && unit.arguments != null) {
      Expr argument = unit.arguments.get(syntax.field());
      if (argument == null) {
        throw ExpressionException.unknown(
            syntax, "argument", syntax.field(), unit.arguments.keySet());
      }
      return argument;
    } else if ((root.equals("old") || root.equals("args")) && !isComponent(root)) {
      throw new ExpressionException(
          syntax.operand(),
          root
              + " is known only in a rule that has "
              + (root.equals("old") ? "observe." : "args."));
    }
    return null;
  }

  private Expr resource(Syntax.Select syntax) {
    Map<String, Type> types = new TreeMap<>(world.getResources().getTypes());
    types.entrySet().removeIf(entry -> !Json.shows(entry.getKey(), entry.getValue()));
    String name =
        spelling(syntax, "resource", currentName(List.of(), syntax.field()), types.keySet());
    Type type = requireNonNull(types.get(name));
    unit.uses.reachBeyond("res." + name);
    ResourceCell cell = unit.resources.computeIfAbsent(name, key -> new ResourceCell(world, key));
    Expr value =
        unit.conversions.unboxing(
            Sort.of(type), (code, ifNull) -> code.call(code.handle(cell), "value"));
    return new LocatedExpr(
        null,
        null,
        List.of(name),
        type,
        LocatedExpr.Presence.ALWAYS,
        (code, ifNull) -> LoopCursor.constant(code, "res " + name, value, ifNull));
  }

  private Expr old(Syntax.Select syntax, List<String> observed) {
    String name =
        spelling(
            syntax,
            "component of this rule's with",
            currentName(List.of(), syntax.field()),
            observed);
    Type type = accessor(syntax, name).getType();
    return unit.conversions.unboxing(
        Sort.of(type),
        (code, ifNull) ->
            code.call(Code.THIS, "old", code.constant(name, Object.class), code.handle(type)));
  }

  /**
   * Returns the current name of something that a module may have renamed. Stored rules may still
   * use the old name.
   */
  private String currentName(List<String> outer, String name) {
    return world
        .access()
        .upgrades()
        .currentPath(Stream.concat(outer.stream(), Stream.of(name)).toList())
        .get(outer.size());
  }

  /** Returns the known name that matches this one, ignoring case, or throws if none does. */
  private static String spelling(Syntax at, String what, String name, Collection<String> known) {
    return known.stream()
        .filter(name::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(() -> ExpressionException.unknown(at, what, name, known));
  }

  public boolean isComponent(String name) {
    return Json.shows(name, world.getComponents().typeOf(name));
  }

  private List<String> componentNames() {
    return List.copyOf(unit.context.components().keySet());
  }

  public Accessor accessor(Syntax at, String name) {
    if (!isComponent(name)) {
      throw ExpressionException.unknown(at, "component", name, componentNames());
    }
    return accessors.computeIfAbsent(name, world.access()::accessor);
  }

  /** Resolves a dotted path starting from a value. No name in the path is treated as a variable. */
  Expr selectPath(Expr from, Syntax path) {
    if (path instanceof Syntax.Name name) {
      return select(from, name.name(), path);
    }
    if (path instanceof Syntax.Select select) {
      Expr operand = selectPath(from, select.operand());
      if (!operand.sort.is(Sort.Kind.ENTITY)) {
        return select(operand, select.field(), path);
      }
    }
    throw new ExpressionException(path, "Expected a component of this entity, or a field of one.");
  }

  public Expr select(Expr operand, String name, Syntax at) {
    Sort sort = operand.sort;
    if (sort.is(Sort.Kind.ENTITY)) {
      return ofEntity(operand, name, at);
    }
    Type type =
        sort.is(Sort.Kind.VEC2) ? Type.VEC2 : sort.is(Sort.Kind.VEC3) ? Type.VEC3 : sort.struct();
    if (type == null) {
      String hint = Advice.noField(sort, name, unit.context.builtIns);
      throw new ExpressionException(
          at, "This is " + sort.describe() + ", which has no field " + name + "." + hint);
    }
    boolean entry = sort.is(Sort.Kind.MAP);
    String field =
        entry
            ? name
            : spelling(
                at,
                "field",
                operand instanceof LocatedExpr in ? currentName(in.path, name) : name,
                type.getFields().keySet());
    Type fieldType = entry ? type.getElement() : requireNonNull(type.getFields().get(field));
    Expr value =
        sort.isVector()
            ? Expr.strict(
                Sort.FLOAT,
                List.of(operand),
                (code, values) -> values.get(0).part("xyz".indexOf(field)))
            : fieldOfStruct(operand, field, fieldType);
    if (!(operand instanceof LocatedExpr whole)) {
      return value;
    }
    List<String> path = Stream.concat(whole.path.stream(), Stream.of(field)).toList();
    LocatedExpr.Presence presence = entry ? LocatedExpr.Presence.IN_MAP : whole.presence;
    return whole.owner == null
            || presence == LocatedExpr.Presence.IN_MAP
            || fieldType.getKind() == Type.Kind.STRUCT
            || fieldType.getKind() == Type.Kind.TAG
        ? new LocatedExpr(whole.owner, whole.accessor, path, fieldType, presence, value::emit)
        : stored(whole.owner, requireNonNull(whole.accessor), path, fieldType, presence);
  }

  private Expr fieldOfStruct(Expr struct, String field, Type type) {
    return unit.conversions.unboxing(
        Sort.of(type),
        (code, ifNull) ->
            code.call(
                BoxedValues.class,
                "field",
                struct.emit(code, ifNull).slot(),
                code.constant(field, Object.class)));
  }

  private Expr ofEntity(Expr entity, String name, Syntax at) {
    if (name.equalsIgnoreCase("id")) {
      return Expr.strict(Sort.INT, List.of(entity), (code, values) -> values.get(0).slot());
    } else if (name.equalsIgnoreCase("key")) {
      return unit.conversions.unboxing(
          Sort.STRING,
          (code, ifNull) -> {
            Val value = entity.emit(code, ifNull);
            return code.call(Code.THIS, "keyOf", code.handle(world), value.slot(), value.part(1));
          });
    }
    Accessor accessor = accessor(at, name);
    if (unit.isSelf(entity)) {
      unit.uses.own.add(accessor.getName());
    } else {
      unit.uses.foreign.add(accessor.getName());
      unit.uses.reachBeyond(accessor.getName() + " of another entity");
    }
    return stored(
        entity,
        accessor,
        List.of(accessor.getName()),
        accessor.getType(),
        LocatedExpr.Presence.ALWAYS);
  }

  /**
   * Returns an expression that reads a whole component, or a scalar or vector in one, from the
   * component's storage.
   */
  private LocatedExpr stored(
      Expr owner, Accessor accessor, List<String> path, Type type, LocatedExpr.Presence presence) {
    LocatedExpr shape = new LocatedExpr(owner, accessor, path, type, presence, Expr.NULL::emit);
    if (unit.isSelf(owner) && shape.isInArrays()) {
      unit.ownArrays.add(shape);
    }
    Expr value = new Expr(shape.sort, (code, ifNull) -> read(code, shape, ifNull));
    return new LocatedExpr(
        owner,
        accessor,
        path,
        type,
        presence,
        unit.isSelf(owner) && shape.isInArrays()
            ? (code, ifNull) -> LoopCursor.constant(code, String.join(".", path), value, ifNull)
            : value::emit);
  }

  private Val read(Code code, LocatedExpr place, Label ifNull) {
    Expr owner = requireNonNull(place.owner);
    Val hoisted = code.row != null && unit.isSelf(owner) ? code.row.read(code, place) : null;
    if (hoisted != null) {
      return hoisted;
    }
    Sort sort = place.sort;
    Val entity = owner.emit(code, ifNull);
    Local at = entity.part(1);
    if (place.isInArrays()) {
      return new Val(sort, readLeaves(code, place, at, ifNull));
    }
    if (place.isReference()) {
      return unit.conversions.living(code, readLeaves(code, place, at, ifNull).get(0), ifNull);
    }
    Local present =
        code.call(code.handle(requireNonNull(place.accessor).presence()), "contains", at);
    if (place.type.getKind() == Type.Kind.TAG) {
      Conversions.requireAlive(code, entity, ifNull);
      return Val.of(sort, present);
    }
    code.jumpUnless(present, ifNull);
    if (!place.isDirect() || sort.is(Sort.Kind.BOOL) || sort.kind().parts.contains(Object.class)) {
      Local value =
          code.call(
              code.handle(place.accessor.part(place.path.subList(1, place.path.size()))),
              "get",
              at);
      return unit.conversions.unbox(
          code, sort, sort.is(Sort.Kind.STRUCT) ? value : counted(code, sort, value), ifNull);
    }
    Local accessor = code.handle(place.accessor);
    IntFunction<Local> field = i -> code.number(place.field() + i);
    return switch (sort.kind()) {
      case INT -> Val.of(sort, code.call(accessor, "getLong", at, field.apply(0)));

      default ->
          new Val(
              sort,
              IntStream.range(0, sort.kind().parts.size())
                  .mapToObj(i -> code.call(accessor, "getDouble", at, field.apply(i)))
                  .toList());
    };
  }

  static List<Local> readLeaves(Code code, LocatedExpr place, Local location, Label ifNull) {
    Class<?> type = place.sort.kind().parts.get(0);
    Local row = code.call(Maths.class, "lowHalf", location);
    List<Local> parts = new ArrayList<>();
    for (FieldReader reader : place.readers()) {
      Local array = code.call(code.handle(reader), type.getName() + "sAt", location);
      code.jumpIfNull(array, ifNull);
      parts.add(code.element(code.cast(array, type.arrayType()), row));
    }
    return parts;
  }

  /**
   * Charges the budget for reading a value that contains entities, because the read scans all of it
   * to leave out dead ones.
   */
  private Local counted(Code code, Sort sort, Local value) {
    if (sort.holdsEntities()) {
      code.call(BoxedValues.class, "weigh", unit.conversions.work(code), value);
    }
    return value;
  }

  /** Returns an expression for an entity's position in the world's space. */
  public Expr position(Expr entity, Syntax at) {
    String path = unit.context.space.getPath();
    String component = path.split("\\.", -1)[0];
    if (!isComponent(component)) {
      throw new ExpressionException(
          at,
          "This needs the space's component, "
              + component
              + ". Declare it as a vec2 or vec3, or name another under space.");
    }
    unit.uses.foreign.add(accessor(at, component).getName());
    Expr position = entity;
    for (String step : path.split("\\.", -1)) {
      position = select(position, step, at);
    }
    return Scope.check(
        at, position, "the space's " + path + " to be a vec2 or vec3", Sort::isVector);
  }
}
