package dev.orrery.kotlin

import dev.orrery.ecs.Registration
import dev.orrery.ecs.internal.Internal
import java.util.concurrent.atomic.AtomicBoolean
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.FlowCollector
import kotlinx.coroutines.flow.emitAll

/**
 * What a world has told an observer since this was made, for one collector on any thread.
 *
 * It listens from the start, so nothing is missed before collection begins. The world never waits
 * for it: a collector that falls more than the capacity behind gets all that was buffered, and then
 * a [FlowOverflowException].
 */
public class WorldFlow<out T>
@Internal
internal constructor(
  private val capacity: Int,
  listen: (send: (Sequence<T>) -> Unit) -> Registration,
) : Flow<T>, AutoCloseable {
  init {
    require(capacity in 1..<Int.MAX_VALUE) {
      "Cannot buffer $capacity events: give a capacity above 0 and below Int.MAX_VALUE."
    }
  }

  private val buffer = Channel<T>(capacity)
  private val collected = AtomicBoolean()
  private val registration = listen(::send)

  /** Runs on the world's thread, the only one that may take the observer out. */
  private fun send(events: Sequence<T>) {
    try {
      if (events.any { buffer.trySend(it).isFailure }) {
        end(FlowOverflowException(capacity))
      }
    } catch (unreadable: RuntimeException) {
      end(unreadable)
    }
  }

  /** A buffer that is closed already keeps its first cause. */
  private fun end(cause: RuntimeException) {
    buffer.close(cause)
    registration.close()
  }

  override suspend fun collect(collector: FlowCollector<T>) {
    check(collected.compareAndSet(false, true)) {
      "Cannot collect a world's flow twice. Make another, or share this one with shareIn."
    }
    collector.emitAll(buffer)
  }

  /**
   * Ends the flow after what is buffered. Any thread may call it. The observer leaves the world at
   * its next event, as it does when the collector stops.
   */
  override fun close() {
    buffer.close()
  }
}

/** Ends a [WorldFlow] whose collector fell behind. All events before it were delivered. */
public class FlowOverflowException @Internal internal constructor(capacity: Int) :
  RuntimeException(
    "The collector fell more than $capacity events behind the world, so later ones are lost. " +
      "Collect faster or raise the capacity, and begin again from a query."
  )
