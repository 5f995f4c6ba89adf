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
 * The recent events of one feed, numbered from 0, and the readers that wait for them.
 *
 * <p>The world only appends a batch, which costs it the same whoever reads. Both the batches that
 * wait to be encoded and the encoded bytes are bounded: when either overflows, the oldest events
 * go, and a reader that still needed them is told so. Once no reader, present or returning, can use
 * what is left, the backlog closes, so that a stalled client costs no more work.
 */
final class Backlog {
  /** Events that wait to be encoded are counted at this size, which is about what they hold. */
  private static final int WAITING_EVENT_BYTES = 128;

  /** What a feed may keep even when all feeds together are past their budget. */
  private static final long GUARANTEED_BYTES = 64 * 1024;

  private static final long SMALL_BATCH = GUARANTEED_BYTES / WAITING_EVENT_BYTES;

  /** For this long, a batch that is larger than the buffer is encoded no faster than it is read. */
  private static final long PACING_NANOS = TimeUnit.SECONDS.toNanos(10);

  private static final Logger log = LoggerFactory.getLogger(Backlog.class);

  /** Someone who reads. */
  interface Reader {
    /** The number of the next event that it needs. */
    long cursor();

    /** There may be something new. This must not block. */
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

  // floor <= encoded <= end: the events from floor on are kept, and those from encoded on wait.
  private long floor;
  private long encoded;
  private long end;

  /** The furthest that any reader has come, and so the latest point from which one can resume. */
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

  /** The id that a client sends back to go on with the event of this number. */
  String id(long next) {
    return epoch + "-" + next;
  }

  /** Adds a reader at the point that an id names, and returns that; -1 if it is not kept. */
  synchronized long resume(Reader reader, String id) {
    String number = id.startsWith(epoch + "-") ? id.substring(epoch.length() + 1) : "";
    long next = number.matches("[0-9]{1,18}") ? Long.parseLong(number) : -1;
    if (closed || next < floor || next > furthest) {
      return -1;
    }
    readers.add(reader);
    return next;
  }

  /** Adds a reader after the last event, and returns that point; -1 if the backlog has closed. */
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

  /** Nobody can come back, so it closes as soon as its readers have left. */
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

  /** Whether the event of this number is gone. */
  synchronized boolean hasLost(long next) {
    return closed || next < floor;
  }

  /** The segment that holds this event; null if it is lost or not encoded yet. */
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
   * Appends events, however many, unless all feeds together have too many waiting and this one
   * would have more than its share. Tells whether it has.
   *
   * @param stored tells when they may be sent, or that they never may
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

  /** A batch holds all of its memory until its last event is encoded. */
  private void accountWaiting() {
    long now = waiting.isEmpty() ? 0 : (end - waiting.firstKey()) * WAITING_EVENT_BYTES;
    waitingBudget.resize(waitingBytes, now);
    waitingBytes = now;
  }

  /** Only feeds above their share give way, or one's old history would cost another its news. */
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
   * Whether more of a batch could push out a part of it that even the fastest reader still needs.
   */
  private boolean isAheadOfReaders() {
    return unreadBytes > allowance() / 2
        && !readers.isEmpty()
        && encoded > waiting.firstKey()
        && expiredNanos - waiting.firstEntry().getValue().madeNanos < PACING_NANOS;
  }

  /** Encodes one segment and then goes to the back of the line, so that feeds take turns. */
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

  /** The world is ending, and the store will never have what these events show. */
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

  /** Closes if nobody has read for the whole window; otherwise drops what nobody can want back. */
  synchronized void expire(long nowNanos, long windowNanos) {
    expiredNanos = nowNanos;
    if (readers.isEmpty() && nowNanos - idleSinceNanos > windowNanos) {
      close();
    }
    trim();
    // A client's departure is noticed late, so what it may have missed is kept for twice as long.
    dropRead(nowNanos, 2 * windowNanos);
    encodeSoon();
  }

  /** Drops all that only a returning client could want, and closes if it has no reader. */
  synchronized void dropHistory() {
    if (readers.isEmpty()) {
      close();
    }
    dropRead(System.nanoTime(), 0);
  }

  /** Drops the events that all readers have had, once they are so old. */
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
