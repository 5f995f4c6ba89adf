package dev.orrery.spec.internal.expression;

import dev.orrery.ecs.Group;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.access.Accessor;
import dev.orrery.graph.Graph;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The functions that find entities: by key, by components, by place, and through links. */
final class Entities {
  /** A search whose filter is still open, so that {@code with} and {@code without} can join it. */
  static final class Search extends Expr {
    final Group group;
    private final Function<Group, Search> narrowed;

    /** Whether it gives the whole group, which knows its size without listing it. */
    final boolean whole;

    /** Whether all that it gives are active, as those in a space are. */
    final boolean active;

    private Search(
        Group group,
        boolean whole,
        boolean active,
        Function<Group, Search> narrowed,
        Emitter emitter) {
      super(Sort.ENTITY.list(), true, emitter);
      this.group = group;
      this.active = active;
      this.whole = whole;
      this.narrowed = narrowed;
    }

    Search narrow(UnaryOperator<Group> filter) {
      return narrowed.apply(filter.apply(group));
    }
  }

  private Entities() {}

  static void register(Functions table) {
    table.function("entity(keyOrId)", Entities::entity);
    table.function("entities([component], ...)", Entities::entities);
    table.function("near([point], radius)", Entities::near);
    table.function(
        "neighbours(graph)",
        call -> neighbours(call, call.unit().reads.self(call.syntax(), "neighbours(graph)")));
    table.method(Sort.Kind.ENTITY, "neighbours(graph)", Entities::neighbours);
    for (String usage :
        List.of("children()", "descendants()", "depth()", "outgoing(graph)", "incoming(graph)")) {
      table.function(usage, call -> link(call, call.unit().reads.self(call.syntax(), usage)));
      table.method(Sort.Kind.ENTITY, usage, Entities::link);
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
          Slot given = name.emit(code, ifNull).slot();
          Slot id =
              name.sort.is(Sort.Kind.INT)
                  ? given
                  : code.call(code.handle(call.unit().context), "idOf", given);
          return call.conversions().living(code, id, ifNull);
        });
  }

  private static Search entities(Call call) {
    call.unit().uses.scans++;
    return members(call, everyone(call).with(names(call)), !reveals(call));
  }

  /** Whether the arguments name a hidden component, which in a filter asks for its holders. */
  static boolean reveals(Call call) {
    return Stream.of(names(call)).anyMatch(Set.of("disabled", "inactive")::contains);
  }

  private static Search members(Call call, Group group, boolean active) {
    return new Search(
        group,
        true,
        active,
        narrower -> members(call, narrower, active),
        (code, ifNull) ->
            Val.of(
                Sort.ENTITY.list(),
                code.call(code.handle(new Members(call.unit().context, group)), "now")));
  }

  private static Expr near(Call call) {
    Unit unit = call.unit();
    // It leaves self out.
    unit.uses.dependOn(Uses.TURN);
    Group everyone = everyone(call);
    Expr centre =
        call.arity() == 1
            ? unit.reads.position(unit.reads.self(call.syntax(), "near(radius)"), call.syntax())
            : call.of(0, unit.reads.position(Expr.nullOf(Sort.ENTITY), call.syntax()).sort);
    List<Expr> operands = List.of(centre, call.of(call.arity() - 1, Sort.FLOAT));
    return near(unit, operands, everyone);
  }

  private static Search near(Unit unit, List<Expr> operands, Group group) {
    return new Search(
        group,
        false,
        true,
        narrower -> near(unit, operands, narrower),
        (code, ifNull) -> {
          List<Val> values = Expr.emitAll(operands, code, ifNull);
          Slot[] at = Geometrics.xyz(code, values.get(0));
          Slot except = unit.self == null ? code.number(-1L) : unit.self.emit(code, ifNull).part(1);
          Slot near = code.handle(new Near(unit.context, group));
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
              code.call(code.handle(new Links(context, graph.getName(), field)), "of", id));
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
                code.handle(new Links(context, graph, "start")),
                "neighbours",
                code.handle(new Links(context, graph, "end")),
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
      Sort sort, boolean isFound, Expr entity, BiFunction<Code, Slot, Slot> fromId) {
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
      throw new Mistake(
          call.argument(0), "Expected the name of a graph in quotes, such as 'hits'.");
    }
    if (call.unit().typing != null) {
      call.unit().context.warnings().graphRead(name, call.unit().typing.node());
    }
    try {
      return Graph.of(call.unit().context.world(), name);
    } catch (WorldException e) {
      throw new Mistake(literal, e.getMessage());
    }
  }
}
