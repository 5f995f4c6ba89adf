package dev.orrery.cluster.internal;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Child;
import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Three real nodes, which a test may kill, freeze and restart. */
final class LocalCluster implements AutoCloseable {
  static final int SIZE = 3;

  /** Where the nodes run. Unless a method is overridden, that is loopback. */
  interface Network {
    default String storeAddress() {
      return "127.0.0.1";
    }

    default String address(int node) {
      return "127.0.0.1";
    }

    /** The command that starts a JVM as this node. */
    default List<String> wrap(int node, List<String> java) {
      return java;
    }
  }

  private final Path folder;
  private final Network network;
  private final List<String> options;
  private final Postgres postgres;
  private final int[] ports = new int[2 * SIZE];
  private final Child[] nodes = new Child[SIZE];
  private final List<Integer> answering = new CopyOnWriteArrayList<>();
  private final AtomicInteger turn = new AtomicInteger();

  /** Starts the nodes, each with these options of its JVM. */
  LocalCluster(Path folder, Network network, String... options) throws IOException {
    this.folder = folder;
    this.network = network;
    this.options = List.of(options);
    this.postgres = new Postgres(network.storeAddress());
    for (int i = 0; i < ports.length; i++) {
      ports[i] = Postgres.freePort();
    }
    for (int node = 0; node < SIZE; node++) {
      start(node);
    }
  }

  Child start(int node) throws IOException {
    String seeds =
        IntStream.range(0, SIZE)
            .mapToObj(i -> network.address(i) + ":" + ownPort(i))
            .collect(Collectors.joining(","));
    List<String> arguments = new ArrayList<>(options);
    arguments.addAll(
        List.of(
            ClusterApplication.class.getName(),
            "--server.address=" + network.address(node),
            "--server.port=" + ports[node],
            "--orrery.access.open=true",
            "--orrery.access.allowed-hosts=" + network.address(node),
            "--orrery.cluster.host=" + network.address(node),
            "--orrery.cluster.port=" + ownPort(node),
            "--orrery.cluster.seeds=" + seeds,
            "--orrery.streams.heartbeat=1s",
            "--orrery.store.sleep-after=2s",
            "--spring.datasource.url=" + postgres.url()));
    List<String> command = network.wrap(node, Child.javaCommand(arguments.toArray(String[]::new)));
    nodes[node] = new Child(folder, command.toArray(String[]::new));
    answering.add(node);
    return nodes[node];
  }

  /** The port on which a node talks to the others. */
  int ownPort(int node) {
    return ports[SIZE + node];
  }

  /** The next node in turn that is not known to be down, as a load balancer would choose it. */
  Client any() {
    Integer[] up = answering.toArray(Integer[]::new);
    return at(up[Math.floorMod(turn.incrementAndGet(), up.length)]);
  }

  Client at(int node) {
    return new Client(network.address(node), ports[node], "", null);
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
