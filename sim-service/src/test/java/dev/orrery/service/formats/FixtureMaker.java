package dev.orrery.service.formats;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.internal.access.WorldAccess;
import dev.orrery.service.internal.store.Database;
import dev.orrery.service.internal.worlds.Worlds;
import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.Databases;
import dev.orrery.service.testing.Response;
import dev.orrery.service.testing.TestServer;
import dev.orrery.spec.internal.commands.Command;
import dev.orrery.spec.internal.commands.EntityCommand;
import dev.orrery.spec.internal.data.Node;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Makes the fixtures of a new format, in a folder that must not exist. The listings are taken from
 * the live worlds, so they owe nothing to the code that reads a format.
 *
 * <pre>
 * mvn test -pl sim-service -am -Dtest=FixtureMaker -Dsurefire.failIfNoSpecifiedTests=false -Dformat=3
 * </pre>
 */
class FixtureMaker {
  private static final String HARBOUR =
      """
      name: harbour
      description: "Every type, and every kind of write: é😀"
      paused: true
      seed: 7
      dt: 0.25
      tickRate: 10
      sampleEvery: 2
      modules: [motion, freight]
      space: {size: [40, 30], wrap: true}
      view: {color: "'navy'", label: name}
      components:
        afloat: tag
        moored: bool
        crew: int
        fuel: float
        flag: string
        pilot: entity
        mast: vec3
        hull: {now: int, max: int, paint: {shade: string}}
        route: list<vec2>
        log: json
        spare: int
      resources:
        wind: 0.5
        calls: {type: int, value: 0}
        flagship: {type: entity, value: ship}
        obsolete: true
      prefabs:
        boat: {components: {afloat: {}, fuel: 9, position: [1, 1]}, children: [{components: {name: oar}}]}
        tug: {prefab: boat, set: {velocity: "vec2(random(), normal(0, 1))"}}
      entities:
        - key: ship
          components:
            afloat: {}
            moored: true
            crew: 9007199254740993
            fuel: 100
            flag: "a\\0\\r\\né😀"
            pilot: dock
            position: [3, 4]
            velocity: [1, -0.5]
            mast: [.inf, -0.0, .nan]
            hull: {now: 7, max: 9, paint: {shade: red}}
            route: [[0, 1], [2, 3]]
            log: {z: [null, true, -1, 0.1, text, 123456789012345678901234567890], a: {}}
            transform: {position: [1, 2, 3], rotation: [0, 0, 90]}
            cargo:
              {deck: -3, row: 300, mark: 65, count: 70000, mass: 0.1, grade: FRAGILE,
               stops: [{at: [5, 6], grade: BULK, agent: dock}]}
          children:
            - {key: fore, components: {name: fore, transform: {position: [1, 0, 0]}}}
            - {key: aft, components: {name: aft, disabled: {}}, children: [{key: rudder}]}
          linked: [{key: anchor}]
        - {key: dock, components: {position: [5, 5], inferred: {depth: 4}}}
        - {key: raft, children: [{key: plank}, {key: rope}, {key: sail}]}
        - {key: barge, children: [{key: crate}]}
        - {components: {flag: same}, count: 2}
        - {components: {relation: {graph: lanes, start: ship, end: dock}, fuel: 3}}
      groups:
        low: {with: [fuel], without: [moored], where: fuel < 5}
      rules:
        - {name: burn, with: [afloat, fuel], do: [{increase: {fuel: -random() * res.wind}}]}
        - {name: wrap, with: [position], do: [{set: {position: confine(position)}}]}
        - name: share
          mode: serial
          every: 2
          with: [afloat, fuel]
          let: {other: near(6).with(fuel).pick()}
          where: has(other)
          do: [{increase: {fuel: -1, other.fuel: 1}}]
        - {name: build, every: 7, do: [{spawn: {prefab: tug}}]}
        - {name: count, observe: [add], with: [afloat], do: [{increase: {res.calls: 1}}]}
        - {name: refuel, args: {litres: float}, with: [fuel], do: [{increase: {fuel: args.litres}}]}
        - {name: sink, enabled: false, with: [afloat], do: [{despawn: self}]}
      probes:
        boats: entities(afloat).size()
      """;

  /** What format 2 has added to a world. */
  private static final String LAGOON =
      """
    # The origin keeps this comment.
    name: lagoon
    paused: true
    seed: 5
    space: {size: [3, 2], grid: true, neighbours: 4}
    layers: {depth: [[1, 2, 3], [4, 5, .nan]], reef: {type: bool, set: here.x > 1}, fish: int}
    components:
      position: vec2
      seen: timestamp
      wait: duration
      price: decimal
      serial: uuid
      tide: float?
      flags: set<string>
      stock: map<int>
      task: "oneOf{idle: {}, sail: {to: vec2}}"
      extra: json
    resources: {now: {type: timestamp, value: "2026-01-31T09:30:00Z"}, rings: 0}
    functions: {twice: {args: {x: float}, value: 2 * x}}
    invariants: {calm: res.rings >= 0}
    tables: {track: {with: [tide], columns: {tide: tide}, every: change}, bells: {event: bell}}
    prefabs: {diver: {components: {position: [0, 0]}}}
    players: {prefab: diver, calls: [swim], leaveAfter: 1000000}
    entities:
      - key: 3f2b-buoy
        components:
          {seen: 2026-01-01, wait: PT90S, price: "0.10", serial: 123e4567-e89b-12d3-a456-426614174000, tide: 1.5,
           flags: [b, a], stock: {tea: 2}, task: {sail: {to: [1, 1]}}, extra: {a: 1, b: 2}}
    setup: [{do: [{later: {in: 0.2, call: ring}}]}]
    rules:
      - {name: swim, args: {x: float}, with: [position], do: [{set: {position.x: args.x}}]}
      - {name: breed, cells: true, do: [{increase: {"fish[here]": "randomInt(0, 2)"}}]}
      - name: ring
        args: {}
        do: [{increase: {res.rings: twice(1)}}, {emit: {event: bell}}, {later: {in: 0.3, call: ring}}]
    """;

  private static final String SMALL =
      "modules: [freight], resources: {n: 1}, probes: {sum: res.n}, rules: [{name: add, do: [{increase: {res.n: 'random()'}}]}]";

  private final CompletableFuture<Boolean> gate = new CompletableFuture<>();

  @Test
  void make(@TempDir Path store) throws IOException {
    assertThat(Integer.getInteger("format")).as("-Dformat").isNotNull();
    Path folder = Files.createDirectory(FormatsTest.FIXTURES.resolve(System.getProperty("format")));
    try (TestServer server =
        new TestServer(new Freight(true, gate::join), "orrery.store.directory=" + store)) {
      try {
        writeToHarbour(server.client());
        writeToLagoon(server);
        leaveAWorldInEachStatus(server);
        leaveSweeps(server.client());
        // This is what a kill would leave: no clean stop has taken snapshots.
        String copy = folder.resolve("orrery.db").toAbsolutePath().toString();
        server.bean(Database.class).read(sql -> sql.update("VACUUM INTO ?", copy));
      } finally {
        gate.complete(true);
      }
      for (String name : Contents.WITH_SNAPSHOTS) {
        try (OutputStream out = Files.newOutputStream(folder.resolve(name + ".orrery"))) {
          Contents.snapshotOf(server, name).writeTo(out);
        }
        Files.write(folder.resolve(name + ".txt"), Contents.ofWorld(server, name));
      }
      Files.write(folder.resolve("rest.txt"), Contents.ofTheRest(server));
    }
  }

  private static void writeToHarbour(Client api) {
    api.send("POST", "/api/worlds", HARBOUR).expect(201);
    Client world = new Client(api.port(), "/api/worlds/harbour");
    Contents.SPAWN.send(api).expect(201);
    accept(world.send("POST", "/entities?upsert", "{key: dock, components: {crew: 2}}"));
    accept(world.send("POST", "/entities", "key,crew\nbuoy,0\n", "Content-Type", "text/csv"));
    world.post("/step?ticks=3").has("{stoppedBy: ticks}");
    world.patch("ship", "{hull: {now: 6}, fuel: 50.5}");
    accept(world.send("PUT", "/entities/buoy/components/mast", "{x: .nan, y: -.inf, z: 1e-7}"));
    world.delete("/entities/dock/components/crew");
    world.delete("/entities/barge?keepChildren");
    accept(world.send("PUT", "/entities/ship/children/buoy?index=1"));
    world.delete("/entities/ship/children/fore");
    world.delete("/entities/raft/children");
    accept(world.send("PUT", "/graphs/lanes/relations/dock/buoy", "{components: {fuel: 8}}"));
    accept(world.send("PUT", "/graphs/tows/relations/ship/raft", "{}"));
    world.delete("/graphs/tows/relations/ship/raft");
    accept(world.send("PUT", "/components/depth", "float"));
    accept(world.send("PUT", "/resources/tide", "{type: vec2, value: [1, 2]}"));
    accept(world.send("PUT", "/prefabs/float", "{components: {depth: 2}}"));
    accept(world.send("PUT", "/groups/deep", "{with: [depth]}"));
    accept(world.send("PUT", "/probes/fuel", "entities(fuel).sum(o, o.fuel)"));
    accept(world.send("PUT", "/rules/gust?before=burn", "{do: [{set: {res.wind: 'random()'}}]}"));
    world.delete("/components/spare");
    world.delete("/resources/obsolete");
    world.post("/step?ticks=5").has("{stoppedBy: ticks}");
    world.run("{with: [afloat], do: [{set: {depth: 'random(1, 9)'}}]}");
    accept(world.send("POST", "/rules/refuel/run?self=ship", "{litres: 2.5}"));
    accept(world.send("PATCH", "", "{tickRate: 4}"));
  }

  private static void writeToLagoon(TestServer server) {
    accept(server.client().send("POST", "/api/worlds?res.rings=1", LAGOON));
    Client world = server.client().world("lagoon");
    for (String name : List.of("Ann", "Bo")) {
      Client player =
          world.bearing(
              world.send("POST", "/players", "{name: " + name + "}").expect(201).text("ticket"));
      accept(player.send("POST", "/play/swim", "{x: 2}"));
      if (name.equals("Bo")) {
        player.delete("/play");
      }
    }
    world.post("/step?ticks=5");
    accept(
        world.send(
            "PATCH",
            "/entities?newer=tide",
            "[{key: 3f2b-buoy, components: {tide: 2}}, {key: 3f2b-buoy, components: {tide: 3}}]"));
    accept(
        world.send(
            "PATCH",
            "/entities/3f2b-buoy",
            "{\"components\": {\"extra\": {\"a\": null}}}",
            "Content-Type",
            "application/merge-patch+json"));
    accept(world.send("PUT", "/layers/silt", "{set: 'random()'}"));
    accept(world.send("PUT", "/origin", LAGOON));
    accept(
        world.send("PUT", "/origin?apply", LAGOON + "view: {sliders: {rings: {min: 0, max: 9}}}"));
    accept(world.send("PUT", "/resources/rings", "4"));
    Command declaring =
        new Command.Declaring(
            Node.root(Map.of("rank", WorldAccess.exactText(Type.INT))),
            new EntityCommand.Patch("3f2b-buoy", Node.root(Map.of("rank", 3L))));
    for (Command command :
        List.of(declaring, new Command.SetClock("now", "2026-02-01T00:00:00Z"))) {
      server.bean(Worlds.class).write("lagoon", command).join();
    }
    world.post("/step?ticks=6").has("{stoppedBy: ticks}");
  }

  private static void accept(Response reply) {
    assertThat(reply.status()).as(reply.text()).isBetween(200, 204);
  }

  private static void leaveAWorldInEachStatus(TestServer server) {
    Client api = server.client();
    api.createWorld("failed", "seed: 13, " + SMALL).post("/step?ticks=3").has("{status: failed}");
    api.createWorld("running", "tickRate: 0.00001, dt: 1, strict: true").post("/resume");
    api.createWorld("stepping", "seed: 99, " + SMALL);
    var unused = CompletableFuture.runAsync(() -> Contents.STEP.send(api));
    Database database = server.bean(Database.class);
    eventually(
        () ->
            assertThat(Databases.count(database, "worlds WHERE course LIKE '%lastTick%'")).isOne());
  }

  private static void leaveSweeps(Client api) {
    String plan = ", ticks: 4, world: {" + SMALL + "}}";
    String varied = "vary: {n: [1, 2.5]}, seeds: [1, 13], sampleEvery: 2, until: res.n > 3.5";
    accept(api.send("POST", "/api/sweeps", "{name: ended, " + varied + plan));
    eventually(() -> api.get("/api/sweeps/ended").has("{status: done}"));
    accept(api.send("POST", "/api/sweeps", "{name: begun, seeds: [1, 99]" + plan));
    eventually(() -> api.get("/api/sweeps/begun").has("{done: 1}"));
  }
}
