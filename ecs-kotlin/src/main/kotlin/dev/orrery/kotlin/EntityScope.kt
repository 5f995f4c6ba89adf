package dev.orrery.kotlin

import dev.orrery.ecs.Blueprint
import dev.orrery.ecs.Entity
import dev.orrery.ecs.World
import dev.orrery.ecs.internal.Internal
import dev.orrery.hierarchy.Hierarchy

/**
 * Spawns the entity that [describe] gives, and its children and linked members in pre-order.
 *
 * A lone entity is spawned as by [World.spawn]. A family is spawned all or nothing, as by
 * [World.atomically], so in an open query it needs [World.defer].
 */
public fun World.spawn(key: String? = null, describe: EntityScope.() -> Unit): Entity =
  EntityScope(this, key).apply(describe).spawn()

/** Describes an entity that is still to be spawned. */
public class EntityScope @Internal internal constructor(private val world: World, key: String?) {
  private val blueprint: Blueprint = world.blueprint().key(key)
  private val children = mutableListOf<EntityScope>()
  private val linked = mutableListOf<EntityScope>()

  /** Adds a typed component. */
  public fun set(component: Any) {
    blueprint.set(component)
  }

  /** Adds a named component. */
  public fun set(name: String, value: Any?) {
    blueprint.set(name, value)
  }

  /** Adds an entity that has this one as its parent. */
  public fun child(key: String? = null, describe: EntityScope.() -> Unit) {
    children += member(key, describe)
  }

  /** Adds an entity that is linked to this one. */
  public fun linked(key: String? = null, describe: EntityScope.() -> Unit) {
    linked += member(key, describe)
  }

  private fun member(key: String?, describe: EntityScope.() -> Unit): EntityScope {
    // Without the module, parent would be taken for a new component that ties nothing.
    Hierarchy.of(world)
    return EntityScope(world, key).apply(describe)
  }

  internal fun spawn(): Entity =
    if (children.isEmpty() && linked.isEmpty()) blueprint.spawn()
    else world.atomically(::spawnFamily)

  private fun spawnFamily(): Entity {
    val entity = blueprint.spawn()
    for ((tie, members) in listOf(Hierarchy.PARENT to children, Hierarchy.LINKED_TO to linked)) {
      for (member in members) {
        member.set(tie, entity)
        member.spawnFamily()
      }
    }
    return entity
  }
}
