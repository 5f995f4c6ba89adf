package dev.orrery.spec.internal.rules;

import static java.lang.Double.doubleToRawLongBits;
import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Blueprint;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import dev.orrery.ecs.internal.access.Accessor;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.Program;
import dev.orrery.spec.internal.expression.Scope;
import dev.orrery.spec.internal.expression.Step;
import dev.orrery.spec.internal.expression.Term;
import dev.orrery.spec.internal.expression.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A {@code spawn} that is nothing but a {@code set}, as births are. While its values are numbers
 * and true tags, all that it spawns have one shape. So the first serves as the blueprint of the
 * rest, whose numbers are then written in place.
 */
final class SpawnAction extends Effects.Applier {
  private final World world;
  private final Unit unit;
  private final Effects effects;
  private final Overlay overlay;
  private final Path[] paths;
  private boolean hasShape;
  private @Nullable Blueprint shape;
  private @Nullable Object @Nullable [] firstValues;

  /** The location of the last that was spawned; -1 if the world refused it. */
  private long newborn;

  /** One path of the set, with its value in the current turn. */
  private final class Path extends Effects.Applier implements Step.Receiver {
    final int index;
    final Term term;
    final Accessor accessor;
    final @Nullable NumberPlace place;
    final boolean isTag;
    boolean inBits;
    long a;
    long b;
    long c;
    @Nullable Object boxed;

    Path(int index) {
      super(Effects.Kind.SPAWN);
      Assignment assignment = overlay.assignments.get(index);
      this.index = index;
      this.term = assignment.value();
      this.accessor = requireNonNull(assignment.target().accessor());
      this.place = NumberPlace.of(assignment.target());
      this.isTag = accessor.getType().getKind() == Type.Kind.TAG;
    }

    @Override
    @Nullable String apply(long none, long x, long y, long z) {
      requireNonNull(place).write(newborn, false, x, y, z);
      return null;
    }

    @Override
    public void take(boolean present) {
      Program program = unit.program();
      inBits = present && (place != null || (isTag && program.whole() != 0));
      // A record that checks its values may have been bound since this was compiled.
      hasShape &= inBits && !accessor.isChecked();
      if (!inBits) {
        boxed = present ? term.last() : overlay.missing(index, effects::skip);
      } else if (place != null) {
        a = place.isWhole() ? program.whole() : doubleToRawLongBits(program.x());
        b = doubleToRawLongBits(program.y());
        c = doubleToRawLongBits(program.z());
      }
    }

    @Nullable Object value() {
      Object value = !inBits ? boxed : place == null ? true : place.box(a, b, c);
      boxed = null;
      return value;
    }
  }

  SpawnAction(World world, Effects effects, Node spec, Scope scope) {
    super(Effects.Kind.SPAWN);
    this.world = world;
    this.unit = scope.unit();
    this.effects = effects;
    this.overlay = new Overlay(spec.get("set"), scope.indexed());
    this.paths =
        IntStream.range(0, overlay.assignments.size()).mapToObj(Path::new).toArray(Path[]::new);
  }

  static boolean fits(Node spec) {
    return spec.map().keySet().equals(Set.of("set"));
  }

  Step step() {
    List<Step> steps = new ArrayList<>(List.of(Step.calling(this::begin)));
    effects.register(this);
    for (Path path : paths) {
      effects.register(path);
      steps.add(Step.giving(null, path.term, path));
    }
    steps.add(Step.calling(this::end));
    return Step.all(unit, steps);
  }

  private void begin() {
    unit.program().setIndex(0);
    hasShape = true;
  }

  private void end() {
    if (!hasShape) {
      @Nullable Object[] values = fill(overlay.begin());
      effects.addAction(Effects.Kind.SPAWN, () -> world.atomically(blueprint(values)::spawn));
      return;
    }
    if (firstValues == null) {
      firstValues = fill(new Object[paths.length]);
    }
    effects.add(Effects.Kind.SPAWN, this, 0, 0, 0, 0);
    for (Path path : paths) {
      if (path.place != null) {
        effects.add(Effects.Kind.SPAWN, path, 0, path.a, path.b, path.c);
      }
    }
  }

  private @Nullable Object[] fill(@Nullable Object[] values) {
    for (Path path : paths) {
      values[path.index] = path.value();
    }
    return values;
  }

  @Override
  @Nullable String apply(long none, long a, long b, long c) {
    if (shape == null) {
      shape = blueprint(requireNonNull(firstValues));
    }
    newborn = -1;
    newborn = world.access().locate(shape.spawn().id());
    return null;
  }

  private Blueprint blueprint(@Nullable Object[] values) {
    Blueprint blueprint = world.blueprint();
    overlay.toComponents(values).forEach(blueprint::set);
    return blueprint;
  }
}
