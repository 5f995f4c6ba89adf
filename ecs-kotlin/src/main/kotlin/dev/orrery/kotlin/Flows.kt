package dev.orrery.kotlin

import dev.orrery.ecs.Change
import dev.orrery.ecs.Emitted
import dev.orrery.ecs.EntityState
import dev.orrery.ecs.Observer
import dev.orrery.ecs.Query1
import dev.orrery.ecs.Store
import dev.orrery.ecs.World

@PublishedApi internal const val DEFAULT_CAPACITY: Int = 65_536

/** The net changes of each flush, as [Observer.onFlush] gives them. */
public fun Observer.asFlow(capacity: Int = DEFAULT_CAPACITY): WorldFlow<Change> =
  WorldFlow(capacity) { send -> onFlush { send(it.asSequence()) } }

/** The net changes of one component in each flush, among the entities that [filter] leaves. */
public inline fun <reified T : Any> World.observeAsFlow(
  capacity: Int = DEFAULT_CAPACITY,
  noinline filter: Query1<T>.() -> Query1<T> = { this },
): WorldFlow<ValueChange<T>> = observeAsFlow(store<T>(), capacity, filter)

/** The net changes of one component in each flush, among the entities that [filter] leaves. */
public fun <T : Any> World.observeAsFlow(
  store: Store<T>,
  capacity: Int = DEFAULT_CAPACITY,
  filter: Query1<T>.() -> Query1<T> = { this },
): WorldFlow<ValueChange<T>> {
  val observer = query(store).filter().observe().watching(store.name)
  return WorldFlow(capacity) { send ->
    observer.onFlush { changes -> send(changes.asSequence().map { it.of(store) }) }
  }
}

/** The events that systems and rules send with [World.emit]. */
public fun World.emittedAsFlow(capacity: Int = DEFAULT_CAPACITY): WorldFlow<Emitted> =
  WorldFlow(capacity) { send -> onEmit { send(it.asSequence()) } }

private fun <T : Any> Change.of(store: Store<T>): ValueChange<T> {
  fun EntityState.value(): T =
    checkNotNull(getOrNull(store)) {
      "Cannot tell of ${store.name} of $entity: it is null. Use Observer.asFlow, which allows that."
    }
  return when (kind) {
    Change.Kind.ADD -> ValueChange.Added(entity, current.value())
    Change.Kind.CHANGE -> ValueChange.Changed(entity, current.value(), old.value())
    Change.Kind.REMOVE -> ValueChange.Removed(entity, old.value())
  }
}
