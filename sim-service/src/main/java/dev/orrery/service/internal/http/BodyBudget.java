package dev.orrery.service.internal.http;

import dev.orrery.spec.internal.memory.Heap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;

/** The memory that large bodies share while they are read, so that many cannot fill the heap. */
final class BodyBudget {
  /** A body up to this size takes nothing from the budget. */
  static final int SMALL_BYTES = 1 << 16;

  /** Its bytes, its text, its tree and its journal entry. */
  private static final int MEMORY_PER_BYTE = 16;

  private static final long WAIT_SECONDS = 1;

  private final Heap heap;
  private final int kibibytes;
  private final Semaphore free;

  BodyBudget(long bytes, Heap heap) {
    this.heap = heap;
    this.kibibytes = (int) Math.min(bytes >> 10, Integer.MAX_VALUE);
    this.free = new Semaphore(kibibytes, true);
  }

  /** Takes the share of a body of this size, until this thread is done with its request. */
  void take(long size) {
    int share = (int) Math.min(kibibytes, (size * MEMORY_PER_BYTE) >> 10);
    RequestAttributes request = RequestContextHolder.getRequestAttributes();
    if (request == null) {
      // A filter ahead of all routes reads it, only to pass it on.
      return;
    }
    try {
      take(share, size, request);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Problem.shuttingDown();
    }
  }

  private void take(int share, long size, RequestAttributes request) throws InterruptedException {
    if (!free.tryAcquire(share, WAIT_SECONDS, TimeUnit.SECONDS)) {
      throw new Problem(Problem.Kind.BUSY, "Other large bodies are being read. Try again shortly.");
    }
    request.registerDestructionCallback(
        BodyBudget.class.getName(), () -> free.release(share), RequestAttributes.SCOPE_REQUEST);
    if (heap.staysAtBrink(2 * size)) {
      throw heap.refuse("a body of this size");
    }
  }
}
