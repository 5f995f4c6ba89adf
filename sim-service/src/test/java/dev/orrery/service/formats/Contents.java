package dev.orrery.service.formats;

import static dev.orrery.service.testing.Waiting.eventually;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.EntityState;
import dev.orrery.ecs.Resources;
import dev.orrery.ecs.Snapshot;
import dev.orrery.ecs.World;
import dev.orrery.hierarchy.Hierarchy;
import dev.orrery.service.internal.memory.MemoryAccount;
import dev.orrery.service.internal.worlds.RunningWorld;
import dev.orrery.service.internal.worlds.WorldInfo;
import dev.orrery.service.internal.worlds.WorldRegistry;
import dev.orrery.service.internal.worlds.Worlds;
import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.Response;
import dev.orrery.service.testing.TestServer;
import dev.orrery.service.testing.Tree;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.model.Origin;
import dev.orrery.spec.internal.model.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** All that a service holds, as lines to read and to compare. */
final class Contents {
  /** A POST with an Idempotency-Key. */
  record Keyed(String key, String path, String body) {
    Response send(Client api) {
      return api.send("POST", path, body, "Idempotency-Key", key);
    }
  }

  static final Keyed SPAWN =
      new Keyed("spawn", "/api/worlds/harbour/entities", "{prefab: tug, count: 2}");
  static final Keyed STEP =
      new Keyed("step", "/api/worlds/stepping/step?ticks=9&until=tick%3E%3D5", "");

  /** The worlds that are kept as snapshots too. Format 1 has only the first. */
  static final List<String> WITH_SNAPSHOTS = List.of("harbour", "lagoon");

  private final TestServer server;
  private final List<String> lines = new ArrayList<>();

  private Contents(TestServer server) {
    this.server = server;
  }

  static Snapshot snapshotOf(TestServer server, String name) {
    return server
        .bean(Worlds.class)
        .save(name, null, server.bean(MemoryAccount.class).open())
        .join()
        .toSnapshot();
  }

  /** A world as it is, and then the checksum that it reaches when it goes on. */
  static List<String> ofWorld(TestServer server, String name) {
    Contents contents = new Contents(server);
    contents.addWorld(name);
    return contents.lines;
  }

  /** The receipts, the sweeps and the worlds that have no snapshot, once their work has ended. */
  static List<String> ofTheRest(TestServer server) {
    Contents contents = new Contents(server);
    Client api = server.client();
    contents.add("receipt spawn", SPAWN.send(api).expect(201).value());
    Tree step = STEP.send(api).expect(200);
    contents.add("receipt step", List.of(step.whole("tick"), step.text("stoppedBy")));
    api.get("/api/sweeps").at("sweeps").elements().forEach(s -> contents.addSweep(s.text("name")));
    for (Tree world : api.get("/api/worlds").at("worlds").elements()) {
      contents.add("world", world.text("name"));
      if (!WITH_SNAPSHOTS.contains(world.text("name"))) {
        contents.addWorld(world.text("name"));
      }
    }
    return contents.lines;
  }

  private void add(String label, Object value) {
    lines.add(label + " = " + Json.toText(value));
  }

  private void addSweep(String name) {
    Client sweep = new Client(server.client().port(), "/api/sweeps/" + name);
    eventually(() -> sweep.get("").has("{status: done}"));
    for (String count : List.of("total", "done", "failed")) {
      add("sweep " + name + " " + count, sweep.get("").whole(count));
    }
    Tree results = sweep.get("/results");
    add("  columns", results.at("columns").value());
    results.at("rows").elements().forEach(row -> add("  row", row.value()));
  }

  private void addWorld(String name) {
    RunningWorld running =
        server.bean(WorldRegistry.class).get(name).use(CompletableFuture::completedFuture).join();
    WorldInfo info = running.info();
    add("description", info.description());
    add("status", info.status().toString());
    add("tickRate", info.tickRate());
    WorldInfo.Failure error = info.error();
    add("error", error == null ? null : List.of(error.tick(), error.system(), error.message()));
    running.submit(() -> addSimulation(running.simulation())).join();

    Client world = new Client(server.client().port(), "/api/worlds/" + name);
    add("checksum", world.get("/checksum").text("checksum"));
    if (info.status() == WorldInfo.Status.RUNNING) {
      world.post("/pause");
    }
    world.send("PUT", "/components/luck", "float").expect(201);
    add("next id", world.spawn("{set: {luck: 'random()'}}"));
    world.post("/step?ticks=20");
    add("checksum after that spawn and 20 ticks", world.get("/checksum").text("checksum"));
  }

  private Simulation addSimulation(Simulation simulation) {
    World world = simulation.world();
    Snapshot snapshot = world.snapshot();
    add("tick", world.getTick());
    add("writes in the tick", simulation.context().occasions().writesInTick());
    add("skipped commands", world.getSkippedCommands());
    add("module versions", snapshot.getModules());
    world.getSystems().forEach(system -> add("system " + system.getName(), system.isEnabled()));
    simulation.describe().forEach(this::addDefinitions);
    world.getComponents().getTypes().forEach((name, type) -> add("type " + name, type.toString()));
    Resources resources = world.getResources();
    resources
        .getTypes()
        .keySet()
        .forEach(name -> add("value of " + name, world.access().resource(name).get()));
    List<Entity> inRowOrder = new ArrayList<>();
    world.group().includingHidden().each(inRowOrder::add);
    inRowOrder.forEach(entity -> addEntity(world, entity));
    add("samples", simulation.probes().save());
    world
        .getLayers()
        .getNames()
        .forEach(name -> add("layer " + name, simulation.layers().rows(name)));
    Origin origin = simulation.origin();
    if (origin != null) {
      add("origin", origin.present(simulation.describe(), DocumentLimits.DEFAULT).spec());
    }
    return simulation;
  }

  private void addDefinitions(String key, Object value) {
    if (value instanceof Map<?, ?> members) {
      members.forEach((name, member) -> add(key + "." + name, member));
    } else if (value instanceof List<?> elements) {
      elements.forEach(element -> add(key + "[]", element));
    } else {
      add(key, value);
    }
  }

  private void addEntity(World world, Entity entity) {
    EntityState state = world.capture(List.of(entity)).get(0);
    add("entity " + entity.id(), state.getKey());
    state.getNames().forEach(name -> add("  " + name, state.getOrNull(name)));
    List<Entity> children = Hierarchy.of(world).children(entity);
    if (!children.isEmpty()) {
      add("  (children)", children);
    }
  }
}
