package dev.orrery.spec.internal.expression.functions;

import dev.orrery.ecs.Entity;
import dev.orrery.spec.internal.expression.codegen.Code;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.codegen.Local;
import dev.orrery.spec.internal.expression.codegen.Val;
import dev.orrery.spec.internal.expression.runtime.CellsInReach;
import dev.orrery.spec.internal.expression.runtime.CheapestPath;
import dev.orrery.spec.internal.expression.runtime.Lattice;
import dev.orrery.spec.internal.expression.runtime.Maths;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.typing.Call;
import dev.orrery.spec.internal.expression.typing.Context;
import dev.orrery.spec.internal.expression.typing.FunctionTable;
import dev.orrery.spec.internal.expression.typing.Lambda;
import dev.orrery.spec.internal.expression.typing.LayerCell;
import java.util.List;
import java.util.function.Function;
import org.objectweb.asm.Label;

/**
 * The built-in pathfinding functions: {@code path} over cells, and {@code route} along the
 * relations of a graph.
 */
public final class PathFunctions {
  /**
   * A shortest-path search over touching cells. Orthogonal steps are tried before diagonal ones, so
   * that a straight path wins a tie.
   */
  public static final class OverCells extends CheapestPath {
    private final Lattice lattice;
    private final CellsInReach surroundings;
    private final int[] cells = new int[8];

    OverCells(Context context) {
      super(context.work());
      lattice = context.lattice;
      surroundings = new CellsInReach(lattice, context.work());
    }

    @Override
    protected int listSteps(long node) {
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

    public int cell(int listed) {
      return cells[listed];
    }

    @Override
    protected long endOf(int listed) {
      return cells[listed];
    }

    @Override
    public Object element(long node) {
      return lattice.point((int) node);
    }

    @Override
    protected boolean costsByNode() {
      return true;
    }
  }

  /** A shortest-path search that follows each relation from its start to its end. */
  public static final class AlongRelations extends CheapestPath {
    private final RelationHits outgoing;

    AlongRelations(Context context, String graph) {
      super(context.work());
      outgoing = new RelationHits(context, graph, "start");
    }

    @Override
    protected int listSteps(long node) {
      outgoing.of(node);
      return outgoing.size();
    }

    public long relation(int listed) {
      return outgoing.get(listed).id();
    }

    @Override
    protected long endOf(int listed) {
      return outgoing.otherEnd(listed);
    }

    @Override
    public Object element(long node) {
      return new Entity(node);
    }

    @Override
    protected boolean costsByNode() {
      return false;
    }
  }

  private PathFunctions() {}

  static void register(FunctionTable table) {
    table.function("path(from, to, c, cost)", PathFunctions::path);
    table.function("route(graph, from, to, r, cost)", PathFunctions::route);
  }

  private static Expr path(Call call) {
    Lattice lattice = CellFunctions.lattice(call);
    List<Expr> ends = List.of(call.of(0, Sort.VEC2), call.of(1, Sort.VEC2));
    Lambda cost = new Lambda(call, 2, Sort.VEC2, (scope, syntax) -> scope.fit(syntax, Sort.FLOAT));
    return call.conversions()
        .unboxing(
            Sort.VEC2.list(),
            (code, ifNull) -> {
              List<Local> nodes =
                  Expr.emitAll(ends, code, ifNull).stream()
                      .map(
                          end ->
                              code.call(
                                  Integer.class,
                                  "toUnsignedLong",
                                  LayerCell.number(code, lattice, end, ifNull)))
                      .toList();
              Local way = code.handle(new OverCells(call.unit().context));
              return search(
                  code,
                  way,
                  nodes,
                  cost,
                  step -> LayerCell.point(code, lattice, code.call(way, "cell", step)));
            });
  }

  private static Expr route(Call call) {
    String graph = EntityFunctions.localGraph(call);
    List<Expr> ends = List.of(call.of(1, Sort.ENTITY), call.of(2, Sort.ENTITY));
    Lambda cost =
        new Lambda(call, 3, Sort.ENTITY, (scope, syntax) -> scope.fit(syntax, Sort.FLOAT));
    return call.conversions()
        .unboxing(
            Sort.ENTITY.list(),
            (code, ifNull) -> {
              List<Local> nodes = Expr.emitAll(ends, code, ifNull).stream().map(Val::slot).toList();
              Local way = code.handle(new AlongRelations(call.unit().context, graph));
              return search(
                  code,
                  way,
                  nodes,
                  cost,
                  step -> call.conversions().entity(code, code.call(way, "relation", step)));
            });
  }

  private static Local search(
      Code code, Local handle, List<Local> ends, Lambda cost, Function<Local, Val> element) {
    Local way = code.cast(handle, CheapestPath.class);
    Label next = new Label();
    Label done = new Label();
    code.call(way, "begin", ends.get(0), ends.get(1));
    code.place(next);
    Local step = code.call(way, "next");
    code.jumpIf(code.call(Maths.class, "less", step, code.number(0)), done);
    code.call(way, "offer", step, cost.apply(code, element.apply(step), next).slot());
    code.jump(next);
    code.place(done);
    return code.call(way, "result");
  }
}
