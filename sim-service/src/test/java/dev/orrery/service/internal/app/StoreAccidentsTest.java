package dev.orrery.service.internal.app;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.orrery.ecs.Installation;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldModule;
import dev.orrery.service.testing.AccidentTest;
import dev.orrery.service.testing.Child;
import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.Postgres;
import dev.orrery.service.testing.Response;
import dev.orrery.service.testing.ServiceProcess;
import dev.orrery.service.testing.Tree;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** What may happen to a disk or a database must leave every acknowledged write within reach. */
@AccidentTest
class StoreAccidentsTest {
  private static final String PGBOUNCER = "/usr/sbin/pgbouncer";

  @TempDir private Path folder;
  private ServiceProcess service;

  @BeforeEach
  void prepare() {
    service = new ServiceProcess(folder);
  }

  @AfterEach
  void stop() {
    service.close();
  }

  private static String noise(Random random, int length) {
    byte[] bytes = new byte[length / 2];
    random.nextBytes(bytes);
    return "x" + HexFormat.of().formatHex(bytes);
  }

  /** Writes many small entries to a journal, and then large ones until the store refuses. */
  private static void fill(Client world) {
    Random random = new Random(1);
    for (int i = 0; i < 10_000; i++) {
      String spec =
          "{\"components\": {\"note\": \"" + noise(random, i < 3000 ? 3000 : 500_000) + "\"}}";
      Response reply = world.send("POST", "/entities", spec);
      if (reply.status() != 201) {
        reply.problem(503);
        return;
      }
    }
    throw new AssertionError("The disk never filled");
  }

  /** Mounts a disk of 64 MB at {@code disk}, which only the service sees, until it is closed. */
  private Child mountSmallDisk() throws IOException {
    Files.createDirectory(folder.resolve("disk"));
    Child mount =
        new Child(
            folder,
            "unshare",
            "-rm",
            "sh",
            "-c",
            "mount -t tmpfs -o size=64m none disk && echo mounted && exec sleep 600");
    eventually(() -> assertThat(mount.output()).isNotEmpty());
    assumeTrue(mount.output().contains("mounted"), mount.output());
    service =
        new ServiceProcess(
            folder,
            List.of("nsenter", "-U", "--preserve-credentials", "-m", "-t", "" + mount.pid()),
            OrreryApplication.class);
    return mount;
  }

  private Path databaseOn(Child mount) {
    return Path.of("/proc/" + mount.pid() + "/root" + folder, "disk/orrery.db");
  }

  @Test
  void aWriteThatFitsOnlyIntoTheWriteAheadLogDoesNotBlockDeletes() throws IOException {
    try (Child mount = mountSmallDisk()) {
      Path file = databaseOn(mount);
      Client api = service.start("orrery.store.directory=" + folder.resolve("disk"));
      Client large = api.createWorld("large", "");
      // This leaves about 25 MB, and the write needs 22 in the log and 22 more in the database.
      Files.write(file.resolveSibling("filler"), new byte[30 << 20]);
      Random random = new Random(1);
      List<String> specs =
          Stream.generate(() -> "{\"components\": {\"note\": \"" + noise(random, 500_000) + "\"}}")
              .limit(44)
              .toList();

      large.send("POST", "/entities", specs.toString()).problem(503);

      api.delete("/api/worlds/large");
      eventually(() -> api.send("POST", "/api/worlds?name=next").expect(201));
    }
  }

  @Test
  void aFullDiskCanBeReadAndEmptied() throws IOException {
    try (Child mount = mountSmallDisk()) {
      Path file = databaseOn(mount);
      String store = "orrery.store.directory=" + folder.resolve("disk");
      Client api = service.start(store);
      Client kept = api.createWorld("kept", "");
      kept.spawn("{key: a}");
      String checksum = kept.get("/checksum").text("checksum");

      fill(api.createWorld("first", ""));
      int deleted = api.statusOf("DELETE", "/api/worlds/first");
      assertThat(deleted).as(service.output()).isEqualTo(204);
      eventually(() -> assertThat(Files.size(file)).isLessThan(1 << 20));
      eventually(() -> assertThat(api.meter("orrery.store.away")).isZero());

      fill(api.createWorld("second", ""));
      service.close();
      try (Child filler =
          new Child(folder, "cp", "/dev/zero", file.resolveSibling("filler").toString())) {
        assertThat(filler.awaitExit()).isOne();
      }
      Client again = service.start(store);
      again.world("kept").get("/checksum").has("{checksum: '%s'}", checksum);
      assertThat(again.world("second").send("GET", "/entities?format=csv").text().lines())
          .hasSizeGreaterThan(3000);
      assertThat(again.world("second").statusOf("GET", "/snapshot")).isEqualTo(200);
      again.delete("/api/worlds/second");
      eventually(() -> again.send("POST", "/api/worlds?name=third").expect(201));
      assertThat(service.output()).doesNotContain("ERROR");
    }
  }

  @Test
  void aDiskThatAnotherProgramKeepsFullCanBeRead() throws IOException {
    try (Child mount = mountSmallDisk()) {
      Client api = service.start("orrery.store.directory=" + folder.resolve("disk"));
      api.createWorld("kept", "");
      Path filler = databaseOn(mount).resolveSibling("filler");
      String spec = "entities: [{components: {note: " + noise(new Random(1), 900_000) + "}}]";
      String keepFull = "exec 2>/dev/null; while :; do printf %4096s >>$0 || echo full >full; done";
      try (Child program = new Child(folder, "timeout", "120", "sh", "-c", keepFull, "" + filler)) {
        eventually(() -> assertThat(folder.resolve("full")).exists());
        for (int round = 0; round < 20; round++) {
          api.send("POST", "/api/worlds?name=refused", spec).problem(503);
          api.get("/api/sweeps");
        }
        assertThat(program.isAlive()).isTrue();
      }
    }
  }

  @Test
  void aDamagedPageFailsOneWorldWhichCanBeDeleted() throws IOException {
    Client before = service.start();
    before.createWorld("sound", "").post("/resume");
    String note = noise(new Random(1), 200_000);
    before.createWorld("hit", "entities: [{components: {note: " + note + "}}]");
    service.stop();
    Path file = folder.resolve("data/orrery.db");
    byte[] bytes = Files.readAllBytes(file);
    int page =
        new String(bytes, StandardCharsets.ISO_8859_1).indexOf(note.substring(100_000, 100_020))
            / 4096;
    Arrays.fill(bytes, page * 4096, (page + 1) * 4096, (byte) 0);
    Files.write(file, bytes);

    Client api = service.start();
    eventually(() -> api.get("/api/worlds").at("worlds").each("status").is("[failed, running]"));
    assertThat(api.get("/api/worlds/hit").text("error/message")).contains("'hit'", "damaged");
    assertThat(service.output()).contains("'hit'").doesNotContain("away or full");
    api.delete("/api/worlds/hit");
    api.createWorld("hit", "").spawn("{}");
    api.world("sound").spawn("{}");
  }

  @Test
  void whatALaggingReplicaLacksIsSavedAgainFromMemory() throws IOException {
    try (Postgres postgres = new Postgres()) {
      String store = "spring.datasource.url=" + postgres.url();
      Client api = service.start(store);
      api.createWorld("replaced", "description: old");
      api.createWorld("remade", "");
      List<Client> worlds =
          new ArrayList<>(List.of(api.createWorld("written", ""), api.createWorld("quiet", "")));
      postgres.makeReplica();
      worlds.add(api.createWorld("new", ""));
      api.send("POST", "/api/worlds?replace", "{name: replaced, paused: true}").expect(201);
      worlds.add(api.world("replaced"));
      api.delete("/api/worlds/remade");
      worlds.add(api.createWorld("remade", ""));
      worlds.forEach(world -> world.spawn("{key: before}"));

      postgres.failOver();
      eventually(
          () ->
              worlds
                  .get(0)
                  .send("POST", "/entities", "{key: after}", "Idempotency-Key", "k")
                  .expect(201));
      JdbcTemplate sql = new JdbcTemplate(new DriverManagerDataSource(postgres.url()));
      eventually(
          () ->
              assertThat(sql.queryForList("SELECT name FROM orrery.worlds WHERE first_seq > 0"))
                  .hasSize(5));
      assertThat(service.output()).contains("has lost commits of the world 'written'");

      Client again = service.start(store);
      again.world("written").keys("/entities").is("[before, after]");
      Stream.of("quiet", "new", "remade", "replaced")
          .forEach(name -> again.world(name).keys("/entities").is("[before]"));
      again
          .get("/api/worlds")
          .at("worlds")
          .each("status")
          .is("[paused, paused, paused, paused, paused]");
    }
  }

  @Test
  void aPoolerMustKeepSessions() throws IOException {
    assumeTrue(Files.isExecutable(Path.of(PGBOUNCER)), "PgBouncer is not installed");
    try (Postgres postgres = new Postgres()) {
      int port = Postgres.freePort();
      Files.writeString(
          folder.resolve("pool.ini"),
          """
          [databases]
          transaction = host=127.0.0.1 port=%1$d dbname=postgres user=orrery pool_mode=transaction
          session = host=127.0.0.1 port=%1$d dbname=postgres user=orrery pool_mode=session
          [pgbouncer]
          listen_addr = 127.0.0.1
          listen_port = %2$d
          unix_socket_dir =
          auth_type = any
          ignore_startup_parameters = extra_float_digits
          %3$s
          """
              .formatted(
                  postgres.port(),
                  port,
                  System.getProperty("user.name").equals("root") ? "user = nobody" : ""));
      try (Child pooler = new Child(folder, PGBOUNCER, "pool.ini")) {
        eventually(() -> assertThat(pooler.output()).contains("process up"));
        String url =
            "spring.datasource.url=jdbc:postgresql://127.0.0.1:" + port + "/%s?user=orrery";
        assertThat(service.launch(url.formatted("transaction")).awaitExit()).isOne();
        assertThat(service.output()).contains("PgBouncer", "pool_mode = session");
        service.start(url.formatted("session")).createWorld("w", "").spawn("{}");
      }
    }
  }

  /** The service with a system that spawns as many entities in each tick as a setting says. */
  static final class Drifting {
    public static void main(String[] args) {
      OrreryApplication.builder()
          .initializers(
              (GenericApplicationContext beans) ->
                  beans.registerBean(
                      WorldModule.class,
                      () ->
                          new Breeding(
                              beans.getEnvironment().getRequiredProperty("litter", Integer.class))))
          .run(args);
    }
  }

  record Breeding(int litter) implements WorldModule {
    @Override
    public String getName() {
      return "breeding";
    }

    @Override
    public void install(Installation installation) {
      World world = installation.getWorld();
      world.addSystem("breed", tick -> IntStream.range(0, litter).forEach(i -> world.spawn()));
    }
  }

  @Test
  void theWritesBehindADifferenceCanBeSalvaged() throws IOException {
    service = new ServiceProcess(folder, List.of(), Drifting.class);
    Client before = service.start("litter=2");
    for (String name : List.of("asked", "unasked")) {
      Client world = before.createWorld(name, "modules: [breeding]");
      world.post("/step?ticks=20");
      world.post("/step?ticks=32");
      assertThat(world.spawn("{key: late}")).isEqualTo(105);
      world.patch(100, "{hp: 1}");
      world.patch("late", "{hp: 7}");
    }

    Client world = service.start("litter=1").world("asked");
    assertThat(world.get("").has("{status: failed, tick: 20}").text("error/message"))
        .contains("POST /api/worlds/asked/salvage", "reads a bean");
    world.send("GET", "/entities/late").problem(404);
    Response salvaged = world.send("POST", "/salvage", "", "Idempotency-Key", "s");
    Tree differences =
        salvaged
            .expect(200)
            .has("{status: paused, tick: 52, error: null, salvage/total: 2}")
            .at("salvage/differences");
    differences
        .at("0")
        .has(
            "{kind: changed, tick: 52, detail: \"It gives 'first id 53' where it gave 'first id 105'.\"}");
    assertThat(differences.at("1").has("{kind: refused}").text("write")).contains("100");
    assertThat(world.send("POST", "/salvage", "", "Idempotency-Key", "s").text())
        .isEqualTo(salvaged.text());
    world.send("POST", "/salvage").problem(409);
    world.post("/step");
    world.spawn("{key: later}");

    Client api = service.start("litter=1", "orrery.store.on-mismatch=salvage");
    for (String name : List.of("asked", "unasked")) {
      api.world(name).components("late").is("{hp: 7}");
      api.world(name).get("").has("{status: paused}");
    }
    api.world("asked").get("/entities/later");
    service.stop();
    assertThat(service.output())
        .contains("'unasked' is salvaged")
        .doesNotContain("'asked' is salvaged");
    JdbcTemplate sql =
        new JdbcTemplate(
            new DriverManagerDataSource("jdbc:sqlite:" + folder.resolve("data/orrery.db")));
    assertThat(sql.queryForList("SELECT 1 FROM journal WHERE outcome LIKE '%first id 105'"))
        .hasSize(2);
  }
}
