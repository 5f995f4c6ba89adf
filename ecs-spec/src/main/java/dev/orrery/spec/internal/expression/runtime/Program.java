package dev.orrery.spec.internal.expression.runtime;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Change;
import dev.orrery.ecs.Chunk;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import dev.orrery.ecs.internal.Draws;
import dev.orrery.ecs.internal.access.Scalars;
import dev.orrery.spec.internal.expression.typing.InPlaceLoop;
import dev.orrery.spec.internal.expression.typing.Unit;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The compiled expressions of one {@link Unit}, and the registers through which they get their
 * input and give their results. A generated subclass holds the code, and uses these fields by name.
 */
public abstract class Program {
  // What the expressions run on.
  public long self;
  public long location = -1;
  public long index;
  public int cell;
  public final Draws draws = new Draws();
  public @Nullable Object[] variables = {};
  public @Nullable Change change;

  /** Grows with each turn. A let knows by it whether it has been worked out in this one. */
  public long turn = 1;

  /** Grows whenever the world may have changed. */
  public long era = 1;

  // The last result: a bool as 0 or 1, an int, or an id; a float or a vector; anything else.
  public long whole;
  public double x;
  public double y;
  public double z;
  public @Nullable Object object;

  // What an in-place loop counts.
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

  /** Works out one expression into the registers; false if it is null. */
  public abstract boolean evaluate(int entry);

  /** Takes the step of {@link Unit#actWith}, and tells whether it got past its condition. */
  public boolean act() {
    throw new IllegalStateException("This unit has no step for a turn.");
  }

  /** Runs the unit's {@link InPlaceLoop}, if it has one, over a chunk and its arrays. */
  public void runInPlace(Chunk chunk, Object[] arrays) {
    throw new IllegalStateException("This unit has no in-place loop.");
  }

  /** Begins a run, which draws from this stream and reads the resources as they are now. */
  public final void begin(long stream) {
    streams = Draws.family(stream);
    era++;
    refresh();
  }

  /** Effects have been applied. */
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

  /** Begins the turn of an entity, or with the id 0 one without a self. */
  public final void turn(long id, long at) {
    self = id;
    location = at;
    turn++;
    work.beginTurn();
    if (random) {
      draws.begin(Draws.member(streams, id));
    }
  }

  /** Begins another turn of the same entity, whose draws go on. */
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

  /** Gives {@code old} its values for this turn. */
  public final void setChange(@Nullable Change change) {
    this.change = change;
  }

  /** Gives {@code index} its value. */
  public final void setIndex(long index) {
    this.index = index;
  }

  /** Gives a variable of {@link Unit#takeArguments} a value in plain form. */
  public final void setVariable(int slot, @Nullable Object value) {
    variables[slot] = value;
  }

  public final @Nullable Object variable(int slot) {
    return variables[slot];
  }

  /** Null on an add. */
  public final @Nullable Object old(Object component, Type type) {
    return Scalars.toExpression(
        type, requireNonNull(change).getOld().getOrNull((String) component));
  }

  /** The entity whose turn it is may be dead, and then only its last change knows its key. */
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

  /** The last skip is that of the highest id, in whichever order the rows come. */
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
