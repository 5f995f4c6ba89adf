package dev.orrery.cluster.internal;

import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code orrery.cluster}.
 *
 * @param host the address at which other nodes reach this one, both its own port and HTTP
 * @param port the port on which nodes talk to each other. It has no authentication
 * @param seeds host:port of some nodes, in the same order everywhere; by default this node alone
 * @param slots into how many parts the worlds are divided. It must be the same on all nodes
 */
@ConfigurationProperties("orrery.cluster")
public record ClusterProperties(
    @DefaultValue("127.0.0.1") String host,
    @DefaultValue("17355") int port,
    @DefaultValue List<String> seeds,
    @DefaultValue("120") int slots) {
  /** Refuses settings with which no cluster could form. */
  public ClusterProperties {
    if (slots < 1 || slots > 10_000) {
      throw new IllegalArgumentException(
          "orrery.cluster.slots must be from 1 to 10000. Ten for each node is plenty.");
    }
    if (port < 1 || port > 65_535) {
      throw new IllegalArgumentException("orrery.cluster.port must be from 1 to 65535.");
    }
    for (String seed : seeds) {
      if (!seed.matches("\\S+:[0-9]{1,5}")) {
        throw new IllegalArgumentException(
            "orrery.cluster.seeds has '" + seed + "'. Write each as host:port.");
      }
    }
  }

  /**
   * Returns the slot of a world. Java specifies {@code String.hashCode}, so all nodes compute the
   * same slot.
   */
  int slotOf(String world) {
    return Math.floorMod(world.hashCode(), slots);
  }
}
