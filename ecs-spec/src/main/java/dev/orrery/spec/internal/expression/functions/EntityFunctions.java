package dev.orrery.spec.internal.expression.functions;

import dev.orrery.ecs.Group;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.access.Accessor;
import dev.orrery.graph.Graph;
import dev.orrery.spec.internal.expression.codegen.Code;
import dev.orrery.spec.internal.expression.codegen.Conversions;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.codegen.Local;
import dev.orrery.spec.internal.expression.codegen.SearchExpr;
import dev.orrery.spec.internal.expression.codegen.Val;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.syntax.ExpressionException;
import dev.orrery.spec.internal.expression.syntax.Syntax;
import dev.orrery.spec.internal.expression.typing.Call;
import dev.orrery.spec.internal.expression.typing.Context;
import dev.orrery.spec.internal.expression.typing.FunctionTable;
import dev.orrery.spec.internal.expression.typing.Scope;
import dev.orrery.spec.internal.expression.typing.Unit;
import dev.orrery.spec.internal.expression.typing.Uses;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * The built-in functions that find entities: by key, by components, by position, and through the
 * hierarchy or a graph.
 */
final class EntityFunctions {

  private EntityFunctions() {}

  static void register(FunctionTable table) {
    table.function("entity(keyOrId)", EntityFunctions::entity);
    table.function("entities([component], ...)", EntityFunctions::entities);
    table.function("near([point], radius)", EntityFunctions::near);
    table.function(
        "neighbours(graph)",
        call -> neighbours(call, call.unit().reads.self(call.syntax(), "neighbours(graph)")));
    table.method(Sort.Kind.ENTITY, "neighbours(graph)", EntityFunctions::neighbours);
    for (String usage :
        List.of("children()", "descendants()", "depth()", "outgoing(graph)", "incoming(graph)")) {
      table.function(usage, call -> link(call, call.unit().reads.self(call.syntax(), usage)));
      table.method(Sort.Kind.ENTITY, usage, EntityFunctions::link);
    }
  }

  static String[] names(Call call) {
    return call.components().stream().map(Accessor::getName).toArray(String[]::new);
  }

  private static Group everyone(Call call) {
    call.unit().uses.reachBeyond(call.name());
    return call.unit().context.world().group();
  }

  private static Expr entity(Call call) {
    call.unit().uses.reachBeyond(call.name());
    Expr name = call.any(0);
    Scope.check(
        call.argument(0),
        name,
        "a key or an id",
        sort -> sort.is(Sort.Kind.STRING) || sort.is(Sort.Kind.INT));
    return new Expr(
        Sort.ENTITY,
        (code, ifNull) -> {
          Local given = name.emit(code, ifNull).slot();
          Local id =
              name.sort.is(Sort.Kind.INT)
                  ? given
                  : code.call(code.handle(call.unit().context), "idOf", given);
          return call.conversions().living(code, id, ifNull);
        });
  }

  private static SearchExpr entities(Call call) {
    call.unit().uses.scans++;
    return members(call, everyone(call).with(names(call)), !reveals(call));
  }

  /**
   * Whether the arguments name {@code disabled} or {@code inactive}. Entities with those components
   * are normally hidden, but a filter that names the component includes them.
   */
  static boolean reveals(Call call) {
    return Stream.of(names(call)).anyMatch(Set.of("disabled", "inactive")::contains);
  }

  private static SearchExpr members(Call call, Group group, boolean active) {
    return new SearchExpr(
        group,
        true,
        active,
        narrower -> members(call, narrower, active),
        (code, ifNull) ->
            Val.of(
                Sort.ENTITY.list(),
                code.call(code.handle(new GroupHits(call.unit().context, group)), "now")));
  }

  private static Expr near(Call call) {
    Unit unit = call.unit();
    // The result excludes self, so it differs from turn to turn.
    unit.uses.dependOn(Uses.TURN);
    Group everyone = everyone(call);
    Expr centre =
        call.arity() == 1
            ? unit.reads.position(unit.reads.self(call.syntax(), "near(radius)"), call.syntax())
            : call.of(0, unit.reads.position(Expr.nullOf(Sort.ENTITY), call.syntax()).sort);
    List<Expr> operands = List.of(centre, call.of(call.arity() - 1, Sort.FLOAT));
    return near(unit, operands, everyone);
  }

  private static SearchExpr near(Unit unit, List<Expr> operands, Group group) {
    return new SearchExpr(
        group,
        false,
        true,
        narrower -> near(unit, operands, narrower),
        (code, ifNull) -> {
          List<Val> values = Expr.emitAll(operands, code, ifNull);
          Local[] at = VectorFunctions.xyz(code, values.get(0));
          Local except =
              unit.self == null ? code.number(-1L) : unit.self.emit(code, ifNull).part(1);
          Local near = code.handle(new NearHits(unit.context, group));
          return Val.of(
              Sort.ENTITY.list(),
              code.call(near, "around", at[0], at[1], at[2], values.get(1).slot(), except));
        });
  }

  private static Expr link(Call call, Expr entity) {
    Context context = call.unit().context;
    call.unit().uses.reachBeyond(call.name());
    Sort sort = call.name().equals("depth") ? Sort.INT : Sort.ENTITY.list();
    Graph graph = call.arity() == 0 ? null : graph(call);
    if (graph != null && graph.getRelationWorld() == context.world()) {
      String field = call.name().equals("outgoing") ? "start" : "end";
      return ofLiving(
          sort,
          true,
          entity,
          (code, id) ->
              code.call(code.handle(new RelationHits(context, graph.getName(), field)), "of", id));
    }
    call.unit().uses.bindToThread();
    return ofLiving(
        sort,
        false,
        entity,
        (code, id) ->
            graph == null
                ? code.call(code.handle(context), call.name(), id)
                : code.call(code.handle(context), call.name(), code.handle(graph), id));
  }

  private static Expr neighbours(Call call, Expr entity) {
    Context context = call.unit().context;
    String graph = localGraph(call);
    return ofLiving(
        Sort.ENTITY.list(),
        false,
        entity,
        (code, id) ->
            code.call(
                code.handle(new RelationHits(context, graph, "start")),
                "neighbours",
                code.handle(new RelationHits(context, graph, "end")),
                id));
  }

  /** The name of the graph that is the first argument, whose relations must be in this world. */
  static String localGraph(Call call) {
    Graph graph = graph(call);
    if (graph.getRelationWorld() != call.unit().context.world()) {
      throw call.wrong(
          "The relations of this graph are in a second world, which expressions cannot read. Keep them in the first.");
    }
    call.unit().uses.reachBeyond(call.name());
    return graph.getName();
  }

  private static Expr ofLiving(
      Sort sort, boolean isFound, Expr entity, BiFunction<Code, Local, Local> fromId) {
    return new Expr(
        sort,
        isFound,
        (code, ifNull) -> {
          Val value = entity.emit(code, ifNull);
          Conversions.requireAlive(code, value, ifNull);
          return Val.of(sort, fromId.apply(code, value.slot()));
        });
  }

  private static Graph graph(Call call) {
    if (!(call.argument(0) instanceof Syntax.Literal literal
        && literal.value() instanceof String name)) {
      throw new ExpressionException(
          call.argument(0), "Expected the name of a graph in quotes, such as 'hits'.");
    }
    if (call.unit().typing != null) {
      call.unit().context.warnings().graphRead(name, call.unit().typing.node());
    }
    try {
      return Graph.of(call.unit().context.world(), name);
    } catch (WorldException e) {
      throw new ExpressionException(literal, e.getMessage());
    }
  }
}
