package dev.orrery.kotlin.spring

import dev.orrery.ecs.Entity
import dev.orrery.ecs.World
import dev.orrery.service.CallResult
import dev.orrery.service.JoinResult
import dev.orrery.service.WorldHandle
import dev.orrery.service.Writes
import kotlin.reflect.KClass
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.withContext

// A call that has begun runs to its end, even if its coroutine is cancelled meanwhile.
private suspend fun <T> waiting(call: () -> T): T = withContext(Dispatchers.IO) { call() }

/** See [WorldHandle.read]. */
public suspend fun <T> WorldHandle.awaitRead(reader: (World) -> T): T = waiting { read(reader) }

/** See [WorldHandle.readThenWrite]. */
public suspend fun <T> WorldHandle.awaitReadThenWrite(function: (World, Writes) -> T): T = waiting {
  readThenWrite(function)
}

/** See [WorldHandle.spawn]. */
public suspend fun WorldHandle.awaitSpawn(vararg components: Any): Entity = waiting {
  spawn(*components)
}

/** See [WorldHandle.spawnWithKey]. */
public suspend fun WorldHandle.awaitSpawnWithKey(key: String, vararg components: Any): Entity =
  waiting {
    spawnWithKey(key, *components)
  }

/** See [WorldHandle.spawnAll]. */
public suspend fun WorldHandle.awaitSpawnAll(specs: String): List<Entity> = waiting {
  spawnAll(specs)
}

/** See [WorldHandle.set]. */
public suspend fun WorldHandle.awaitSet(entity: Entity, vararg components: Any): Unit = waiting {
  set(entity, *components)
}

/** See [WorldHandle.patch]. */
public suspend fun WorldHandle.awaitPatch(entity: Entity, components: Map<String, Any?>): Unit =
  waiting {
    patch(entity, components)
  }

/** See [WorldHandle.remove]. */
public suspend fun WorldHandle.awaitRemove(entity: Entity, type: KClass<*>): Unit = waiting {
  remove(entity, type.java)
}

/** See [WorldHandle.join]. */
public suspend fun WorldHandle.awaitJoin(player: String): JoinResult = waiting { join(player) }

/** See [WorldHandle.despawn]. */
public suspend fun WorldHandle.awaitDespawn(entity: Entity): Unit = waiting { despawn(entity) }

/** See [WorldHandle.setResource]. */
public suspend fun WorldHandle.awaitSetResource(resource: String, value: Any): Unit = waiting {
  setResource(resource, value)
}

/** See [WorldHandle.runOnce]. */
public suspend fun WorldHandle.awaitRunOnce(rule: String): Int = waiting { runOnce(rule) }

/** See [WorldHandle.call]. */
public suspend fun WorldHandle.awaitCall(
  rule: String,
  arguments: Map<String, Any?> = emptyMap(),
): Int = waiting { call(rule, arguments) }

/** See [WorldHandle.call]. */
public suspend fun WorldHandle.awaitCall(
  rule: String,
  entity: Entity,
  arguments: Map<String, Any?> = emptyMap(),
): CallResult = waiting { call(rule, entity, arguments) }

/** See [WorldHandle.pause]. */
public suspend fun WorldHandle.awaitPause(): Unit = waiting { pause() }

/** See [WorldHandle.resume]. */
public suspend fun WorldHandle.awaitResume(): Unit = waiting { resume() }

/** See [WorldHandle.step]. */
public suspend fun WorldHandle.awaitStep(ticks: Long): Long = waiting { step(ticks) }

/** See [WorldHandle.delete]. */
public suspend fun WorldHandle.awaitDelete(): Unit = waiting { delete() }
