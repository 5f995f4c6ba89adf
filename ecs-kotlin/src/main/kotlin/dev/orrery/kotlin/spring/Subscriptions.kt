package dev.orrery.kotlin.spring

import dev.orrery.kotlin.classes
import dev.orrery.service.EventFilter
import dev.orrery.service.WorldEvent
import dev.orrery.service.WorldHandle
import kotlin.reflect.KClass
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.channels.awaitClose
import kotlinx.coroutines.channels.trySendBlocking
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.callbackFlow
import kotlinx.coroutines.flow.flowOn

/**
 * The events of [WorldHandle.subscribe]. Each collector has a subscription of its own while it
 * collects, and one that falls far behind gets a [WorldEvent.Reset].
 */
public fun WorldHandle.events(filter: EventFilter = EventFilter.all()): Flow<WorldEvent> =
  callbackFlow {
    val subscription = subscribe(filter) { trySendBlocking(it) }
    awaitClose(subscription::close)
  }
  .flowOn(Dispatchers.IO)

/** Only entities that have all of these. */
public fun EventFilter.with(vararg components: KClass<*>): EventFilter = with(*classes(components))

/** Only entities that have none of these. */
public fun EventFilter.without(vararg components: KClass<*>): EventFilter =
  without(*classes(components))

/** Watches and shows these components. */
public fun EventFilter.select(vararg components: KClass<*>): EventFilter =
  select(*classes(components))
