package dev.orrery.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.ecs.Registration;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.access.WorldAccess;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.memory.NoRoomException;
import dev.orrery.service.internal.store.StoreException;
import dev.orrery.service.internal.streams.Subscriptions;
import dev.orrery.service.internal.worlds.Worlds;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.document.DocumentException;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.document.Documents;
import dev.orrery.spec.internal.document.Format;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.TransientDataAccessResourceException;

/**
 * The blocking adapter between the public API and the asynchronous {@link Worlds} interface, which
 * the HTTP routes also use. It waits for each result, and translates HTTP and store errors into the
 * exceptions that {@link Orrery} documents.
 */
final class Calls {
  /**
   * Matches the names of the threads that run a world's systems, either live or during a replay.
   */
  private static final Pattern WORLD_THREADS = Pattern.compile("orrery-(world|load)-");

  private final Worlds worlds;
  private final Subscriptions subscriptions;
  private final DocumentLimits limits;
  private volatile boolean open;

  Calls(Worlds worlds, Subscriptions subscriptions, DocumentLimits limits) {
    this.subscriptions = subscriptions;
    this.worlds = worlds;
    this.limits = limits;
  }

  /**
   * Allows calls from now on. All beans exist by this time, so the systems of a loaded world can
   * find the ones they need.
   */
  void open() {
    open = true;
  }

  Node parse(String document) {
    return parse(document.getBytes(UTF_8));
  }

  Node parse(byte[] document) {
    try {
      return Node.root(Documents.read(document, Format.UNKNOWN, null, limits));
    } catch (DocumentException e) {
      throw new WorldException(
          e.isPastLimit() ? WorldException.Kind.LIMIT : WorldException.Kind.INVALID,
          String.valueOf(e.getMessage()));
    }
  }

  Node plain(@Nullable Object value) {
    return parse(PlainData.toJson(value));
  }

  List<String> names() {
    return await(all -> CompletableFuture.completedFuture(all.names()));
  }

  Registration subscribe(String world, EventFilter filter, Consumer<WorldEvent> listener) {
    Subscriptions.Opened opened =
        subscriptions.subscribe(
            world,
            filter.topic,
            filter.initial,
            (name, event) -> listener.accept(TypedEvents.of(name, event)));
    try {
      if (open) {
        await(all -> opened.begun());
        // A sleeping world must be loaded before it can send its initial entities.
        if (filter.initial && names().contains(world)) {
          await(all -> all.describe(world));
        }
      }
      return opened.registration();
    } catch (RuntimeException refusal) {
      opened.registration().close();
      throw refusal;
    }
  }

  <T extends @Nullable Object> T await(Function<Worlds, CompletableFuture<T>> call) {
    if (!open) {
      throw new IllegalStateException(
          "Cannot use a world while beans are being made: its systems may need them. Use an ApplicationRunner, or declare it under orrery.worlds.");
    }
    if (WORLD_THREADS.matcher(WorldAccess.originThread().getName()).lookingAt()) {
      throw new IllegalStateException(
          "Cannot wait for a world inside a system, observer or read: it might wait for itself. Use the World at hand, or another thread.");
    }
    try {
      return call.apply(worlds).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? translate(cause) : e;
    } catch (Problem | StoreException e) {
      throw translate(e);
    }
  }

  private static RuntimeException translate(RuntimeException failure) {
    if (!(failure instanceof Problem
        || failure instanceof StoreException
        || failure instanceof NoRoomException)) {
      return failure;
    }
    Problem problem = Problem.of(failure, false);
    String message = String.valueOf(problem.getMessage());
    return switch (problem.kind()) {
      case BUSY, UNAVAILABLE -> new TransientDataAccessResourceException(message);
      case INTERNAL -> new IllegalStateException(message);
      case NOT_FOUND -> new WorldException(WorldException.Kind.NOT_FOUND, message);
      case PAST_LIMIT -> new WorldException(WorldException.Kind.LIMIT, message);
      case CONFLICT -> WorldException.conflict(message);
      default -> WorldException.invalid(message);
    };
  }
}
