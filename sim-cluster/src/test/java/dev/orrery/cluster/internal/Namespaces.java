package dev.orrery.cluster.internal;

import dev.orrery.service.testing.Child;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A network namespace for each node, on a bridge of the test's own. It needs root and iproute2. */
final class Namespaces implements LocalCluster.Network, AutoCloseable {
  private final Path folder;
  private final int number = (int) (ProcessHandle.current().pid() % 250);
  private final String bridge = "orrery" + number;

  /** This range is set aside for tests of networks. */
  private final String subnet = "198.18." + number + ".";

  Namespaces(Path folder) throws IOException {
    this.folder = folder;
    ip("link add " + bridge + " type bridge");
    ip("addr add " + storeAddress() + "/24 dev " + bridge);
    ip("link set " + bridge + " up");
    for (int node = 0; node < LocalCluster.SIZE; node++) {
      String name = nameOf(node);
      ip("netns add " + name);
      ip("link add " + name + " type veth peer name eth0 netns " + name);
      ip("link set " + name + " master " + bridge + " up");
      ip("-n " + name + " addr add " + address(node) + "/24 dev eth0");
      ip("-n " + name + " link set eth0 up");
      ip("-n " + name + " link set lo up");
    }
  }

  static boolean canBeMade(Path folder) throws IOException {
    try (Child probe = new Child(folder, "sh", "-c", "unshare -n ip link add probe type bridge")) {
      return probe.awaitExit() == 0;
    }
  }

  private String nameOf(int node) {
    return bridge + "-" + node;
  }

  private void ip(String arguments) throws IOException {
    Child.run(folder, ("ip " + arguments).split(" ", -1));
  }

  @Override
  public String storeAddress() {
    return subnet + "100";
  }

  @Override
  public String address(int node) {
    return subnet + (node + 1);
  }

  @Override
  public List<String> wrap(int node, List<String> java) {
    return Stream.concat(Stream.of("ip", "netns", "exec", nameOf(node)), java.stream()).toList();
  }

  /**
   * Cuts a node off from the others or joins it again. It reaches the store and the test either
   * way.
   */
  void isolate(int node, boolean cut) throws IOException {
    for (int other = 0; other < LocalCluster.SIZE; other++) {
      if (other != node) {
        ip(
            "-n %s route %s blackhole %s"
                .formatted(nameOf(node), cut ? "add" : "del", address(other)));
      }
    }
  }

  @Override
  public void close() throws IOException {
    for (int node = 0; node < LocalCluster.SIZE; node++) {
      ip("netns delete " + nameOf(node));
    }
    ip("link delete " + bridge);
  }
}
