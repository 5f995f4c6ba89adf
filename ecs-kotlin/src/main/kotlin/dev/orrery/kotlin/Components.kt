package dev.orrery.kotlin

import dev.orrery.ecs.Entity
import dev.orrery.ecs.EntityState
import dev.orrery.ecs.Resources
import dev.orrery.ecs.Store
import dev.orrery.ecs.World

/** The handle of the component that [T] stands for. */
public inline fun <reified T : Any> World.store(): Store<T> = store(T::class.java)

/** A typed handle of a named component, such as `store<Double>("speed")`. */
public inline fun <reified T : Any> World.store(name: String): Store<T> = store(name, T::class.java)

/** See [Store.get]. */
public inline operator fun <reified T : Any> World.get(entity: Entity): T =
  get(entity, T::class.java)

/** See [Store.getOrNull]. */
public inline fun <reified T : Any> World.getOrNull(entity: Entity): T? =
  getOrNull(entity, T::class.java)

/** See [Store.contains]. */
public inline fun <reified T : Any> World.contains(entity: Entity): Boolean =
  contains(entity, T::class.java)

/** See [Store.remove]. */
public inline fun <reified T : Any> World.remove(entity: Entity): Unit =
  remove(entity, T::class.java)

/** Replaces the entity's value with what [update] makes of it. */
public inline fun <T : Any> Store<T>.update(entity: Entity, update: (T) -> T): Unit =
  set(entity, update(get(entity)))

/** See [Store.remove]. */
public operator fun Store<*>.minusAssign(entity: Entity): Unit = remove(entity)

/** The resource that [T] stands for. */
public inline fun <reified T : Any> Resources.get(): T = get(T::class.java)

/** See [Store.find]. */
public inline fun <reified T : Any> World.find(entity: Entity): T? = find(entity, T::class.java)

/** The component that [T] stands for; null if this does not hold it. */
public inline fun <reified T : Any> EntityState.getOrNull(): T? = getOrNull(T::class.java)
