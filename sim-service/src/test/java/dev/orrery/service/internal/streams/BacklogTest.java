package dev.orrery.service.internal.streams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.internal.store.Commit;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class BacklogTest {
  private static final int MIB = 1 << 20;

  private final ByteBudget budget = new ByteBudget(2 * MIB);
  private final ByteBudget waiting = new ByteBudget(2 * MIB);
  private final Backlog backlog = new Backlog(2 * MIB, budget, waiting, Runnable::run);

  private static final class Reader implements Backlog.Reader {
    private long cursor;

    @Override
    public long cursor() {
      return cursor;
    }

    @Override
    public void wake() {}

    void catchUp(Backlog backlog) {
      for (Segment next = backlog.read(cursor); next != null; next = backlog.read(cursor)) {
        cursor = next.end();
      }
    }
  }

  private static List<Event> kibibytes(int count) {
    return Collections.nCopies(count, Event.closed("x".repeat(1024)));
  }

  private static Reader fill(Backlog backlog) {
    Reader reader = new Reader();
    reader.cursor = backlog.join(reader);
    for (int i = 0; i < 30; i++) {
      backlog.append(kibibytes(100), Commit.DONE.ended());
      reader.catchUp(backlog);
    }
    return reader;
  }

  @Test
  void theOldestEventsGoFirst() {
    Reader reader = fill(backlog);
    assertThat(reader.cursor).isEqualTo(3000);
    assertThat(backlog.resume(new Reader(), backlog.id(0))).isEqualTo(-1);
    assertThat(backlog.resume(new Reader(), backlog.id(2000))).isEqualTo(2000);
    assertThat(backlog.resume(new Reader(), backlog.id(3001))).isEqualTo(-1);
  }

  @Test
  void theHistoryOfOneFeedDoesNotCostAnotherItsNews() {
    fill(backlog);
    Backlog other = new Backlog(2 * MIB, budget, waiting, Runnable::run);
    Reader reader = new Reader();
    other.join(reader);
    other.append(kibibytes(500), Commit.DONE.ended());
    reader.catchUp(other);
    assertThat(reader.cursor).isEqualTo(500);
    assertThat(budget.isSpent()).isTrue();
    backlog.expire(System.nanoTime(), TimeUnit.HOURS.toNanos(1));
    assertThat(budget.isSpent()).isFalse();
  }

  @Test
  void itClosesAndGivesBackItsBytesOnceNoReaderCanUseIt() {
    backlog.join(new Reader());
    backlog.append(kibibytes(3000), Commit.DONE.ended());
    backlog.expire(System.nanoTime() + TimeUnit.MINUTES.toNanos(1), Long.MAX_VALUE / 4);
    assertThat(backlog.isClosed()).isTrue();
    budget.resize(0, 2 * MIB);
    assertThat(budget.isSpent()).isFalse();
  }

  @Test
  void itOutlivesItsLastReaderByTheWindow() {
    long window = TimeUnit.HOURS.toNanos(1);
    backlog.leave(fill(backlog));
    backlog.expire(System.nanoTime() + window / 2, window);
    assertThat(backlog.hasLost(2000)).isFalse();
    backlog.expire(System.nanoTime() + window + 1, window);
    assertThat(backlog.isClosed()).isTrue();
  }

  @Test
  void aBatchLargerThanTheBufferReachesAReaderThatKeepsUp() {
    Reader reader = new Reader();
    backlog.join(reader);
    backlog.append(kibibytes(20_000), Commit.DONE.ended());
    backlog.append(kibibytes(1), Commit.DONE.ended());
    backlog.append(kibibytes(1), Commit.DONE.ended());
    assertThat(budget.isSpent()).isFalse();
    reader.catchUp(backlog);
    assertThat(reader.cursor).isEqualTo(20_002);
    assertThat(waiting.used()).isZero();
  }

  @Test
  void aLargeBatchIsRefusedWhileAllFeedsHaveTooMuchWaiting() {
    Backlog other = new Backlog(2 * MIB, budget, waiting, Runnable::run);
    assertThat(other.append(kibibytes(20_000), new CompletableFuture<>())).isTrue();
    assertThat(backlog.append(kibibytes(20_000), new CompletableFuture<>())).isFalse();
    assertThat(backlog.append(kibibytes(10), new CompletableFuture<>())).isTrue();
  }
}
