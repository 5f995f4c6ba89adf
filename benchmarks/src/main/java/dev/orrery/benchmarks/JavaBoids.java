package dev.orrery.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Geometry;
import dev.orrery.ecs.Neighbours;
import dev.orrery.ecs.Query2;
import dev.orrery.ecs.Resources;
import dev.orrery.ecs.Space;
import dev.orrery.ecs.Store;
import dev.orrery.ecs.Tick;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.World;
import java.util.function.Consumer;

/**
 * The rule of the example boids as one would write it for speed: one search and one pass a bird.
 */
final class JavaBoids implements Consumer<Tick> {
  private final Resources resources;
  private final Geometry geometry = Geometry.bounded(150, 150).wrapping();
  private final Space space;
  private final Store<Vec2> velocities;
  private final Query2<Vec2, Vec2> birds;
  private final Query2<Vec2, Vec2> byVelocity;
  private final Neighbours mates = new Neighbours();
  private final double[] headings;

  JavaBoids(World world) {
    resources = world.getResources();
    space = world.space("position", geometry);
    velocities = world.store("velocity", Vec2.class);
    Store<Vec2> positions = world.store("position", Vec2.class);
    birds = world.query(positions, velocities);
    byVelocity = world.query(velocities, positions);
    headings = new double[2 * (birds.count() + 1)];
  }

  private record Habits(double sight, double gap, double cohere, double separate, double align) {}

  @Override
  public void accept(Tick tick) {
    Habits habits =
        new Habits(
            number("sight"), number("gap"), number("cohere"), number("separate"), number("align"));
    double speed = number("speed");
    birds.eachWithEntity((bird, position, velocity) -> steer(bird, position, velocity, habits));
    byVelocity.updateWithEntity(
        (bird, velocity, position) ->
            new Vec2(headings[2 * (int) bird.id()], headings[2 * (int) bird.id() + 1]));
    birds.update(
        (p, v) -> geometry.confine(new Vec2(p.x() + v.x() * speed, p.y() + v.y() * speed)));
  }

  private double number(String resource) {
    return (Double) requireNonNull(resources.get(resource));
  }

  private void steer(Entity bird, Vec2 p, Vec2 v, Habits habits) {
    space.within(p.x(), p.y(), 0, habits.sight, bird.id(), mates);
    double togetherX = 0;
    double togetherY = 0;
    double apartX = 0;
    double apartY = 0;
    double alongX = 0;
    double alongY = 0;
    for (int i = 0; i < mates.size(); i++) {
      togetherX += geometry.offset(0, p.x(), mates.x(i));
      togetherY += geometry.offset(1, p.y(), mates.y(i));
      if (geometry.distance(p.x(), p.y(), 0, mates.x(i), mates.y(i), 0) < habits.gap) {
        apartX += geometry.offset(0, mates.x(i), p.x());
        apartY += geometry.offset(1, mates.y(i), p.y());
      }
      Vec2 along = velocities.get(new Entity(mates.id(i)));
      alongX += along.x();
      alongY += along.y();
    }
    int count = Math.max(mates.size(), 1);
    double x =
        v.x()
            + (togetherX * habits.cohere + apartX * habits.separate + alongX * habits.align)
                / count;
    double y =
        v.y()
            + (togetherY * habits.cohere + apartY * habits.separate + alongY * habits.align)
                / count;
    double length = Math.sqrt(x * x + y * y);
    headings[2 * (int) bird.id()] = x / length;
    headings[2 * (int) bird.id() + 1] = y / length;
  }
}
