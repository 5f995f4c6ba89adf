package dev.orrery.service.internal.streams;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A bounded buffer of the recent events of one {@link EventFeed}, shared by all its readers. Events
 * are numbered from 0, and each reader has its own cursor.
 *
 * <p>The world's thread only appends batches, at a cost that does not depend on the readers. Once a
 * batch is stored, a stream thread encodes it into {@link Segment}s, once for all readers, and
 * wakes them. The mutable state is guarded by this object's monitor, but encoding happens outside
 * it.
 *
 * <p>Both the unencoded batches and the encoded bytes are bounded. When either overflows, the
 * oldest events are dropped, and a reader that still needed them finds out through {@link
 * #hasLost}. Once no connected or reconnecting reader can use what is left, the backlog closes, so
 * that a stalled client causes no more work.
 */
final class Backlog {
  /** The estimated heap size of an event that is not yet encoded. */
  private static final int WAITING_EVENT_BYTES = 128;

  /** The bytes that a feed may keep even when the budget shared by all feeds is exceeded. */
  private static final long GUARANTEED_BYTES = 64 * 1024;

  private static final long SMALL_BATCH = GUARANTEED_BYTES / WAITING_EVENT_BYTES;

  /**
   * For this long, a batch that is larger than the buffer is encoded only as fast as it is read.
   */
  private static final long PACING_NANOS = TimeUnit.SECONDS.toNanos(10);

  private static final Logger log = LoggerFactory.getLogger(Backlog.class);

  /** A consumer with a position in the backlog. */
  interface Reader {
    /** Returns the number of the next event that the reader needs. */
    long cursor();

    /** Signals that there may be new events. This must not block. */
    void wake();
  }

  private record Waiting(List<Event> events, CompletableFuture<Boolean> stored, long madeNanos) {}

  private final String epoch = Long.toString(ThreadLocalRandom.current().nextLong() >>> 1, 36);
  private final long capacity;
  private final ByteBudget budget;
  private final ByteBudget waitingBudget;
  private final Executor encoder;
  private final Set<Reader> readers = ConcurrentHashMap.newKeySet();
  private final NavigableMap<Long, Segment> segments = new TreeMap<>();
  private final NavigableMap<Long, Waiting> waiting = new TreeMap<>();

  // Invariant: floor <= encoded <= end. Events from floor up to encoded are in segments, and those
  // from encoded up to
  // end are waiting to be encoded.
  private long floor;
  private long encoded;
  private long end;

  /**
   * The highest position that any reader has reached, and so the latest from which a client can
   * resume.
   */
  private long furthest;

  private long bytes;
  private long waitingBytes;

  /** The bytes of the segments past {@link #furthest}. */
  private long unreadBytes;

  private boolean encoding;
  private boolean retired;
  private boolean closed;
  private long idleSinceNanos = System.nanoTime();

  /** When {@link #expire} was last called. */
  private long expiredNanos = idleSinceNanos;

  Backlog(long capacity, ByteBudget budget, ByteBudget waitingBudget, Executor encoder) {
    this.waitingBudget = waitingBudget;
    this.capacity = capacity;
    this.budget = budget;
    this.encoder = encoder;
  }

  /** Returns the event id that a client sends back to resume at the event of this number. */
  String id(long next) {
    return epoch + "-" + next;
  }

  /**
   * Adds a reader at the position that an event id names. Returns that position, or -1 if it is not
   * available.
   */
  synchronized long resume(Reader reader, String id) {
    String number = id.startsWith(epoch + "-") ? id.substring(epoch.length() + 1) : "";
    long next = number.matches("[0-9]{1,18}") ? Long.parseLong(number) : -1;
    if (closed || next < floor || next > furthest) {
      return -1;
    }
    readers.add(reader);
    return next;
  }

  /** Adds a reader after the last event. Returns that position, or -1 if the backlog is closed. */
  synchronized long join(Reader reader) {
    if (closed) {
      return -1;
    }
    readers.add(reader);
    furthest = end;
    unreadBytes = 0;
    encodeSoon();
    return end;
  }

  synchronized void leave(Reader reader) {
    if (readers.remove(reader) && readers.isEmpty()) {
      idleSinceNanos = System.nanoTime();
      if (retired) {
        close();
      }
    }
  }

  /**
   * Makes the backlog close as soon as it has no readers, because no client can resume from it any
   * more.
   */
  synchronized void retire() {
    retired = true;
    if (readers.isEmpty()) {
      close();
    }
  }

  synchronized long end() {
    return end;
  }

  synchronized boolean isClosed() {
    return closed;
  }

  boolean isIdle() {
    return readers.isEmpty();
  }

  /** Returns whether the event of this number has been dropped. */
  synchronized boolean hasLost(long next) {
    return closed || next < floor;
  }

  /**
   * Returns the segment that holds the event of this number, or null if it was dropped or is not
   * yet encoded.
   */
  synchronized @Nullable Segment read(long next) {
    if (hasLost(next) || next >= encoded) {
      return null;
    }
    Segment segment = requireNonNull(segments.floorEntry(next)).getValue();
    if (segment.end() > furthest) {
      furthest = segment.end();
      unreadBytes -= segment.weight();
      encodeSoon();
    }
    return segment;
  }

  /**
   * Appends a batch of any size. Returns false instead if the batch is large, the shared budget for
   * unencoded events is exceeded, and this feed would hold more than its share.
   *
   * @param stored completes with true when the events may be sent, or with false if they must never
   *     be sent
   */
  synchronized boolean append(List<Event> batch, CompletableFuture<Boolean> stored) {
    if (waitingBytes > allowance() && waitingBytes - largestWaitingBytes() > allowance()) {
      waiting.clear();
      encoded = end;
      dropBefore(end);
      accountWaiting();
    }
    long wanted = waitingBytes + (long) batch.size() * WAITING_EVENT_BYTES;
    if (waitingBudget.isSpent() && batch.size() > SMALL_BATCH && wanted > waitingBudget.share()) {
      return false;
    }
    if (!closed) {
      waiting.put(end, new Waiting(batch, stored, System.nanoTime()));
      end += batch.size();
      accountWaiting();
      encodeSoon();
    }
    return true;
  }

  private long largestWaitingBytes() {
    return WAITING_EVENT_BYTES
        * waiting.values().stream().mapToLong(batch -> batch.events.size()).max().orElse(0);
  }

  /**
   * Updates the memory estimate for unencoded events. A batch counts in full until its last event
   * is encoded.
   */
  private void accountWaiting() {
    long now = waiting.isEmpty() ? 0 : (end - waiting.firstKey()) * WAITING_EVENT_BYTES;
    waitingBudget.resize(waitingBytes, now);
    waitingBytes = now;
  }

  /**
   * Returns how many bytes this feed may keep. When the shared budget is exceeded, only feeds above
   * their share must shrink. Otherwise one feed's old events would push out another's new ones.
   */
  private long allowance() {
    return budget.isSpent()
        ? Math.min(capacity, Math.max(GUARANTEED_BYTES, budget.share()))
        : capacity;
  }

  private void encodeSoon() {
    if (!encoding && !waiting.isEmpty() && !isAheadOfReaders()) {
      encoding = true;
      var unused = waiting.firstEntry().getValue().stored.thenRunAsync(this::encodeOne, encoder);
    }
  }

  /**
   * Returns whether encoding should pause, because more of this batch could evict a part that even
   * the fastest reader still needs.
   */
  private boolean isAheadOfReaders() {
    return unreadBytes > allowance() / 2
        && !readers.isEmpty()
        && encoded > waiting.firstKey()
        && expiredNanos - waiting.firstEntry().getValue().madeNanos < PACING_NANOS;
  }

  /**
   * Encodes one segment and then resubmits itself to the executor, so that feeds share the threads
   * fairly.
   */
  private void encodeOne() {
    long first;
    Map.Entry<Long, Waiting> batch;
    synchronized (this) {
      first = encoded;
      batch = waiting.firstEntry();
    }
    try {
      // After an overflow, this may be a later batch than the one that was waited for.
      if (batch != null && batch.getValue().stored.isDone()) {
        long base = batch.getKey();
        if (batch.getValue().stored.join()) {
          store(
              Segment.encode(
                  first, batch.getValue().events, (int) (first - base), i -> id(base + i + 1)));
        } else {
          withdrawWaiting();
        }
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      log.error("Cannot encode events; their streams are reset", e);
      close();
    } finally {
      synchronized (this) {
        encoding = false;
        encodeSoon();
      }
    }
    readers.forEach(Reader::wake);
  }

  /**
   * Discards the unencoded events, because the world is ending and their changes will never be
   * stored.
   */
  private synchronized void withdrawWaiting() {
    waiting.clear();
    end = encoded;
    accountWaiting();
  }

  private synchronized void store(Segment segment) {
    if (closed || segment.first() != encoded) {
      return;
    }
    encoded = segment.end();
    Map.Entry<Long, Waiting> batch = requireNonNull(waiting.firstEntry());
    if (batch.getKey() + batch.getValue().events.size() == encoded) {
      waiting.pollFirstEntry();
      accountWaiting();
    }
    segments.put(segment.first(), segment);
    unreadBytes += segment.end() > furthest ? segment.weight() : 0;
    account(segment.weight());
    trim();
  }

  private void trim() {
    while (segments.size() > 1 && bytes > allowance()) {
      dropBefore(requireNonNull(segments.firstEntry()).getValue().end());
    }
  }

  private void dropBefore(long next) {
    floor = next;
    while (!segments.isEmpty() && segments.firstKey() < next) {
      account(-requireNonNull(segments.pollFirstEntry()).getValue().weight());
    }
    if (furthest < floor) {
      close();
    }
  }

  private void account(long more) {
    budget.resize(bytes, bytes + more);
    bytes += more;
  }

  /**
   * Closes the backlog if it has had no reader for the whole resume window, and drops events that
   * are too old to resume from.
   */
  synchronized void expire(long nowNanos, long windowNanos) {
    expiredNanos = nowNanos;
    if (readers.isEmpty() && nowNanos - idleSinceNanos > windowNanos) {
      close();
    }
    trim();
    // A disconnect is detected late, so the events that the client may have missed are kept for
    // twice the window.
    dropRead(nowNanos, 2 * windowNanos);
    encodeSoon();
  }

  /**
   * Drops the events that only a reconnecting client could need, and closes the backlog if it has
   * no reader.
   */
  synchronized void dropHistory() {
    if (readers.isEmpty()) {
      close();
    }
    dropRead(System.nanoTime(), 0);
  }

  /** Drops the segments that all readers have passed and that are at least this old. */
  private void dropRead(long nowNanos, long ageNanos) {
    long needed = readers.stream().mapToLong(Reader::cursor).min().orElse(floor);
    while (!segments.isEmpty()) {
      Segment oldest = requireNonNull(segments.firstEntry()).getValue();
      if (oldest.end() > needed || nowNanos - oldest.madeNanos() < ageNanos) {
        return;
      }
      dropBefore(oldest.end());
    }
  }

  synchronized void close() {
    closed = true;
    waiting.clear();
    segments.clear();
    accountWaiting();
    account(-bytes);
    readers.forEach(Reader::wake);
  }
}
