package dev.orrery.cluster.internal;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.service.internal.Peers;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.store.UnpausedLifecycle;
import dev.orrery.service.internal.sweeps.NodeShare;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.pekko.actor.Address;
import org.apache.pekko.actor.AddressFromURIString;
import org.apache.pekko.actor.CoordinatedShutdown;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.AskPattern;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.Member;
import org.apache.pekko.cluster.MemberStatus;
import org.apache.pekko.cluster.sharding.typed.javadsl.ClusterSharding;
import org.apache.pekko.cluster.sharding.typed.javadsl.Entity;
import org.apache.pekko.cluster.sharding.typed.javadsl.EntityTypeKey;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.web.server.Ssl;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.context.annotation.DependsOn;
import org.springframework.core.env.Environment;

/**
 * This node's connection to the Pekko cluster. It starts the actor system and cluster sharding,
 * reports the members, and looks up and caches which node runs each {@link Slot}.
 */
// Stop before the registry, so that the worlds are handed over while they still run.
@DependsOn("orreryWorldRegistry")
final class ClusterMembership implements UnpausedLifecycle, Peers {
  private static final Logger log = LoggerFactory.getLogger(ClusterMembership.class);
  private static final String SYSTEM = "orrery";
  private static final String URL_ROLE = "url ";
  private static final Duration VISIT = Duration.ofSeconds(3);
  private static final long LEAVE_SECONDS = 45;

  private final ClusterProperties properties;
  private final SlotReconciler reconciler;
  private final ClusterLease lease;
  private final Environment environment;
  private final boolean secure;
  private final Map<Integer, String> places = new ConcurrentHashMap<>();
  private final CompletableFuture<Boolean> expelled = new CompletableFuture<>();
  private volatile @Nullable Joined joined;
  private volatile Set<String> reachable = Set.of();
  private volatile boolean leaving;

  private record Joined(
      ActorSystem<Void> system,
      Cluster cluster,
      ActorRef<Slot.Visit> slots,
      ClusterJoiner joining) {}

  /** A member of the cluster, identified by its HTTP URL. */
  record Peer(String url, String address, String status, boolean reachable) {
    boolean isUp() {
      return reachable && status.equals("up");
    }
  }

  ClusterMembership(
      ClusterProperties properties,
      SlotReconciler reconciler,
      ClusterLease lease,
      Environment environment,
      ServerProperties server) {
    this.lease = lease;
    this.secure = Ssl.isEnabled(server.getSsl());
    this.properties = properties;
    this.reconciler = reconciler;
    this.environment = environment;
  }

  /**
   * Starts the actor system. In the default lifecycle phase, the web server has already bound its
   * port.
   */
  @Override
  public void start() {

    String url =
        "%s://%s:%s"
            .formatted(
                secure ? "https" : "http",
                properties.host(),
                environment.getRequiredProperty("local.server.port"));
    ActorSystem<Void> system = ActorSystem.create(Behaviors.empty(), SYSTEM, configuration(url));
    ActorRef<Slot.Visit> slots =
        ClusterSharding.get(system)
            .init(
                Entity.of(
                        EntityTypeKey.create(Slot.Message.class, "slot"),
                        entity -> Slot.of(Integer.parseInt(entity.getEntityId()), url, reconciler))
                    .withMessageExtractor(new Slot.Extractor())
                    .withStopMessage(Slot.Signal.HAND_OVER));
    Cluster cluster = Cluster.get(system);
    joined =
        new Joined(
            system, cluster, slots, new ClusterJoiner(cluster, seeds(), lease, system::terminate));
    Duration second = Duration.ofSeconds(1);
    system
        .scheduler()
        .scheduleWithFixedDelay(second, second, this::wakeSlots, system.executionContext());
    Duration moment = Duration.ofMillis(200);
    system
        .scheduler()
        .scheduleWithFixedDelay(moment, moment, this::look, system.executionContext());
    var unused =
        system
            .getWhenTerminated()
            .thenRun(
                () -> {
                  if (!leaving) {
                    log.error(
                        "This node is out of the cluster, and runs no worlds. Start it anew.");
                  }
                  expelled.complete(!leaving);
                });
  }

  private List<Address> seeds() {
    List<String> seeds =
        properties.seeds().isEmpty()
            ? List.of(properties.host() + ":" + properties.port())
            : properties.seeds();
    return seeds.stream()
        .map(seed -> AddressFromURIString.parse("pekko://" + SYSTEM + "@" + seed))
        .toList();
  }

  private Config configuration(String url) {
    // Pekko ignores its TLS settings unless it is also told to use them.
    boolean tls = ConfigFactory.systemProperties().hasPath("pekko.remote.artery.ssl");
    Map<String, Object> settings =
        Map.of(
            "pekko.remote.artery.canonical.hostname", properties.host(),
            "pekko.remote.artery.canonical.port", properties.port(),
            "pekko.remote.artery.transport", tls ? "tls-tcp" : "tcp",
            "pekko.cluster.roles", List.of(URL_ROLE + url),
            // Pekko rejects a joining node whose shard count differs from the cluster's.
            "pekko.cluster.sharding.number-of-shards", properties.slots());
    return ConfigFactory.load(
        ConfigFactory.parseMap(settings)
            .withFallback(ConfigFactory.parseResources(ClusterMembership.class, "pekko.conf")));
  }

  /**
   * On the leader, sends a message to every slot, so that each is started even if no request asks
   * for it.
   */
  private void wakeSlots() {
    Joined now = joined;
    if (now != null && now.cluster.selfAddress().equals(now.cluster.state().getLeader())) {
      IntStream.range(0, properties.slots())
          .forEach(slot -> now.slots.tell(new Slot.Visit(slot, "", now.system.ignoreRef())));
    }
  }

  /**
   * Returns the URL of the node that runs a world's slot. The answer may come from a cache and be
   * stale.
   */
  CompletableFuture<String> locate(String world) {
    int slot = properties.slotOf(world);
    String known = places.get(slot);
    return known != null ? CompletableFuture.completedFuture(known) : visit(slot);
  }

  /** Evicts the cached answer of {@link #locate} after it has turned out to be wrong. */
  void forget(String world) {
    places.remove(properties.slotOf(world));
  }

  /**
   * Asks a slot for the URL of its node. The future fails after a few seconds if no node runs the
   * slot.
   */
  CompletableFuture<String> visit(int slot) {
    return visit(slot, "");
  }

  /** Asks the owning node to load a world that this node has just added to the store. */
  CompletableFuture<?> announce(String world) {
    return visit(properties.slotOf(world), world);
  }

  private CompletableFuture<String> visit(int slot, String newWorld) {
    Joined now = joined;
    if (now == null || expelled.isDone()) {
      return CompletableFuture.failedFuture(Problem.shuttingDown());
    }
    return AskPattern.<Slot.Visit, String>ask(
            now.slots,
            replyTo -> new Slot.Visit(slot, newWorld, replyTo),
            VISIT,
            now.system.scheduler())
        .toCompletableFuture()
        .thenApply(
            url -> {
              places.put(slot, url);
              return url;
            });
  }

  /** Returns the members, in the same order on every node. */
  List<Peer> peers() {
    Joined now = joined;
    List<Peer> peers = new ArrayList<>();
    if (now != null) {
      var state = now.cluster.state();
      Set<Member> unreachable = state.getUnreachable();
      for (Member member : state.getMembers()) {
        String status = member.status().toString().toLowerCase(Locale.ROOT);
        peers.add(
            new Peer(
                urlOf(member), member.address().hostPort(), status, !unreachable.contains(member)));
      }
    }
    return peers;
  }

  /** Returns the URLs of the reachable members, as of the last periodic check. */
  Set<String> reachableUrls() {
    return reachable;
  }

  private void look() {
    reachable = peers().stream().filter(Peer::reachable).map(Peer::url).collect(Collectors.toSet());
  }

  private static String urlOf(Member member) {
    return member.getRoles().stream()
        .filter(role -> role.startsWith(URL_ROLE))
        .map(role -> role.substring(URL_ROLE.length()))
        .findFirst()
        .orElse("");
  }

  /** Whether this node is a full member. */
  boolean isUp() {
    Joined now = joined;
    return now != null && !leaving && now.cluster.selfMember().status().equals(MemberStatus.up());
  }

  /** Returns this node's share of sweep runs, which is none until it is a full member. */
  @Override
  public NodeShare share() {
    Joined now = joined;
    List<String> up = peers().stream().filter(Peer::isUp).map(Peer::address).toList();
    int place = now == null ? -1 : up.indexOf(now.cluster.selfAddress().hostPort());
    return place < 0 ? NodeShare.NONE : new NodeShare(place, up.size());
  }

  /**
   * Blocks until this node has left the cluster. Returns true if it was expelled rather than
   * stopped.
   */
  boolean awaitExpulsion() {
    return expelled.join();
  }

  @Override
  public boolean isRunning() {
    return joined != null && !leaving;
  }

  /** Hands the slots over to other nodes and leaves the cluster. */
  @Override
  public void stop() {
    leaving = true;
    CoordinatedShutdown.get(requireNonNull(joined).system)
        .runAll(CoordinatedShutdown.jvmExitReason())
        .toCompletableFuture()
        .exceptionally(failure -> null)
        .completeOnTimeout(null, LEAVE_SECONDS, TimeUnit.SECONDS)
        .join();
    requireNonNull(joined).joining.close();
  }
}
