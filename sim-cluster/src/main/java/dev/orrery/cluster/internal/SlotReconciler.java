package dev.orrery.cluster.internal;

import dev.orrery.service.internal.store.DaemonThreads;
import dev.orrery.service.internal.store.StoreException;
import dev.orrery.service.internal.store.WorldRow;
import dev.orrery.service.internal.store.WorldStore;
import dev.orrery.service.internal.worlds.WorldEntry;
import dev.orrery.service.internal.worlds.WorldRegistry;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the worlds of this process be those that the store has for this node's slots. Pekko decides
 * whose a slot is, and the store's owner tokens see to it that no mistake about that loses a write.
 *
 * <p>All rows are read only when a slot arrives or the store has been away. Otherwise it asks once
 * a second what has changed.
 */
final class SlotReconciler implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(SlotReconciler.class);
  private static final long WELCOME_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  /** One slot. Its lock covers each arrival and release of its worlds. */
  private static final class Place {
    volatile boolean open;

    /** Whether its worlds have been taken in since it was opened. */
    volatile boolean ready;
  }

  private final ClusterProperties properties;
  private final WorldRegistry worlds;
  private final WorldStore store;
  private final ClusterStore shared;
  private final ClusterLease lease;
  private final List<Place> places;
  private final PauseDetector pauseDetector = new PauseDetector(System::nanoTime);
  private final ScheduledExecutorService watch =
      Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("orrery-vigil-"));
  private final ScheduledExecutorService surveyor =
      Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("orrery-survey-"));
  private final AtomicBoolean surveyQueued = new AtomicBoolean();

  /** Each slot waits here once to be closed, and each request that has created a world. */
  private final ExecutorService helpers =
      Executors.newFixedThreadPool(
          Runtime.getRuntime().availableProcessors() + 1, DaemonThreads.named("orrery-slot-"));

  // Only the surveyor uses these.
  private final Set<String> unsettled = new HashSet<>();
  private long changesSeen = Long.MAX_VALUE;
  private long interruptionsSeen;
  private boolean missedSome;

  SlotReconciler(
      ClusterProperties properties,
      WorldRegistry worlds,
      WorldStore store,
      ClusterStore shared,
      ClusterLease lease) {
    this.properties = properties;
    this.worlds = worlds;
    this.store = store;
    this.shared = shared;
    this.lease = lease;
    this.places = Stream.generate(Place::new).limit(properties.slots()).toList();
    var unused = watch.scheduleWithFixedDelay(pauseDetector::isInDoubt, 1, 1, TimeUnit.SECONDS);
    unused = surveyor.scheduleWithFixedDelay(this::surveySoon, 1, 1, TimeUnit.SECONDS);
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
    return CompletableFuture.completedFuture(slot).thenComposeAsync(this::releaseAll, helpers);
  }

  private CompletableFuture<Void> releaseAll(int slot) {
    Place place = places.get(slot);
    synchronized (place) {
      place.ready = false;
      return CompletableFuture.allOf(
          worlds.all().stream()
              .filter(world -> properties.slotOf(world.name()) == slot)
              .map(worlds::release)
              .toArray(CompletableFuture[]::new));
    }
  }

  private Place placeOf(String name) {
    return places.get(properties.slotOf(name));
  }

  private boolean isInDoubt() {
    return pauseDetector.isInDoubt() || lease.isRefused();
  }

  /**
   * Whether this node answers for a name. If so, it has the world of that name, or there is none.
   */
  boolean answersFor(String name) {
    Place place = placeOf(name);
    if (!place.open || isInDoubt()) {
      return false;
    }
    if (worlds.find(name) == null) {
      follow(name);
    }
    return true;
  }

  /** Takes in a world that another node has created, in place of any that it has replaced. */
  CompletableFuture<?> welcome(String name) {
    return CompletableFuture.runAsync(
        () -> {
          long deadline = System.nanoTime() + WELCOME_NANOS;
          while (!follow(name) && deadline - System.nanoTime() > 0) {
            LockSupport.parkNanos(RETRY_NANOS);
          }
        },
        helpers);
  }

  private void surveySoon() {
    if (!surveyQueued.getAndSet(true)) {
      surveyor.execute(this::surveyLogged);
    }
  }

  private void surveyLogged() {
    surveyQueued.set(false);
    boolean missedBefore = missedSome;
    missedSome = true;
    try {
      if (!isInDoubt()) {
        survey(missedBefore);
        missedSome = false;
      }
    } catch (StoreException storeAway) {
      // The next survey reads all rows.
    } catch (RuntimeException | OutOfMemoryError e) {
      log.error("Cannot find this node's worlds", e);
    }
  }

  private void survey(boolean missedBefore) {
    long interruptions = store.interruptions();
    boolean all = missedBefore || interruptions != interruptionsSeen;
    ClusterStore.Changes changes = shared.changesSince(changesSeen);
    List<Place> arrivals =
        places.stream().filter(place -> place.open && (all || !place.ready)).toList();
    if (!arrivals.isEmpty()) {
      takeIn(arrivals);
    }
    unsettled.addAll(changes.names());
    unsettled.removeIf(this::follow);
    changesSeen = changes.next();
    interruptionsSeen = interruptions;
  }

  private void takeIn(List<Place> arrivals) {
    Map<Place, List<WorldRow>> stored =
        store.rows().stream().collect(Collectors.groupingBy(row -> placeOf(row.name())));
    // What is here already may be newer than those rows, so it is read again by itself.
    worlds.all().stream()
        .map(WorldEntry::name)
        .filter(name -> arrivals.contains(placeOf(name)))
        .forEach(unsettled::add);
    for (Place place : arrivals) {
      synchronized (place) {
        if (place.open) {
          stored.getOrDefault(place, List.of()).forEach(worlds::adopt);
          place.ready = true;
        }
      }
    }
  }

  /** Brings one world in line with the store, and tells whether nothing is left to do. */
  private boolean follow(String name) {
    Place place = placeOf(name);
    synchronized (place) {
      return !place.open || (!isInDoubt() && worlds.follow(name, store.row(name)));
    }
  }

  @Override
  public void close() {
    watch.shutdownNow();
    surveyor.shutdownNow();
    helpers.shutdownNow();
  }
}
