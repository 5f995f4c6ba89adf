package dev.orrery.cluster.internal;

import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.http.Reply;
import dev.orrery.service.internal.store.Store;
import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The list of all worlds, put together from those of each node. It is whole, or it is a 503. */
final class Census {
  private static final Duration PATIENCE = Duration.ofSeconds(3);
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final Membership membership;
  private final HttpClient client;
  private final Store store;

  Census(Membership membership, Forwarder forwarder, Store store) {
    this.membership = membership;
    this.client = forwarder.client;
    this.store = store;
  }

  Reply take(HttpServletRequest request) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (true) {
      Set<String> before = store.tenures().keySet();
      SortedMap<String, @Nullable Object> found = ask(request);
      Set<String> after = store.tenures().keySet();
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
        throw Problem.moving(missing);
      }
      LockSupport.parkNanos(RETRY_NANOS);
    }
  }

  private SortedMap<String, @Nullable Object> ask(HttpServletRequest request) {
    HttpRequest.Builder copy = Forwarder.copy(request, new byte[0]).timeout(PATIENCE);
    List<CompletableFuture<String>> answers =
        membership.reachableUrls().stream()
            .map(url -> copy.uri(URI.create(url + request.getRequestURI())).build())
            .map(
                question ->
                    client
                        .sendAsync(question, HttpResponse.BodyHandlers.ofString())
                        .handle(
                            (response, failure) ->
                                failure == null && response.statusCode() == 200
                                    ? response.body()
                                    : "{}")
                        .completeOnTimeout("{}", PATIENCE.toSeconds(), TimeUnit.SECONDS))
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
