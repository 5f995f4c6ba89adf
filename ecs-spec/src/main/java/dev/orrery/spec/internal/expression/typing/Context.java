package dev.orrery.spec.internal.expression.typing;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Geometry;
import dev.orrery.ecs.Space;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.Vec3;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.Draws;
import dev.orrery.ecs.internal.access.IndexMemory;
import dev.orrery.graph.Graph;
import dev.orrery.hierarchy.Hierarchy;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.runtime.AdjacentCells;
import dev.orrery.spec.internal.expression.runtime.BoxedValues;
import dev.orrery.spec.internal.expression.runtime.Lattice;
import dev.orrery.spec.internal.expression.runtime.Occasions;
import dev.orrery.spec.internal.expression.runtime.Warnings;
import dev.orrery.spec.internal.expression.runtime.WorkBudget;
import dev.orrery.spec.internal.expression.syntax.ExpressionLimits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The environment that all expressions of one world share: the world and its space, the functions,
 * the limits and the work budget. It also has runtime helpers that compiled code calls by name.
 */
public final class Context {

  private static final int TRIES_BEFORE_SCAN = 32;

  /** The cells of the world's space. */
  public final Lattice lattice;

  final FunctionTable builtIns;
  public final Space space;
  private final World world;
  private final Hierarchy hierarchy;
  private final Geometry geometry;
  private final long[] sizes;
  private final WorkBudget work = new WorkBudget();
  private final Occasions occasions;
  private final ExpressionLimits bounds = new ExpressionLimits();
  private final Warnings warnings = new Warnings();
  private final UserFunctions functions;
  private long catalogVersion;

  /** The due time of the timed call that is running; NaN if none is. */
  private double due = Double.NaN;

  /**
   * Creates the context of a world whose entities have their position at this path, in a space with
   * this geometry.
   */
  public Context(World world, FunctionTable builtIns, String positionPath, Geometry geometry) {
    this(world, builtIns, positionPath, new Lattice(geometry, 8), 0);
  }

  /**
   * Creates a context with any lattice of cells, for a world that may define up to {@code
   * maxFunctions} functions.
   */
  public Context(
      World world, FunctionTable builtIns, String positionPath, Lattice lattice, int maxFunctions) {
    this.builtIns = builtIns;
    this.lattice = lattice;
    this.functions = new UserFunctions(this, world, maxFunctions);
    this.world = world;
    this.hierarchy = Hierarchy.of(world);
    this.geometry = lattice.geometry;
    this.occasions = new Occasions(world, work);
    this.sizes = geometry.getSize().stream().mapToLong(Double::longValue).toArray();
    this.space = world.space(positionPath, geometry);
  }

  private Context(Context main) {
    this.world = main.world;
    this.builtIns = main.builtIns;
    this.lattice = main.lattice;
    this.functions = main.functions;
    this.hierarchy = main.hierarchy;
    this.geometry = main.geometry;
    this.occasions = main.occasions;
    this.sizes = main.sizes;
    this.space = main.space;
  }

  /** Returns a copy with its own work budget, for compiling code that runs on another thread. */
  public Context forHelper() {
    return new Context(this);
  }

  /** The functions that the world defines. */
  public UserFunctions functions() {
    return functions;
  }

  /** Returns the collector of compiler warnings. */
  public Warnings warnings() {
    return warnings;
  }

  /** Sets the due time of the timed call that is starting, or NaN once it has ended. */
  public void setDue(double time) {
    due = time;
  }

  /** Returns the due time of the running timed call, or otherwise the world's time. */
  public double due() {
    return Double.isNaN(due) ? world.getTime() : due;
  }

  /** The limits on the size of expressions. */
  public ExpressionLimits bounds() {
    return bounds;
  }

  /** The world. */
  public World world() {
    return world;
  }

  /** Returns the memory used by the spatial indexes that searches have built. */
  public IndexMemory indexes() {
    return space.indexMemory();
  }

  /** The budget of whatever is running. */
  public WorkBudget work() {
    return work;
  }

  /** A number that grows whenever compiled code may have gone stale. */
  public long version() {
    return world.access().componentsVersion() + world.access().resourcesVersion() + catalogVersion;
  }

  /**
   * Marks all compiled code as stale because a definition has changed. Undoing the current write
   * marks it as stale again.
   */
  public void invalidate() {
    catalogVersion++;
    world.onUndo(() -> catalogVersion++);
  }

  /** Which tick, write or read is under way. */
  public Occasions occasions() {
    return occasions;
  }

  /** Returns the components that are visible outside Java, and so to expressions. */
  public Map<String, Type> components() {
    Map<String, Type> shown = new LinkedHashMap<>(world.getComponents().getTypes());
    shown.entrySet().removeIf(entry -> !Json.shows(entry.getKey(), entry.getValue()));
    return shown;
  }

  /**
   * Returns the declared spelling of the component that a node names, or throws if there is no such
   * component.
   */
  public String component(Node name) {
    if (!Json.shows(name.text(), world.getComponents().typeOf(name.text()))) {
      throw name.refuse(
          unknownComponent(name.text(), WorldException.Kind.INVALID).getMessage()
              + " A new one is declared under components.");
    }
    return world.access().accessor(name.text()).getName();
  }

  /** Returns the exception for an unknown component, which suggests the closest name. */
  public WorldException unknownComponent(String name, WorldException.Kind kind) {
    return WorldException.unknown(kind, "component", name, components().keySet());
  }

  public Geometry geometry() {
    return geometry;
  }

  public long idOf(Object key) {
    return BoxedValues.id(world.find((String) key));
  }

  public Object children(long id) {
    return counted(hierarchy.children(new Entity(id)));
  }

  public Object descendants(long id) {
    return counted(hierarchy.descendants(new Entity(id)));
  }

  public long depth(long id) {
    return hierarchy.depth(new Entity(id));
  }

  // These two serve a graph whose relations are in a second world.

  public Object outgoing(Graph graph, long id) {
    return counted(graph.outgoing(new Entity(id)));
  }

  public Object incoming(Graph graph, long id) {
    return counted(graph.incoming(new Entity(id)));
  }

  private List<Entity> counted(List<Entity> found) {
    work.visit(found.size());
    return found;
  }

  /**
   * Returns the cells around a cell, without duplicates even on a wrapping grid so small that
   * opposite neighbours coincide.
   */
  public Object adjacent(double x, double y, double z, boolean solid) {
    return isInland(x, y) && !solid ? new AdjacentCells(x, y) : listAdjacent(x, y, z, solid);
  }

  public boolean isInland(double x, double y) {
    return x >= 1 && y >= 1 && x < sizes[0] - 1 && y < sizes[1] - 1;
  }

  private Object listAdjacent(double x, double y, double z, boolean solid) {
    List<Object> cells = new ArrayList<>(solid ? 26 : 8);
    double[] xs = around(0, x);
    double[] ys = around(1, y);
    double[] zs = solid ? around(2, z) : new double[] {0};
    for (double cellZ : zs) {
      for (double cellY : ys) {
        for (double cellX : xs) {
          if (cellX != own(0, x) || cellY != own(1, y) || (solid && cellZ != own(2, z))) {
            cells.add(solid ? new Vec3(cellX, cellY, cellZ) : new Vec2(cellX, cellY));
          }
        }
      }
    }
    return cells;
  }

  private double own(int axis, double at) {
    return geometry.isWrapping() ? geometry.confine(axis, at) : Math.floor(at);
  }

  private double[] around(int axis, double at) {
    double size = size(axis);
    double[] cells = new double[3];
    int count = 0;
    for (int step = -1; step <= 1 && !(geometry.isWrapping() && count == size); step++) {
      double cell = own(axis, Math.floor(at) + step);
      if (cell >= 0 && cell < size) {
        cells[count++] = cell;
      }
    }
    return count == 3 ? cells : Arrays.copyOf(cells, count);
  }

  private long size(int axis) {
    return axis < sizes.length ? sizes[axis] : 1;
  }

  /**
   * Returns a uniformly random empty cell, or null if there is none. It tries random cells first,
   * and then scans the whole grid.
   */
  public @Nullable Object emptyCell(Space taken, Draws draws, boolean solid) {
    for (int i = 0; i < TRIES_BEFORE_SCAN; i++) {
      long x = draws.randomInt(0, size(0) - 1);
      long y = draws.randomInt(0, size(1) - 1);
      long z = solid ? draws.randomInt(0, size(2) - 1) : 0;
      if (isEmpty(taken, x, y, z)) {
        return cell(x, y, z, solid);
      }
    }
    Object chosen = null;
    long empty = 0;
    for (long z = 0; z < size(2); z++) {
      for (long y = 0; y < size(1); y++) {
        for (long x = 0; x < size(0); x++) {
          if (isEmpty(taken, x, y, z) && draws.randomInt(0, empty++) == 0) {
            chosen = cell(x, y, z, solid);
          }
        }
      }
    }
    return chosen;
  }

  private boolean isEmpty(Space taken, long x, long y, long z) {
    work.visit(WorkBudget.SEARCH_COST);
    return !taken.anyWithin((double) x, (double) y, (double) z, 0);
  }

  private static Object cell(long x, long y, long z, boolean solid) {
    return solid ? new Vec3((double) x, (double) y, (double) z) : new Vec2((double) x, (double) y);
  }
}
