package dev.orrery.cluster.internal;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Child;
import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.EventStream;
import dev.orrery.service.testing.Ledger;
import dev.orrery.service.testing.Nginx;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Writers and subscribers on 30 running worlds, while nodes are killed, frozen, restarted and cut
 * off. It runs with -Dfaults=9, which does each to every node, or with any other number.
 */
@EnabledIfSystemProperty(
    named = "faults",
    matches = "[0-9]+",
    disabledReason = "-Dfaults=N runs it")
@Timeout(value = 2, unit = TimeUnit.HOURS)
class FaultTest {
  private static final List<String> WORLDS =
      IntStream.range(0, 30).mapToObj(i -> "world-" + i).toList();
  private static final List<String> EXAMPLES = List.of("skirmish", "warehouse", "orrery");

  /** Its name comes after those of the other worlds. */
  private static final String GAME =
      """
      {name: zoo, paused: true, components: {score: int}, prefabs: {p: {components: {score: 0}}},
       rules: [{name: win, args: {}, with: [score], do: [{increase: {score: 1}}]}],
       players: {prefab: p, leaveAfter: 3600, calls: [win], sees: {all: {with: [score], show: {score: score}}}}}
      """;

  private LocalCluster cluster;
  private Ledger ledger;

  @Test
  void noWriteOrEventIsLostAndEveryWorldGoesOn(@TempDir Path folder) throws IOException {
    if (Namespaces.canBeMade(folder)) {
      try (Namespaces namespaces = new Namespaces(folder)) {
        run(folder, namespaces);
      }
    } else {
      System.out.println(
          "Leaving out the split of the network: namespaces need root and iproute2.");
      run(folder, new LocalCluster.Network() {});
    }
  }

  private void run(Path folder, LocalCluster.Network network) throws IOException {
    try (LocalCluster nodes = new LocalCluster(folder, network);
        Ledger writes = new Ledger(nodes::any)) {
      cluster = nodes;
      ledger = writes;
      cluster.awaitSettled();
      for (int i = 0; i < WORLDS.size(); i++) {
        ledger.create(WORLDS.get(i), EXAMPLES.get(i % EXAMPLES.size()));
        // At their own pace, they would leave two cores no time to start a node.
        ledger.send("PATCH", "/api/worlds/" + WORLDS.get(i), "{tickRate: 4}").expect(200);
      }
      ledger.send("POST", "/api/worlds", GAME).expect(201);
      String ticket =
          ledger.send("POST", "/api/worlds/zoo/players", "{name: Ann}").expect(201).text("ticket");
      List<Follower> followers =
          WORLDS.stream().map(world -> new Follower(world, cluster::any)).toList();
      try {
        ledger.startWriters(12, Duration.ofMillis(300));
        for (int round = 0; round < Integer.getInteger("faults"); round++) {
          ledger.awaitMore(100);
          strike((round + round / LocalCluster.SIZE) % LocalCluster.SIZE, round % 3);
        }
        if (network instanceof Namespaces namespaces) {
          cutOffTheFirstSeed(namespaces);
        }
        ledger.awaitMore(100);
        ledger.finish();
        ledger.verify();
        IntStream.range(0, WORLDS.size()).forEach(i -> verify(WORLDS.get(i), followers.get(i)));
        playBehindNginx(folder, ticket);
        System.out.printf("%d acknowledged writes%n", ledger.count());
      } catch (AssertionError | RuntimeException e) {
        System.out.println(cluster.output());
        throw e;
      } finally {
        followers.forEach(Follower::close);
      }
    }
  }

  /** A ticket from before the faults opens a compressed stream and calls, through every node. */
  private void playBehindNginx(Path folder, String ticket) throws IOException {
    if (!Nginx.isInstalled()) {
      System.out.println("Leaving out the player: nginx is not installed.");
      return;
    }
    try (Nginx nginx =
        new Nginx(folder, IntStream.range(0, LocalCluster.SIZE).mapToObj(cluster::at).toList())) {
      Client player = new Client(nginx.port, "/api/worlds/zoo", ticket);
      // Two requests a round, so that both the stream and the call come to each node in turn.
      for (int score = 0; score < LocalCluster.SIZE; score++) {
        try (EventStream stream = player.play("Accept-Encoding: gzip")) {
          assertThat(stream.isCompressed()).isTrue();
          stream.next().is("reset", "{reason: start}");
          stream.next().is("delta", "{columns: {score: [%s]}}", score);
          player.post("/play/win");
          stream.next().is("delta", "{columns: {score: [%s]}}", score + 1);
        }
      }
    }
  }

  /** It is given up and started anew, and must then not form a second cluster on the store. */
  private void cutOffTheFirstSeed(Namespaces network) throws IOException {
    long start = System.nanoTime();
    Child seed = cluster.withdraw(0);
    network.isolate(0, true);
    assertThat(seed.awaitExit()).as(seed.output()).isOne();
    awaitAllTicking();
    System.out.printf(
        "split: all worlds tick again after %.1f s%n", (System.nanoTime() - start) / 1e9);
    Child restarted = cluster.start(0);
    cluster.withdraw(0);
    eventually(() -> assertThat(restarted.output()).contains("A cluster holds this store"));
    ledger.awaitMore(50);
    cluster.at(0).send("GET", "/actuator/health/readiness").expect(503);
    cluster.at(0).send("GET", "/api/worlds/" + WORLDS.get(0)).problem(503);
    network.isolate(0, false);
    cluster.awaitSettled();
  }

  private void strike(int node, int kind) throws IOException {
    long start = System.nanoTime();
    Child victim = cluster.withdraw(node);
    switch (kind) {
      case 0 -> victim.close();
      case 1 -> victim.signal("STOP");
      default -> {
        // Before this, it may have been the one to down an earlier victim.
        int earlier = victim.output().length();
        victim.terminate();
        victim.awaitExit();
        assertThat(victim.output()).doesNotContain("ERROR");
        assertThat(victim.output().substring(earlier))
            .as("a node that hands over is not downed")
            .doesNotContain("SBR");
      }
    }
    awaitAllTicking();
    System.out.printf(
        "%s of node %d: all worlds tick again after %.1f s%n",
        List.of("kill -9", "SIGSTOP", "SIGTERM").get(kind),
        node,
        (System.nanoTime() - start) / 1e9);
    if (kind == 1) {
      // It wakes to requests that have since been repeated elsewhere.
      ledger.awaitMore(20);
      victim.signal("CONT");
      assertThat(victim.awaitExit()).as(victim.output()).isOne();
    }
    cluster.start(node);
    cluster.awaitSettled();
  }

  /** The list is refused until every world is somewhere, and it wakes none of them. */
  private void awaitAllTicking() {
    List<Long> before = ticks();
    eventually(
        () -> {
          List<Long> now = ticks();
          assertThat(IntStream.range(0, WORLDS.size())).allMatch(i -> now.get(i) > before.get(i));
        });
  }

  private List<Long> ticks() {
    return ledger.send("GET", "/api/worlds", "").expect(200).at("worlds").elements().stream()
        .map(world -> world.whole("tick"))
        .toList();
  }

  private void verify(String world, Follower follower) {
    Set<String> truth =
        ledger
            .send("GET", "/api/worlds/" + world + "/entities?with=note&limit=10000", "")
            .expect(200)
            .at("entities")
            .elements()
            .stream()
            .map(Follower::note)
            .collect(Collectors.toSet());
    eventually(() -> assertThat(follower.synced).as(world).isEqualTo(truth));
    assertThat(follower.everSeen).as("all that %s ever showed", world).isEqualTo(truth);
  }
}
