package dev.orrery.fuzz;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Snapshot;
import dev.orrery.ecs.World;
import dev.orrery.graph.Graph;
import dev.orrery.graph.GraphModule;
import dev.orrery.hierarchy.Hierarchy;
import dev.orrery.hierarchy.HierarchyModule;
import dev.orrery.hierarchy.Transform;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.model.MotionModule;
import dev.orrery.spec.internal.model.SavedWorld;
import dev.orrery.spec.internal.model.Simulation;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What must hold for any world, wherever it came from. */
final class Soundness {
  private Soundness() {}

  static World restore(Snapshot snapshot) {
    World.Builder builder = World.builder().module(new HierarchyModule()).module(new GraphModule());
    if (snapshot.getModules().containsKey("motion")) {
      builder.module(new MotionModule());
    }
    return builder.maxEntities(Garden.LIMITS.entities()).restore(snapshot);
  }

  static byte[] bytesOf(Snapshot snapshot) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    snapshot.writeTo(bytes);
    return bytes.toByteArray();
  }

  private static void checkSurvivesASnapshot(World world) {
    World copy = restore(reread(world.snapshot()));
    Outcomes.checkEqual("After a snapshot", world.checksum(), copy.checksum());
  }

  static Snapshot save(Simulation simulation) {
    return SavedWorld.of(simulation, Json.object("name", "w")).toSnapshot();
  }

  static Simulation resume(Snapshot snapshot) {
    SavedWorld saved = SavedWorld.of(snapshot);
    return saved.restore(saved.definition(Map.of()), List.of(), Garden.LIMITS);
  }

  /** Unless it stops at a limit, a simulation can be saved, and then has the same future. */
  static void checkRuns(Simulation simulation) {
    Json.toText(List.of(simulation.describe(), simulation.probes().samples(0).rows()));
    if (Outcomes.accepts(simulation::tick)) {
      Simulation copy = resume(reread(save(simulation)));
      Outcomes.checkEqual(
          "A tick", Outcomes.accepts(simulation::tick), Outcomes.accepts(copy::tick));
      Outcomes.checkEqual("The future", simulation.world().checksum(), copy.world().checksum());
    }
  }

  private static Snapshot reread(Snapshot snapshot) {
    return Snapshot.read(new ByteArrayInputStream(bytesOf(snapshot)));
  }

  /** Reads all of a world, changes it in every way, and empties it. */
  static void useUp(World world) {
    List<Entity> entities = world.group().includingHidden().toList();
    world.capture(entities).forEach(state -> Json.toText(Json.entity(state)));
    world.getResources().getTypes().keySet().forEach(name -> world.access().resource(name).get());
    Graph.relationCounts(world).keySet().forEach(name -> Graph.of(world, name).relations());
    Hierarchy hierarchy = Hierarchy.of(world);
    entities.forEach(entity -> checkPlace(world, hierarchy, entity));
    checkSurvivesASnapshot(world);
    for (Entity entity : entities) {
      if (world.contains(entity, Transform.class)) {
        world.remove(entity, Transform.class);
      } else {
        world.set(entity, Transform.IDENTITY);
      }
      world.flush();
      Outcomes.accepts(() -> world.copy(entity));
      hierarchy.setEnabled(entity, !hierarchy.isActive(entity));
    }
    world.tick();
    checkSurvivesASnapshot(world);
    world.group().includingHidden().forEach(world::despawn);
    world.tick();
    Outcomes.checkEqual("Entities left", 0, world.getEntityCount());
  }

  private static void checkPlace(World world, Hierarchy hierarchy, Entity entity) {
    List<Entity> family = world.family(entity);
    List<Entity> above =
        Stream.concat(
                Stream.ofNullable(hierarchy.parent(entity)),
                Stream.ofNullable(hierarchy.linkedTo(entity)))
            .toList();
    Outcomes.checkEqual("A cycle", false, above.stream().anyMatch(family::contains));
    Outcomes.checkEqual("Too deep", false, hierarchy.depth(entity) > Hierarchy.MAX_DEPTH);
    Outcomes.checkEqual(
        "Active",
        !world.contains(entity, "disabled") && above.stream().allMatch(hierarchy::isActive),
        hierarchy.isActive(entity));
  }
}
