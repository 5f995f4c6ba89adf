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
 * Keeps the worlds in this process in line with those that the store holds for this node's slots.
 * Pekko decides which node owns a slot. If two nodes both believe that they own one, the store's
 * owner tokens ensure that no write is lost.
 *
 * <p>A background thread, the surveyor, polls the store for changes once a second. It reads all
 * world rows only when this node gains a slot, or when a poll was missed or the store was
 * unavailable. The node serves no worlds while the {@link PauseDetector} or the {@link
 * ClusterLease} puts its ownership in doubt.
 */
final class SlotReconciler implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(SlotReconciler.class);
  private static final long WELCOME_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  /**
   * The local state of one slot. Its monitor is held whenever one of the slot's worlds is adopted
   * or released.
   */
  private static final class Place {
    volatile boolean open;

    /** Whether the slot's worlds have been adopted since it was opened. */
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
      Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("orrery-pause-detector-"));
  private final ScheduledExecutorService surveyor =
      Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("orrery-survey-"));
  private final AtomicBoolean surveyQueued = new AtomicBoolean();

  /**
   * Closes slots and loads new worlds. Its queue holds one task for each closing slot and each
   * request that has created a world.
   */
  private final ExecutorService helpers =
      Executors.newFixedThreadPool(
          Runtime.getRuntime().availableProcessors() + 1, DaemonThreads.named("orrery-slot-"));

  // Only the surveyor thread uses these fields.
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

  /** Starts running a slot on this node. Its worlds are adopted in the background. */
  void open(int slot) {
    places.get(slot).open = true;
    surveySoon();
  }

  /** Stops running a slot on this node. The future completes when its worlds are saved. */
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
   * Returns whether this node serves the world of this name. If it does, the world is either in the
   * local registry or does not exist.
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

  /** Adopts a world that another node has created, dropping any local world that it replaces. */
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
    // A world that is already registered may be newer than the rows just read, so its row is read
    // again separately.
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

  /** Reconciles one world with its row in the store. Returns false if this must be retried. */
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
