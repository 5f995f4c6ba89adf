package dev.orrery.cluster.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.service.internal.http.Reply;
import dev.orrery.service.internal.store.StoreException;
import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.eclipse.jetty.client.CompletableResponseListener;
import org.jspecify.annotations.Nullable;

/**
 * Lists the worlds of the whole cluster by asking every reachable node and merging the answers. It
 * never returns a partial list: if a stored world is still missing after retrying for a few
 * seconds, the request fails with 503.
 */
final class ClusterWorldList {
  private static final Duration PATIENCE = Duration.ofSeconds(3);
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private static final int MAX_LIST_BYTES = 256 << 20;

  private final ClusterMembership membership;
  private final NodeClient client;
  private final ClusterStore store;

  ClusterWorldList(ClusterMembership membership, NodeClient client, ClusterStore store) {
    this.membership = membership;
    this.client = client;
    this.store = store;
  }

  Reply take(HttpServletRequest request) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (true) {
      List<String> before = store.names();
      SortedMap<String, @Nullable Object> found = ask(request);
      Set<String> after = Set.copyOf(store.names());
      found.keySet().retainAll(after);
      String missing =
          before.stream()
              .filter(name -> after.contains(name) && !found.containsKey(name))
              .findAny()
              .orElse(null);
      if (missing == null) {
        return Reply.ok(Json.object("worlds", found.values()));
      }
      if (System.nanoTime() - deadline > 0) {
        throw StoreException.moved(missing);
      }
      LockSupport.parkNanos(RETRY_NANOS);
    }
  }

  private SortedMap<String, @Nullable Object> ask(HttpServletRequest request) {
    NodeClient.Copy copy = NodeClient.Copy.of(request, new byte[0]);
    List<CompletableFuture<String>> answers =
        membership.reachableUrls().stream()
            .map(url -> client.to(url, copy).timeout(PATIENCE.toMillis(), TimeUnit.MILLISECONDS))
            .map(
                question ->
                    new CompletableResponseListener(question, MAX_LIST_BYTES)
                        .send()
                        .handle(
                            (response, failure) ->
                                failure == null && response.getStatus() == 200
                                    ? new String(response.getContent(), UTF_8)
                                    : "{}"))
            .toList();
    SortedMap<String, @Nullable Object> found = new TreeMap<>();
    for (CompletableFuture<String> answer : answers) {
      for (Node world : ExactJson.read(answer.join()).get("worlds").elements()) {
        found.put(world.get("name").text(), world.value());
      }
    }
    return found;
  }
}
