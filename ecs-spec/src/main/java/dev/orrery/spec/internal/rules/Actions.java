package dev.orrery.spec.internal.rules;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.graph.Graph;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.Code;
import dev.orrery.spec.internal.expression.Each;
import dev.orrery.spec.internal.expression.Expression;
import dev.orrery.spec.internal.expression.Scope;
import dev.orrery.spec.internal.expression.Slot;
import dev.orrery.spec.internal.expression.Sort;
import dev.orrery.spec.internal.expression.Step;
import dev.orrery.spec.internal.expression.Sweep;
import dev.orrery.spec.internal.expression.Target;
import dev.orrery.spec.internal.expression.Term;
import dev.orrery.spec.internal.expression.Unit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;

/** Compiles the {@code do} of a rule, and offers each write to the rule's sweep as well. */
final class Actions {
  static final List<String> VERBS =
      List.of("set", "increase", "remove", "spawn", "relate", "despawn", "emit", "do");
  private static final List<String> KEYS =
      Stream.concat(VERBS.stream(), Stream.of("if", "each")).toList();
  private static final Pattern EVENT = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.:-]{0,127}");

  private final World world;
  private final Unit unit;
  private final Sweep sweep;
  private final Spawning spawning;
  private final Effects effects;

  Actions(World world, Unit unit, Sweep sweep, Spawning spawning, Effects effects) {
    this.effects = effects;
    this.world = world;
    this.unit = unit;
    this.sweep = sweep;
    this.spawning = spawning;
  }

  /** The actions of a list, all of which stand under these conditions. */
  Step compileAll(Node list, Scope scope, List<Term> conditions) {
    if (!list.isPresent()) {
      throw list.refuse("Expected a list of actions under do, such as [{set: {hp: hp - 1}}].");
    }
    return Step.all(
        list.oneOrMany().stream().map(node -> compile(node, scope, conditions)).toList());
  }

  private Step compile(Node node, Scope scope, List<Term> conditions) {
    requireMapping(node, "{despawn: self}");
    node.allowing(
        "an action",
        KEYS,
        node.map().keySet().stream().map(Actions::habit).collect(Collectors.joining()));
    if (!node.get("each").isPresent()) {
      return conditional(node, scope, conditions);
    }
    sweep.ruleOut();
    Node each = node.get("each");
    if (!(each.value() instanceof Map<?, ?> one) || one.size() != 1) {
      throw each.refuse("Expected one name and its list under each, such as {o: near(5)}.");
    }
    String name = each.members().firstKey();
    each.get(name).at(() -> Scope.checkName(name));
    Each loop = new Each(scope, name, Expression.parse(each.get(name)));
    effects.mayRepeat();
    return loop.around(
        conditional(node, loop.scope(), conditions),
        effects.skip("The list for each " + name + " was null."));
  }

  /** What to write for a key that other languages suggest. */
  private static String habit(String key) {
    return switch (key) {
      case "add" -> " set adds a component that is missing; a tag is set to true.";
      case "decrease" -> " Increase by a negative number.";
      case "then" -> " The verb stands beside the if; several go under do.";
      case "else" -> " Write a second action with the opposite if.";
      case "when", "where" -> " An action's condition is if.";
      default -> "";
    };
  }

  private static void requireMapping(Node node, String example) {
    if (!(node.value() instanceof Map)) {
      throw node.refuse(node.expected("a mapping").getMessage() + " An example: " + example + ".");
    }
  }

  private Step conditional(Node node, Scope scope, List<Term> conditions) {
    if (!node.map().containsKey("if")) {
      return verb(node, scope, conditions);
    }
    if (!node.get("if").isPresent()) {
      throw node.get("if").expected("a condition");
    }
    Term condition = scope.condition(Expression.parse(node.get("if")));
    Step body =
        verb(node, scope, Stream.concat(conditions.stream(), Stream.of(condition)).toList());
    return body.onlyIf(condition);
  }

  private Step verb(Node node, Scope scope, List<Term> conditions) {
    List<String> verbs = VERBS.stream().filter(node.map()::containsKey).toList();
    if (verbs.size() != 1) {
      throw node.refuse(
          verbs.isEmpty()
              ? "An action needs one of "
                  + String.join(", ", VERBS)
                  + ". In YAML, only its first key has a dash."
              : "An action has one verb, but this has "
                  + String.join(" and ", verbs)
                  + ". Give each a dash of its own, under do if they share an if.");
    }
    String verb = verbs.get(0);
    Node body = node.get(verb);
    if (!body.isPresent()) {
      throw body.refuse(
          verb
              + " is empty. In YAML, indent what belongs to it further than the word "
              + verb
              + ".");
    }
    if (!List.of("set", "increase", "do").contains(verb)) {
      sweep.ruleOut();
    }
    return switch (verb) {
      case "set", "increase" -> writes(body, scope, conditions, verb.equals("increase"));
      case "remove" ->
          Step.all(body.oneOrMany().stream().map(path -> remove(path, scope)).toList());
      case "spawn" -> spawn(body, scope);
      case "relate" -> relate(body, scope);
      case "despawn" -> despawn(body, scope);
      case "emit" -> emit(body, scope);
      default -> compileAll(body, scope, conditions);
    };
  }

  private Step writes(Node body, Scope scope, List<Term> conditions, boolean increase) {
    requireMapping(body, "{hp: 10, res.gold: 1}");
    List<Step> writes = new ArrayList<>();
    for (Assignment assignment : Assignment.compileAll(body, scope, scope::target)) {
      Sort sort = Sort.of(assignment.target().type());
      if (increase && !sort.isNumber() && !sort.isVector()) {
        throw body.refuse(
            "Only a number or a vector can be increased, and "
                + assignment.target()
                + " is "
                + assignment.target().type()
                + ". Use set.");
      }
      sweep.add(conditions, assignment.target(), assignment.value(), increase);
      writes.add(new WriteAction(world, unit, effects, assignment, increase).step());
    }
    return Step.all(writes);
  }

  private Step remove(Node path, Scope scope) {
    Target target = scope.target(Expression.parse(path));
    if (target.accessor() == null || target.path().size() > 1) {
      throw path.refuse(
          "Only a whole component can be removed, and " + target + " is none. Use set.");
    }
    PathWriter writer = new PathWriter(world, effects.log, target, false);
    Effects.Effect effect =
        effects.add(
            Set.of(Effects.Kind.REMOVE),
            List.of(long.class),
            (code, id) ->
                code.call(code.handle(writer), "setPresent", id.get(0), code.number(false)));
    return noting(
        effect,
        Effects.Kind.REMOVE,
        "The entity whose " + target + " was to go was null or dead.",
        (code, ifNull) -> target.emitLivingOwner(code, ifNull).stored());
  }

  /**
   * The step that makes an effect wait with some operands, or skips it for a reason if they are
   * null.
   */
  private Step noting(
      Effects.Effect effect,
      Effects.Kind kind,
      String reason,
      BiFunction<Code, Label, List<Slot>> operands) {
    return Step.of(
        code -> {
          Label none = new Label();
          Label done = new Label();
          effect.note(code, kind, operands.apply(code, none));
          code.otherwise(none, done, effects.skip(reason)::emit);
          code.place(done);
        });
  }

  private Step spawn(Node spec, Scope scope) {
    requireMapping(spec, "{prefab: wolf, set: {position: position}}");
    return effects.prepared(Effects.Kind.SPAWN, spawning.compile(spec, scope, effects.log::skip));
  }

  private Step relate(Node body, Scope scope) {
    body.allowing("relate", List.of("graph", "start", "end", "set"));
    Graph graph = Graph.of(world, body.get("graph").name());
    Term start = scope.of(Sort.ENTITY, required(body.get("start"))).inline();
    Term end = scope.of(Sort.ENTITY, required(body.get("end"))).inline();
    Relating relating = new Relating(graph, new Overlay(body.get("set"), scope), effects.log);
    Effects.Effect effect =
        effects.add(
            Set.of(Effects.Kind.SPAWN),
            List.of(long.class, long.class, Object.class),
            (code, operands) ->
                code.call(code.handle(relating), "apply", operands.toArray(Slot[]::new)));
    return noting(
        effect,
        Effects.Kind.SPAWN,
        "An end of the relation in '" + graph.getName() + "' was null.",
        (code, ifNull) -> {
          // The end is worked out, with its draws, even if the start is null.
          Slot from = start.emitIdOrZero(code);
          Slot to = end.emitIdOrZero(code);
          Slot components = code.call(code.handle(relating), "evaluate", from, to);
          code.jumpIfNull(components, ifNull);
          return List.of(from, to, components);
        });
  }

  private static Expression required(Node node) {
    if (!node.isPresent()) {
      throw node.expected("an expression");
    }
    return Expression.parse(node);
  }

  private Step despawn(Node body, Scope scope) {
    Set<Sort> allowed = Set.of(Sort.ENTITY, Sort.ENTITY.list());
    Term doomed =
        scope
            .matching("an entity or a list of them", allowed::contains, Expression.parse(body))
            .inline();
    boolean single = doomed.sort().equals(Sort.ENTITY);
    Despawning despawning = new Despawning(world, effects.log);
    Effects.Effect effect =
        effects.add(
            Set.of(Effects.Kind.DESPAWN),
            doomed.sort().stored(),
            (code, operands) -> code.call(code.handle(despawning), "apply", operands.get(0)));
    return noting(
        effect,
        Effects.Kind.DESPAWN,
        "What was to be despawned was null.",
        (code, ifNull) ->
            single ? doomed.emit(code, ifNull).stored() : List.of(doomed.emitPlain(code, ifNull)));
  }

  private Step emit(Node body, Scope scope) {
    requireMapping(body, "{event: died, data: {at: position}}");
    body.allowing("emit", List.of("event", "data"));
    String event = body.get("event").text();
    if (!EVENT.matcher(event).matches()) {
      throw body.get("event").expected("a name of up to 128 ASCII letters, digits and _ . : -");
    }
    Map<String, Term> terms = new LinkedHashMap<>();
    body.get("data")
        .members()
        .forEach((name, value) -> terms.put(name, scope.any(Expression.parse(value))));
    return effects.prepared(
        Effects.Kind.EMIT,
        () -> {
          unit.work().keep(1L + terms.size());
          Map<String, @Nullable Object> data = new LinkedHashMap<>();
          terms.forEach((name, term) -> data.put(name, term.value()));
          long self = unit.program().self();
          return () ->
              effects.log.sent(world.emit(event, self == 0 ? null : new Entity(self), data));
        });
  }
}
