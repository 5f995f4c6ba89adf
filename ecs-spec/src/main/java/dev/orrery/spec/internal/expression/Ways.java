package dev.orrery.spec.internal.expression;

import dev.orrery.ecs.Entity;
import java.util.List;
import java.util.function.Function;
import org.objectweb.asm.Label;

/** The functions that find a way: over cells, and along the relations of a graph. */
final class Ways {
  /**
   * A way over cells that touch. Steps by a side come before those by a corner, so that a straight
   * way wins a tie.
   */
  static final class OverCells extends CheapestWay {
    private final Lattice lattice;
    private final Surroundings surroundings;
    private final int[] cells = new int[8];

    OverCells(Context context) {
      super(context.work());
      lattice = context.lattice;
      surroundings = new Surroundings(lattice, context.work());
    }

    @Override
    int listSteps(long node) {
      int count = surroundings.find((int) node, lattice.touchingRadius());
      for (int i = 0, sides = 0, corners = count; i < count; i++) {
        int cell = surroundings.cells()[i];
        cells[
                cell % lattice.width == node % lattice.width
                        || cell / lattice.width == node / lattice.width
                    ? sides++
                    : --corners] =
            cell;
      }
      return count;
    }

    int cell(int listed) {
      return cells[listed];
    }

    @Override
    long endOf(int listed) {
      return cells[listed];
    }

    @Override
    Object element(long node) {
      return lattice.point((int) node);
    }

    @Override
    boolean costsByNode() {
      return true;
    }
  }

  /** A way along relations, each from its start to its end. */
  static final class AlongRelations extends CheapestWay {
    private final Links outgoing;

    AlongRelations(Context context, String graph) {
      super(context.work());
      outgoing = new Links(context, graph, "start");
    }

    @Override
    int listSteps(long node) {
      outgoing.of(node);
      return outgoing.size();
    }

    long relation(int listed) {
      return outgoing.get(listed).id();
    }

    @Override
    long endOf(int listed) {
      return outgoing.otherEnd(listed);
    }

    @Override
    Object element(long node) {
      return new Entity(node);
    }

    @Override
    boolean costsByNode() {
      return false;
    }
  }

  private Ways() {}

  static void register(Functions table) {
    table.function("path(from, to, c, cost)", Ways::path);
    table.function("route(graph, from, to, r, cost)", Ways::route);
  }

  private static Expr path(Call call) {
    Lattice lattice = Cells.lattice(call);
    List<Expr> ends = List.of(call.of(0, Sort.VEC2), call.of(1, Sort.VEC2));
    Lambda cost = new Lambda(call, 2, Sort.VEC2, (scope, syntax) -> scope.fit(syntax, Sort.FLOAT));
    return call.conversions()
        .unboxing(
            Sort.VEC2.list(),
            (code, ifNull) -> {
              List<Slot> nodes =
                  Expr.emitAll(ends, code, ifNull).stream()
                      .map(
                          end ->
                              code.call(
                                  Integer.class,
                                  "toUnsignedLong",
                                  Cells.number(code, lattice, end, ifNull)))
                      .toList();
              Slot way = code.handle(new OverCells(call.unit().context));
              return search(
                  code,
                  way,
                  nodes,
                  cost,
                  step -> Cells.point(code, lattice, code.call(way, "cell", step)));
            });
  }

  private static Expr route(Call call) {
    String graph = Entities.localGraph(call);
    List<Expr> ends = List.of(call.of(1, Sort.ENTITY), call.of(2, Sort.ENTITY));
    Lambda cost =
        new Lambda(call, 3, Sort.ENTITY, (scope, syntax) -> scope.fit(syntax, Sort.FLOAT));
    return call.conversions()
        .unboxing(
            Sort.ENTITY.list(),
            (code, ifNull) -> {
              List<Slot> nodes = Expr.emitAll(ends, code, ifNull).stream().map(Val::slot).toList();
              Slot way = code.handle(new AlongRelations(call.unit().context, graph));
              return search(
                  code,
                  way,
                  nodes,
                  cost,
                  step -> call.conversions().entity(code, code.call(way, "relation", step)));
            });
  }

  private static Slot search(
      Code code, Slot handle, List<Slot> ends, Lambda cost, Function<Slot, Val> element) {
    Slot way = code.cast(handle, CheapestWay.class);
    Label next = new Label();
    Label done = new Label();
    code.call(way, "begin", ends.get(0), ends.get(1));
    code.place(next);
    Slot step = code.call(way, "next");
    code.jumpIf(code.call(Maths.class, "less", step, code.number(0)), done);
    code.call(way, "offer", step, cost.apply(code, element.apply(step), next).slot());
    code.jump(next);
    code.place(done);
    return code.call(way, "result");
  }
}
