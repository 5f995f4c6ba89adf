package dev.orrery.cluster.internal;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.Tree;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A subscriber to the notes of one world, which reconnects to any node as a browser would. */
final class Follower implements AutoCloseable {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** Every note that it was ever told of, with its id. */
  final Set<String> everSeen = ConcurrentHashMap.newKeySet();

  /** The notes at the last sync. */
  volatile Set<String> synced = Set.of();

  private final Set<String> notes = new HashSet<>();
  private final Map<String, String> event = new HashMap<>();
  private String lastEventId = "";
  private volatile boolean open = true;

  Follower(String world, Supplier<Client> api) {
    Thread thread = new Thread(() -> follow(world, api));
    thread.setDaemon(true);
    thread.start();
  }

  static String note(Tree entity) {
    return entity.whole("id") + " " + entity.text("components/note");
  }

  private void follow(String world, Supplier<Client> api) {
    while (open) {
      Client node = api.get();
      String url =
          "http://%s:%d/api/worlds/%s/events?with=note&select=note&observe=add&initial&lastEventId=%s"
              .formatted(node.host(), node.port(), world, lastEventId);
      event.clear();
      try (Stream<String> lines =
          HTTP.sendAsync(
                  HttpRequest.newBuilder(URI.create(url)).build(),
                  HttpResponse.BodyHandlers.ofLines())
              .join()
              .body()) {
        lines.takeWhile(line -> open).forEach(this::read);
      } catch (CompletionException | UncheckedIOException lost) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
      }
    }
  }

  private void read(String line) {
    if (!line.isEmpty()) {
      String[] field = line.split(": ?", 2);
      event.put(field[0], field[field.length - 1]);
      return;
    }
    switch (event.getOrDefault("event", "")) {
      case "reset" -> notes.clear();
      case "add" -> {
        String note = note(Tree.parse(event.get("data")));
        everSeen.add(notes.add(note) ? note : "twice: " + note);
      }
      case "sync" -> synced = Set.copyOf(notes);
      default -> {}
    }
    lastEventId = event.getOrDefault("id", lastEventId);
    event.clear();
  }

  @Override
  public void close() {
    open = false;
  }
}
