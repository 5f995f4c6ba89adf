package dev.orrery.cluster.internal;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Child;
import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Three real nodes on loopback, which a test may kill, freeze and restart. */
final class LocalCluster implements AutoCloseable {
  static final int SIZE = 3;

  private final Path folder;
  private final Postgres postgres = new Postgres();
  private final int[] ports = new int[2 * SIZE];
  private final Child[] nodes = new Child[SIZE];
  private final List<Integer> answering = new CopyOnWriteArrayList<>();
  private final AtomicInteger turn = new AtomicInteger();

  LocalCluster(Path folder) throws IOException {
    this.folder = folder;
    for (int i = 0; i < ports.length; i++) {
      ports[i] = Postgres.freePort();
    }
    for (int node = 0; node < SIZE; node++) {
      start(node);
    }
  }

  void start(int node) throws IOException {
    String seeds =
        IntStream.range(SIZE, 2 * SIZE)
            .mapToObj(i -> "127.0.0.1:" + ports[i])
            .collect(Collectors.joining(","));
    nodes[node] =
        Child.java(
            folder,
            ClusterApplication.class.getName(),
            "--server.port=" + ports[node],
            "--orrery.cluster.port=" + ports[SIZE + node],
            "--orrery.cluster.seeds=" + seeds,
            "--orrery.streams.heartbeat=1s",
            "--spring.datasource.url=" + postgres.url());
    answering.add(node);
  }

  /** The next node in turn that is not known to be down, as a load balancer would choose it. */
  Client any() {
    Integer[] up = answering.toArray(Integer[]::new);
    return at(up[Math.floorMod(turn.incrementAndGet(), up.length)]);
  }

  Client at(int node) {
    return new Client(ports[node], "");
  }

  /** Waits until all three are members and have an equal part. */
  void awaitSettled() {
    eventually(
        () -> {
          for (int node = 0; node < SIZE; node++) {
            try {
              assertThat(
                      at(node)
                          .get("/actuator/cluster")
                          .has("{settled: true}")
                          .at("members")
                          .elements())
                  .hasSize(SIZE);
            } catch (CompletionException unreachable) {
              throw new AssertionError(nodes[node].output(), unreachable);
            }
          }
        });
  }

  /** Takes a node out of turn. */
  Child withdraw(int node) {
    answering.remove(Integer.valueOf(node));
    return nodes[node];
  }

  String output() throws IOException {
    StringBuilder all = new StringBuilder();
    for (Child node : nodes) {
      all.append(node.output());
    }
    return all.toString();
  }

  @Override
  public void close() throws IOException {
    Stream.of(nodes).forEach(Child::close);
    postgres.close();
  }
}
