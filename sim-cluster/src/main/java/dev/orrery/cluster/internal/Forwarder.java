package dev.orrery.cluster.internal;

import dev.orrery.service.internal.store.DaemonThreads;
import dev.orrery.service.internal.store.StoreException;
import dev.orrery.service.internal.store.UnpausedLifecycle;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.client.Request;
import org.jspecify.annotations.Nullable;

/**
 * Forwards a request to the node that owns its world. It retries as long as that is safe, because
 * the request is a GET or no node can have acted on it. Clients therefore do not notice a world
 * that moves quickly between nodes.
 */
final class Forwarder implements UnpausedLifecycle {
  private static final long RETRY_MILLIS = 100;
  private static final long LOOK_MILLIS = 500;

  private final ClusterMembership membership;
  private final NodeClient client;
  private final ScheduledExecutorService timer =
      new ScheduledThreadPoolExecutor(
          1, DaemonThreads.named("orrery-retry-"), new ThreadPoolExecutor.DiscardPolicy());

  /**
   * The requests in flight, each with the URL of its target node. The web server's connection limit
   * bounds their number.
   */
  private final Map<Request, String> underWay = new ConcurrentHashMap<>();

  private volatile boolean running;

  Forwarder(ClusterMembership membership, NodeClient client) {
    this.membership = membership;
    this.client = client;
  }

  /**
   * Sends a request and returns the response of the world's node. The future fails if no node
   * accepts the request in time. Cancelling it discards the response.
   */
  CompletableFuture<NodeResponse> send(String world, NodeClient.Copy copy, Duration patience) {
    Delivery delivery = new Delivery(world, copy, System.nanoTime() + patience.toNanos());
    delivery.attempt();
    return delivery.answer;
  }

  private final class Delivery {
    final CompletableFuture<NodeResponse> answer = new CompletableFuture<>();
    private final String world;
    private final NodeClient.Copy copy;
    private final long deadlineNanos;
    private volatile boolean sent;

    Delivery(String world, NodeClient.Copy copy, long deadlineNanos) {
      this.world = world;
      this.copy = copy;
      this.deadlineNanos = deadlineNanos;
    }

    void attempt() {
      sent = false;
      var unused = membership.locate(world).thenCompose(this::sendTo).whenComplete(this::settle);
    }

    private CompletableFuture<NodeResponse> sendTo(String url) {
      if (!running || !membership.reachableUrls().contains(url)) {
        return CompletableFuture.failedFuture(new ConnectException());
      }
      Request request = client.to(url, copy).onRequestBegin(begun -> sent = true);
      underWay.put(request, url);
      return NodeResponse.to(request.onComplete(result -> underWay.remove(request)));
    }

    private void settle(@Nullable NodeResponse got, @Nullable Throwable failure) {
      if (got != null && !got.isNotHere()) {
        if (!answer.complete(got)) {
          got.discard();
        }
        return;
      }
      if (got != null) {
        got.discard();
      }
      membership.forget(world);
      boolean harmless = got != null || !sent || copy.method().equals("GET");
      if (harmless && running && !answer.isDone() && deadlineNanos - System.nanoTime() > 0) {
        var unused = timer.schedule(this::attempt, RETRY_MILLIS, TimeUnit.MILLISECONDS);
      } else {
        answer.completeExceptionally(StoreException.moved(world));
      }
    }
  }

  @Override
  public void start() {
    running = true;
    // A frozen or partitioned node does not close its connections, so requests to it must be
    // aborted from here.
    var unused =
        timer.scheduleWithFixedDelay(
            () -> abortUnlessAt(membership.reachableUrls()),
            LOOK_MILLIS,
            LOOK_MILLIS,
            TimeUnit.MILLISECONDS);
  }

  private void abortUnlessAt(Set<String> reachable) {
    underWay.forEach(
        (request, url) -> {
          if (!reachable.contains(url)) {
            var unused = request.abort(new IOException("The node is out of reach"));
          }
        });
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  @Override
  public void stop() {
    running = false;
    abortUnlessAt(Set.of());
    timer.shutdown();
  }
}
