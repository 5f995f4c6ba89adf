package dev.orrery.spec.internal.expression.runtime;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Change;
import dev.orrery.ecs.Chunk;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import dev.orrery.ecs.internal.Draws;
import dev.orrery.ecs.internal.access.Scalars;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The base class of generated code. Each {@code Unit}, such as a rule, is compiled to one subclass.
 *
 * <p>The public fields act as registers: the caller sets the inputs, the generated code reads them
 * by name, and results are left in other fields, which avoids boxing. An instance must therefore be
 * used by one thread at a time.
 *
 * <p>A <i>turn</i> is one evaluation of the unit for one entity or cell. A caller starts a run with
 * {@link #begin}. For each entity it then calls {@link #turn(long, long)}, followed by {@link
 * #evaluate} or {@link #act}.
 */
public abstract class Program {
  // The inputs of the current turn.
  public long self;
  public long location = -1;
  public long index;
  public int cell;
  public final Draws draws = new Draws();
  public @Nullable Object[] variables = {};
  public @Nullable Change change;

  /**
   * Incremented for each turn. A let compares it with a saved copy to tell whether its cached value
   * is still valid.
   */
  public long turn = 1;

  /**
   * Incremented whenever the world may have changed, which invalidates values that are cached
   * across turns.
   */
  public long era = 1;

  // The last result. A bool (0 or 1), an int or an entity id is in whole; a float or a vector is in
  // x, y and z;
  // anything else is in object.
  public long whole;
  public double x;
  public double y;
  public double z;
  public @Nullable Object object;

  // The counters and matches of an in-place loop.
  public long matched;
  public long skipped;
  public int lastSkipped;
  public long lastSkipper;
  public LongStream.Builder matches = LongStream.builder();

  private long streams;
  private boolean random;
  private WorkBudget work = new WorkBudget();
  private List<ResourceCell> resources = List.of();
  private ResourceCell[] references = {};

  public Program() {}

  public void wire(
      WorkBudget work, List<ResourceCell> resources, int variableCount, boolean random) {
    this.work = work;
    this.resources = resources;
    this.references =
        resources.stream().filter(ResourceCell::holdsEntities).toArray(ResourceCell[]::new);
    this.variables = new Object[variableCount];
    this.random = random;
  }

  /**
   * Evaluates the expression with this index into the result fields. Returns false if its value is
   * null.
   */
  public abstract boolean evaluate(int entry);

  /**
   * Runs the step given to {@code Unit.actWith} for the current turn, and returns whether its
   * condition held.
   */
  public boolean act() {
    throw new IllegalStateException("This unit has no step for a turn.");
  }

  /** Runs the unit's {@code InPlaceLoop}, if it has one, over a chunk and its arrays. */
  public void runInPlace(Chunk chunk, Object[] arrays) {
    throw new IllegalStateException("This unit has no in-place loop.");
  }

  /** Begins a run that draws random numbers from this stream, and reloads the resources. */
  public final void begin(long stream) {
    streams = Draws.family(stream);
    era++;
    refresh();
  }

  /** Records that effects have been applied, so values cached across turns are stale. */
  public final void noteChange() {
    era++;
  }

  /** Reads the resources again, after effects that may have changed them or what they refer to. */
  public final void refresh() {
    for (int i = 0; i < resources.size(); i++) {
      resources.get(i).refresh();
    }
  }

  /** Reads again the resources that refer to entities, some of which may have died. */
  public final void refreshReferences() {
    for (ResourceCell reference : references) {
      reference.refresh();
    }
  }

  /**
   * Begins the turn of the entity with this id and location. The id is 0 for a unit that has no
   * self.
   */
  public final void turn(long id, long at) {
    self = id;
    location = at;
    turn++;
    work.beginTurn();
    if (random) {
      draws.begin(Draws.member(streams, id));
    }
  }

  /** Begins another turn of the same entity, continuing its sequence of random numbers. */
  public final void again(long at) {
    location = at;
    turn++;
    work.beginTurn();
  }

  /** Begins the turn of a cell. */
  public final void turnOfCell(int number) {
    cell = number;
    turn++;
    work.beginTurn();
    if (random) {
      draws.begin(Draws.member(streams, number));
    }
  }

  /** The id of the entity whose turn it is, or 0. */
  public final long self() {
    return self;
  }

  /** Whether this is the id of the entity whose turn it is. */
  public final boolean isSelf(long id) {
    return id == self;
  }

  /** Sets the change from which {@code old} reads its values in this turn. */
  public final void setChange(@Nullable Change change) {
    this.change = change;
  }

  /** Sets the value of the variable {@code index}. */
  public final void setIndex(long index) {
    this.index = index;
  }

  /**
   * Sets a variable declared by {@code Unit.takeArguments} or {@code Unit.takeEntity} to a boxed
   * value.
   */
  public final void setVariable(int slot, @Nullable Object value) {
    variables[slot] = value;
  }

  public final @Nullable Object variable(int slot) {
    return variables[slot];
  }

  /**
   * Returns a component's value from before the observed change, or null if the change is an add.
   */
  public final @Nullable Object old(Object component, Type type) {
    return Scalars.toExpression(
        type, requireNonNull(change).getOld().getOrNull((String) component));
  }

  /**
   * Returns an entity's key, or null. An observer's self may be despawned, and then the key comes
   * from the observed change.
   */
  public final @Nullable Object keyOf(World world, long id, long at) {
    if (at >= 0) {
      return world.keyOf(new Entity(id));
    }
    return change != null && id == self ? change.getOld().getKey() : null;
  }

  public final void noteMatch(long id) {
    matches.add(id);
  }

  public final void countMatch() {
    matched++;
  }

  /**
   * Counts a skipped effect. The skip of the highest entity id is remembered as the last, so that
   * the report does not depend on the order of rows.
   */
  public final void countSkip(int effect, long id) {
    skipped++;
    if (id >= lastSkipper) {
      lastSkipper = id;
      lastSkipped = effect;
    }
  }

  public final void setFlag(boolean flag) {
    whole = flag ? 1 : 0;
  }
}
