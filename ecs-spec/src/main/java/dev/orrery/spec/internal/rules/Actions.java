package dev.orrery.spec.internal.rules;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.graph.Graph;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.codegen.Local;
import dev.orrery.spec.internal.expression.codegen.Val;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.expression.typing.EachLoop;
import dev.orrery.spec.internal.expression.typing.FieldVariable;
import dev.orrery.spec.internal.expression.typing.InPlaceLoop;
import dev.orrery.spec.internal.expression.typing.LayerCell;
import dev.orrery.spec.internal.expression.typing.LocalLets;
import dev.orrery.spec.internal.expression.typing.Scope;
import dev.orrery.spec.internal.expression.typing.Step;
import dev.orrery.spec.internal.expression.typing.Target;
import dev.orrery.spec.internal.expression.typing.Term;
import dev.orrery.spec.internal.expression.typing.Unit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;

/**
 * Compiles the actions under a rule's {@code do} into steps. It also passes each write to the
 * rule's {@link InPlaceLoop}, and rules that loop out on meeting an action that it cannot perform.
 */
final class Actions {
  static final List<String> VERBS =
      List.of(
          "set",
          "increase",
          "remove",
          "spawn",
          "relate",
          "despawn",
          "emit",
          "diffuse",
          "later",
          "do");
  private static final List<String> KEYS =
      Stream.concat(VERBS.stream(), Stream.of("if", "else", "each", "let")).toList();
  private static final Pattern EVENT = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.:-]{0,127}");

  private final World world;
  private final Unit unit;
  private final InPlaceLoop inPlaceLoop;
  private final RuleDependencies library;
  private final Effects effects;
  private final LayerActions layers;

  /**
   * The variables in scope that were declared by a spawn with {@code as}. Their entities do not
   * exist until the spawn is applied.
   */
  private final List<FieldVariable> newborns = new ArrayList<>();

  /** Whether an enclosing {@code each} or {@code let} refers to one of those variables. */
  private boolean amongNewborns;

  Actions(
      World world,
      Unit unit,
      InPlaceLoop inPlaceLoop,
      RuleDependencies library,
      Effects effects,
      LayerActions layers) {
    this.effects = effects;
    this.world = world;
    this.unit = unit;
    this.inPlaceLoop = inPlaceLoop;
    this.library = library;
    this.layers = layers;
  }

  /**
   * Compiles a list of actions. The conditions are those of the enclosing {@code if}s, which the
   * in-place loop needs.
   */
  Step compileAll(Node list, Scope scope, List<Term> conditions) {
    if (!list.isPresent()) {
      throw list.refuse("Expected a list of actions under do, such as [{set: {hp: hp - 1}}].");
    }
    List<Step> steps = new ArrayList<>();
    int outer = newborns.size();
    Scope inner = scope;
    for (Node node : list.oneOrMany()) {
      requireMapping(node, "{despawn: self}");
      Node name =
          node.get("spawn").value() instanceof Map ? node.get("spawn").get("as") : Node.root(null);
      FieldVariable newborn = name.isPresent() ? FieldVariable.entity(unit) : null;
      if (newborn != null) {
        steps.add(Step.of(newborn::clear));
      }
      steps.add(compile(node, inner, conditions, newborn));
      if (newborn != null) {
        inner = inner.with(name.at(() -> Scope.checkName(name.text())), newborn);
        newborns.add(newborn);
      }
    }
    newborns.subList(outer, newborns.size()).clear();
    return Step.all(steps);
  }

  private int mentionsOfNewborns() {
    return newborns.stream().mapToInt(FieldVariable::mentions).sum();
  }

  private Step compile(
      Node node, Scope scope, List<Term> conditions, @Nullable FieldVariable newborn) {
    node.allowing(
        "an action",
        KEYS,
        node.map().keySet().stream().map(Actions::habit).collect(Collectors.joining()));
    if (!node.get("each").isPresent()) {
      return withLets(node, scope, conditions, newborn);
    }
    inPlaceLoop.ruleOut();
    Node each = node.get("each");
    if (!(each.value() instanceof Map<?, ?> one) || one.size() != 1) {
      throw each.refuse(
          "Expected one name and its list under each, such as {o: near(5)}. For two, put a second each under do.");
    }
    String name = each.members().firstKey();
    each.get(name).at(() -> Scope.checkName(name));
    int mentions = mentionsOfNewborns();
    EachLoop loop = new EachLoop(scope, name, Expression.parse(each.get(name)));
    effects.mayRepeat();
    boolean together = unit.together;
    unit.together = true;
    Step body = inside(mentions, () -> withLets(node, loop.scope(), conditions, newborn));
    unit.together = together;
    return loop.around(body, effects.skip("The list for each " + name + " was null."));
  }

  private Step withLets(
      Node node, Scope scope, List<Term> conditions, @Nullable FieldVariable newborn) {
    if (!node.get("let").isPresent()) {
      return conditional(node, scope, conditions, newborn);
    }
    inPlaceLoop.ruleOut();
    int mentions = mentionsOfNewborns();
    LocalLets lets = new LocalLets(scope, node.get("let"));
    return Step.all(
        List.of(
            Step.of(lets::begin),
            inside(mentions, () -> conditional(node, lets.scope(), conditions, newborn))));
  }

  /**
   * Compiles the body of an {@code each} or a {@code let}. By comparing with the earlier count of
   * mentions, it notes whether that {@code each} or {@code let} referred to an entity that is yet
   * to be spawned.
   */
  private Step inside(int mentions, Supplier<Step> compile) {
    boolean outer = amongNewborns;
    amongNewborns = namesNewborn(mentions);
    Step step = compile.get();
    amongNewborns = outer;
    return step;
  }

  private boolean namesNewborn(int mentionsBefore) {
    return amongNewborns || mentionsOfNewborns() != mentionsBefore;
  }

  /** Returns a hint for an action key that users bring from other languages. */
  private static String habit(String key) {
    return switch (key) {
      case "add" -> " set adds a component that is missing; a tag is set to true.";
      case "call" -> " To call a rule, write later: {in: 0, call: name}.";
      case "decrease" -> " Increase by a negative number.";
      case "then" -> " The verb stands beside the if; several go under do.";

      case "when", "where" -> " An action's condition is if.";
      default -> "";
    };
  }

  private static void requireMapping(Node node, String example) {
    if (!(node.value() instanceof Map)) {
      throw node.refuse(node.expected("a mapping").getMessage() + " An example: " + example + ".");
    }
  }

  private Step conditional(
      Node node, Scope scope, List<Term> conditions, @Nullable FieldVariable newborn) {
    if (!node.map().containsKey("if")) {
      if (node.map().containsKey("else")) {
        throw node.get("else")
            .refuse("An else stands beside its if, in the same action. In YAML, give it no dash.");
      }
      return verb(node, scope, conditions, newborn);
    }
    if (!node.get("if").isPresent()) {
      throw node.get("if").expected("a condition");
    }
    Term condition = scope.condition(Expression.parse(node.get("if")));
    Step body =
        verb(
            node,
            scope,
            Stream.concat(conditions.stream(), Stream.of(condition)).toList(),
            newborn);
    if (!node.map().containsKey("else")) {
      return body.orElse(condition, Step.all(List.of()));
    }
    inPlaceLoop.ruleOut();
    return body.orElse(condition, compileAll(node.get("else"), scope, conditions));
  }

  private Step verb(
      Node node, Scope scope, List<Term> conditions, @Nullable FieldVariable newborn) {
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
      inPlaceLoop.ruleOut();
    }
    return switch (verb) {
      case "set", "increase" -> writes(body, scope, conditions, verb.equals("increase"));
      case "remove" ->
          Step.all(body.oneOrMany().stream().map(path -> remove(path, scope)).toList());
      case "spawn" -> spawn(body, scope, newborn);
      case "diffuse" -> {
        requireMapping(body, "{scent: 0.5}");
        yield layers.diffuse(body, scope);
      }
      case "later" -> {
        requireMapping(body, "{in: 2.5, call: wake, self: self}");
        yield effects.prepared(
            Effects.Kind.LATER, new LaterAction(library, body, scope, effects.log)::evaluate);
      }
      case "relate" -> relate(body, scope);
      case "despawn" -> despawn(body, scope);
      case "emit" -> emit(body, scope);
      default -> compileAll(body, scope, conditions);
    };
  }

  private Step writes(Node body, Scope scope, List<Term> conditions, boolean increase) {
    requireMapping(body, "{hp: 10, res.gold: 1}");
    List<Step> writes = new ArrayList<>();
    body.members()
        .forEach(
            (key, value) -> {
              int mentions = mentionsOfNewborns();
              Expression path = Expression.ofKey(value, key);
              LayerCell cell = scope.layerCell(path);
              if (cell != null) {
                inPlaceLoop.ruleOut();
                writes.add(layers.write(cell, value, scope, increase));
                return;
              }
              for (Assignment assignment : Assignment.compile(scope.target(path), value, scope)) {
                if (increase) {
                  checkNumeric(body, assignment.target());
                }
                inPlaceLoop.add(conditions, assignment.target(), assignment.value(), increase);
                writes.add(
                    new WriteAction(
                            world, unit, effects, assignment, increase, namesNewborn(mentions))
                        .step());
              }
            });
    return Step.all(writes);
  }

  private static void checkNumeric(Node body, Target target) {
    Sort sort = Sort.of(target.type());
    if (!sort.isNumber() && !sort.isVector()) {
      throw body.refuse(
          "Only a number or a vector can be increased, and "
              + target
              + " is "
              + target.type()
              + ". Use set.");
    }
  }

  private Step remove(Node path, Scope scope) {
    int mentions = mentionsOfNewborns();
    Target target = scope.target(Expression.parse(path));
    boolean unborn = namesNewborn(mentions);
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
    return effects.noting(
        effect,
        Effects.Kind.REMOVE,
        "The entity whose " + target + " was to go was null or dead.",
        (code, ifNull) ->
            (unborn ? target.emitOwner(code, ifNull) : target.emitLivingOwner(code, ifNull))
                .stored());
  }

  private Step spawn(Node spec, Scope scope, @Nullable FieldVariable newborn) {
    requireMapping(spec, "{prefab: wolf, set: {position: position}}");
    SpawnAction.Compiled compiled = library.spawning().compile(spec, scope, effects.log::skip);
    Step spawn = effects.prepared(Effects.Kind.SPAWN, compiled::evaluate);
    if (newborn == null) {
      return spawn;
    }
    return Step.all(
        List.of(
            spawn,
            Step.of(
                code -> {
                  Label none = new Label();
                  Local id =
                      code.call(code.constant(compiled, SpawnAction.Compiled.class), "reservedId");
                  code.jumpUnless(code.call(Long.class, "signum", id), none);
                  newborn.set(code, new Val(Sort.ENTITY, List.of(id, code.number(-1L))));
                  code.place(none);
                })));
  }

  private Step relate(Node body, Scope scope) {
    body.allowing("relate", List.of("graph", "start", "end", "set"));
    Graph graph = Graph.of(world, body.get("graph").name());
    Term start = scope.of(Sort.ENTITY, required(body.get("start"))).inline();
    Term end = scope.of(Sort.ENTITY, required(body.get("end"))).inline();
    RelateAction relating =
        new RelateAction(graph, new Overlay(body.get("set"), scope), effects.log);
    Effects.Effect effect =
        effects.add(
            Set.of(Effects.Kind.SPAWN),
            List.of(long.class, long.class, Object.class),
            (code, operands) ->
                code.call(code.handle(relating), "apply", operands.toArray(Local[]::new)));
    return effects.noting(
        effect,
        Effects.Kind.SPAWN,
        "An end of the relation in '" + graph.getName() + "' was null.",
        (code, ifNull) -> {
          // The end is evaluated, including its random draws, even if the start is null.
          Local from = start.emitIdOrZero(code);
          Local to = end.emitIdOrZero(code);
          Local components = code.call(code.handle(relating), "evaluate", from, to);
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
    DespawnAction despawning = new DespawnAction(world, effects.log);
    Effects.Effect effect =
        effects.add(
            Set.of(Effects.Kind.DESPAWN),
            doomed.sort().stored(),
            (code, operands) -> code.call(code.handle(despawning), "apply", operands.get(0)));
    return effects.noting(
        effect,
        Effects.Kind.DESPAWN,
        "What was to be despawned was null.",
        (code, ifNull) ->
            single ? doomed.emit(code, ifNull).stored() : List.of(doomed.emitPlain(code, ifNull)));
  }

  private Step emit(Node body, Scope scope) {
    requireMapping(body, "{event: died, data: {at: position}}");
    body.allowing("emit", List.of("event", "data", "to"));
    String event = body.get("event").text();
    if (!EVENT.matcher(event).matches()) {
      throw body.get("event").expected("a name of up to 128 ASCII letters, digits and _ . : -");
    }
    Map<String, Term> terms = new LinkedHashMap<>();
    body.get("data")
        .members()
        .forEach((name, value) -> terms.put(name, scope.any(Expression.parse(value))));
    Recipients to = new Recipients(body.get("to"), scope);
    return effects.prepared(
        Effects.Kind.EMIT,
        () -> {
          unit.work().keep(1L + terms.size());
          Map<String, @Nullable Object> data = new LinkedHashMap<>();
          terms.forEach((name, term) -> data.put(name, term.value()));
          List<Entity> players = to.find();
          long id = unit.program().self();
          Entity self = id == 0 ? null : new Entity(id);
          return () ->
              effects.log.sent(
                  to.all
                      ? world.emitToAll(event, self, data)
                      : world.emitTo(players, event, self, data));
        });
  }
}
