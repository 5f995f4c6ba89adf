import dev.orrery.ecs.World;

/** Moves a tank with ecs-core alone, and goes on from a snapshot. */
public class Main {
  record Position(double x, double y) {}

  record Velocity(double x, double y) {}

  public static void main(String[] args) {
    World world = World.builder().build();
    var tank = world.spawn(new Position(100, 200), new Velocity(5, 0));
    var moving = world.query(Position.class, Velocity.class);
    world.addSystem(
        "move", tick -> moving.update((p, v) -> new Position(p.x() + v.x(), p.y() + v.y())));
    world.tick();
    System.out.println(World.builder().restore(world.snapshot()).get(tank, Position.class));
  }
}
