package dev.orrery.kotlin

import dev.orrery.ecs.Entity
import dev.orrery.ecs.Query
import dev.orrery.ecs.Query1
import dev.orrery.ecs.Query2
import dev.orrery.ecs.Query3
import dev.orrery.ecs.Query4
import dev.orrery.ecs.ValueObserver
import dev.orrery.ecs.View
import dev.orrery.ecs.World
import dev.orrery.ecs.internal.Internal
import kotlin.reflect.KClass

// Nothing here wraps each or update. A loop is generated for its callback's class, and a wrapper
// would give all callbacks one class, and so one slow loop.

/** The entities that have this component. */
public inline fun <reified A : Any> World.query(): Query1<A> = query(A::class.java)

/** The entities that have these components. */
@JvmName("query2")
public inline fun <reified A : Any, reified B : Any> World.query(): Query2<A, B> =
  query(A::class.java, B::class.java)

/** The entities that have these components. */
@JvmName("query3")
public inline fun <reified A : Any, reified B : Any, reified C : Any> World.query():
  Query3<A, B, C> = query(A::class.java, B::class.java, C::class.java)

/** The entities that have these components. */
@JvmName("query4")
public inline fun <reified A : Any, reified B : Any, reified C : Any, reified D : Any> World
  .query(): Query4<A, B, C, D> = query(A::class.java, B::class.java, C::class.java, D::class.java)

/** Only entities that also have all of these. */
public fun <Q : Query<Q>> Query<Q>.with(vararg components: KClass<*>): Q =
  with(*classes(components))

/** Only entities that also have at least one of these. */
public fun <Q : Query<Q>> Query<Q>.withAny(vararg components: KClass<*>): Q =
  withAny(*classes(components))

/** Only entities that have none of these. */
public fun <Q : Query<Q>> Query<Q>.without(vararg components: KClass<*>): Q =
  without(*classes(components))

/** Also entities that these hidden components would leave out. */
public fun <Q : Query<Q>> Query<Q>.including(vararg hidden: KClass<*>): Q =
  including(*classes(hidden))

/** Also entities that lack these. Callbacks get null, so give those parameters a nullable type. */
public fun <Q : Query<Q>> Query<Q>.optional(vararg components: KClass<*>): Q =
  optional(*classes(components))

/** Begins an observer of one component. */
public inline fun <reified T : Any> World.observe(): ValueObserver<T> = observe(T::class.java)

/** Only entities that also have these. */
public fun <T : Any> ValueObserver<T>.with(vararg components: KClass<*>): ValueObserver<T> =
  with(*classes(components))

/** Only entities that have none of these. */
public fun <T : Any> ValueObserver<T>.without(vararg components: KClass<*>): ValueObserver<T> =
  without(*classes(components))

@Internal
internal fun classes(components: Array<out KClass<*>>): Array<Class<*>> =
  Array(components.size) { components[it].java }

/** The entities that have the components which are the properties of the data class [V]. */
public inline fun <reified V : Any> World.view(): View<V> = view(V::class.java)

/** This view, whose updates may set these components too. */
public fun <V : Any> View<V>.writes(vararg components: KClass<*>): View<V> =
  writes(*classes(components))

/**
 * Only entities of which one of these was added or has changed since the running system last ran.
 */
public fun <Q : Query<Q>> Query<Q>.changed(vararg components: KClass<*>): Q =
  changed(*classes(components))

/** Only entities that have gained one of these since the running system last ran. */
public fun <Q : Query<Q>> Query<Q>.added(vararg components: KClass<*>): Q =
  added(*classes(components))

/** Only entities that have lost one of these since the running system last ran. */
public fun <Q : Query<Q>> Query<Q>.removed(vararg components: KClass<*>): Q =
  removed(*classes(components))

/** The entities that have lost [T], or died with it, since the running system last ran. */
public inline fun <reified T : Any> World.removed(): List<Entity> = removed(T::class.java)
