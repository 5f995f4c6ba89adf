package dev.orrery.cluster.internal;

import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.store.Daemons;
import dev.orrery.service.internal.store.Store;
import dev.orrery.service.internal.store.Tenure;
import dev.orrery.service.internal.worlds.LocalWorlds;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the worlds that run here be those that the store has for this node's slots. Pekko decides
 * whose a slot is, and the store's owner tokens see to it that no mistake about that loses a write.
 */
final class Residents implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Residents.class);

  /** One slot. Its lock covers each loading and release of its worlds. */
  private static final class Place {
    volatile boolean open;

    /** Whether its worlds have been loaded since it was opened. */
    volatile boolean ready;

    final AtomicBoolean queued = new AtomicBoolean();
  }

  private final ClusterProperties properties;
  private final LocalWorlds worlds;
  private final Store store;
  private final List<Place> places;
  private final Vigil vigil = new Vigil(System::nanoTime);
  private final ScheduledExecutorService timer =
      Executors.newScheduledThreadPool(2, Daemons.named("orrery-watch-"));
  private final AtomicBoolean surveyQueued = new AtomicBoolean();

  /**
   * Each slot waits here once to be loaded or closed, and each request that has created a world.
   */
  private final ExecutorService loaders =
      Executors.newFixedThreadPool(
          Runtime.getRuntime().availableProcessors() + 1, Daemons.named("orrery-load-"));

  Residents(ClusterProperties properties, LocalWorlds worlds, Store store) {
    this.properties = properties;
    this.worlds = worlds;
    this.store = store;
    this.places = Stream.generate(Place::new).limit(properties.slots()).toList();
    var unused = timer.scheduleWithFixedDelay(vigil::isInDoubt, 1, 1, TimeUnit.SECONDS);
    unused = timer.scheduleWithFixedDelay(this::surveySoon, 2, 2, TimeUnit.SECONDS);
  }

  /** This node is to run a slot. */
  void open(int slot) {
    places.get(slot).open = true;
    surveySoon();
  }

  /** This node is to run a slot no longer. The result comes when its worlds are saved. */
  CompletableFuture<?> close(int slot) {
    Place place = places.get(slot);
    place.open = false;
    place.ready = false;
    return CompletableFuture.completedFuture(slot).thenComposeAsync(this::releaseAll, loaders);
  }

  private CompletableFuture<Void> releaseAll(int slot) {
    synchronized (places.get(slot)) {
      return CompletableFuture.allOf(
          running().stream()
              .filter(name -> properties.slotOf(name) == slot)
              .map(name -> worlds.release(name, false))
              .toArray(CompletableFuture[]::new));
    }
  }

  /**
   * Whether this node answers for a name. If so, a world of that name runs here, or there is none.
   */
  boolean answersFor(String name) {
    Place place = places.get(properties.slotOf(name));
    if (!place.open || vigil.isInDoubt()) {
      return false;
    }
    if (worlds.tenure(name) != null) {
      return true;
    }
    // No request thread waits while a whole slot is loaded.
    if (place.ready) {
      follow(place, name);
    }
    return place.ready;
  }

  /** Loads a world that another node has created, in place of any that it has replaced. */
  CompletableFuture<?> welcome(String name) {
    Place place = places.get(properties.slotOf(name));
    return CompletableFuture.runAsync(() -> logged(() -> follow(place, name)), loaders);
  }

  private void surveySoon() {
    if (!surveyQueued.getAndSet(true)) {
      timer.execute(() -> logged(this::survey));
    }
  }

  /** Finds the slots whose worlds are not as the store has them. */
  private void survey() {
    surveyQueued.set(false);
    // Before the store is read, so that a slot is ready only by a list from after its opening.
    List<Integer> open =
        IntStream.range(0, places.size()).filter(slot -> places.get(slot).open).boxed().toList();
    Map<String, Tenure> stored = store.tenures();
    Map<Integer, List<String>> astray =
        Stream.concat(stored.keySet().stream(), running().stream())
            .filter(name -> !Objects.equals(stored.get(name), worlds.tenure(name)))
            .collect(Collectors.groupingBy(properties::slotOf));
    for (int slot : open) {
      Place place = places.get(slot);
      List<String> names = astray.getOrDefault(slot, List.of());
      if ((!place.ready || !names.isEmpty()) && !place.queued.getAndSet(true)) {
        loaders.execute(
            () ->
                logged(
                    () -> {
                      place.queued.set(false);
                      names.forEach(name -> follow(place, name));
                      place.ready = place.open;
                    }));
      }
    }
  }

  /** Drops or loads one world, as the store has it now. */
  private void follow(Place place, String name) {
    synchronized (place) {
      if (!place.open || vigil.isInDoubt()) {
        return;
      }
      Tenure running = worlds.tenure(name);
      Tenure stored = store.tenure(name);
      if (running != null && !running.equals(stored)) {
        var unused = worlds.release(name, stored == null || stored.id() != running.id());
      }
      if (stored != null && !stored.equals(running)) {
        worlds.load(name);
      }
    }
  }

  private List<String> running() {
    return worlds.all().stream().map(world -> world.info().name()).toList();
  }

  private static void logged(Runnable work) {
    try {
      work.run();
    } catch (Problem storeAway) {
      // The next survey tries again.
    } catch (RuntimeException | OutOfMemoryError e) {
      log.error("Cannot load this node's worlds", e);
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
    loaders.shutdownNow();
  }
}
