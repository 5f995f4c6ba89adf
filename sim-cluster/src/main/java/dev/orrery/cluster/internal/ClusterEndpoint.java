package dev.orrery.cluster.internal;

import dev.orrery.spec.internal.data.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/**
 * The Actuator endpoint {@code /actuator/cluster}, which lists the members with their slots and
 * worlds.
 */
@Endpoint(id = "cluster")
public final class ClusterEndpoint {
  private final ClusterProperties properties;
  private final ClusterMembership membership;
  private final ClusterStore store;

  ClusterEndpoint(ClusterProperties properties, ClusterMembership membership, ClusterStore store) {
    this.properties = properties;
    this.membership = membership;
    this.store = store;
  }

  /**
   * Describes the cluster. It is {@code settled} when all members are up and all slots are spread
   * evenly over them.
   */
  @ReadOperation
  public Map<String, @Nullable Object> cluster() {
    List<String> places =
        IntStream.range(0, properties.slots())
            .mapToObj(slot -> membership.visit(slot).exceptionally(nowhere -> ""))
            .toList()
            .stream()
            .map(CompletableFuture::join)
            .toList();
    Map<String, List<String>> worlds =
        store.names().stream()
            .collect(Collectors.groupingBy(name -> places.get(properties.slotOf(name))));
    List<ClusterMembership.Peer> peers = membership.peers();
    boolean settled = !peers.isEmpty() && !places.contains("");
    List<Object> members = new ArrayList<>();
    for (ClusterMembership.Peer peer : peers) {
      int slots = Collections.frequency(places, peer.url());
      settled &= peer.isUp() && slots <= (places.size() + peers.size() - 1) / peers.size();
      members.add(
          Json.object(
              "url", peer.url(),
              "status", peer.status(),
              "reachable", peer.reachable(),
              "slots", slots,
              "worlds", worlds.getOrDefault(peer.url(), List.of())));
    }
    return Json.object(
        "settled", settled, "members", members, "unplaced", worlds.getOrDefault("", List.of()));
  }
}
