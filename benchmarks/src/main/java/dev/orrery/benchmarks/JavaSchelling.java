package dev.orrery.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Geometry;
import dev.orrery.ecs.Group;
import dev.orrery.ecs.Neighbours;
import dev.orrery.ecs.Resources;
import dev.orrery.ecs.Space;
import dev.orrery.ecs.Store;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.World;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** The rules of the example schelling as one would write them for speed. */
final class JavaSchelling {
  private static final int SIZE = 40;

  private final Resources resources;
  private final Space space;
  private final Store<Vec2> positions;
  private final Store<Long> kinds;
  private final Store<Boolean> happy;
  private final Group homeless;
  private final Group housed;
  private final Neighbours neighbours = new Neighbours();
  private final Random random;

  JavaSchelling(World world) {
    resources = world.getResources();
    space = world.space("position", Geometry.bounded(SIZE, SIZE).grid());
    positions = world.store("position", Vec2.class);
    kinds = world.store("kind", Long.class);
    happy = world.store("happy", Boolean.class);
    homeless = world.group("kind").without("position");
    housed = world.group("kind", "position");
    random = new Random(world.getSeed());
  }

  /** Returns how many moved in. */
  int moveIn() {
    List<Entity> households = shuffled(homeless);
    households.forEach(household -> positions.set(household, emptyCell()));
    return households.size();
  }

  /** Returns how many moved. */
  int settle() {
    double reach = (Double) requireNonNull(resources.get("reach"));
    double wanted = (Double) requireNonNull(resources.get("wanted"));
    int moved = 0;
    for (Entity household : shuffled(housed)) {
      Vec2 home = positions.get(household);
      long kind = kinds.get(household);
      space.within(home.x(), home.y(), 0, reach, household.id(), neighbours);
      int alike = 0;
      for (int i = 0; i < neighbours.size(); i++) {
        alike += kinds.get(new Entity(neighbours.id(i))) == kind ? 1 : 0;
      }
      happy.set(household, alike >= wanted);
      if (alike < wanted) {
        positions.set(household, emptyCell());
        moved++;
      }
    }
    return moved;
  }

  private List<Entity> shuffled(Group group) {
    List<Entity> members = new ArrayList<>(group.toList());
    Collections.shuffle(members, random);
    return members;
  }

  /** There are more cells than households, so this ends. */
  private Vec2 emptyCell() {
    while (true) {
      Vec2 cell = new Vec2(random.nextInt(SIZE), random.nextInt(SIZE));
      if (!space.anyWithin(cell.x(), cell.y(), 0, 0)) {
        return cell;
      }
    }
  }
}
