package dev.orrery.benchmarks.library

import com.github.quillraven.fleks.Component
import com.github.quillraven.fleks.ComponentType
import com.github.quillraven.fleks.Entity
import com.github.quillraven.fleks.IteratingSystem
import com.github.quillraven.fleks.World.Companion.family
import com.github.quillraven.fleks.configureWorld
import com.github.quillraven.fleks.EntityTag

/** Fleks: components with companion types, tags and an iterating system. */
internal class FleksContender(capacity: Int) : Contender {
  private class Position(var x: Double, var y: Double) : Component<Position> {
    override fun type() = Position

    companion object : ComponentType<Position>()
  }

  private class Velocity(val x: Double, val y: Double) : Component<Velocity> {
    override fun type() = Velocity

    companion object : ComponentType<Velocity>()
  }

  private class Health(val points: Int) : Component<Health> {
    override fun type() = Health

    companion object : ComponentType<Health>()
  }

  private class Movement : IteratingSystem(family { all(Position, Velocity) }) {
    override fun onTickEntity(entity: Entity) {
      val position = entity[Position]
      val velocity = entity[Velocity]
      position.x += velocity.x * Contender.DT
      position.y += velocity.y * Contender.DT
    }
  }

  private companion object {
    val TAGS = List(6) { object : EntityTag() {} }
  }

  private val world = configureWorld(entityCapacity = capacity) { systems { add(Movement()) } }
  private val moving = world.family { all(Position, Velocity) }
  private var handles = Array(capacity) { Entity.NONE }
  private var chosen = emptyArray<Entity>()

  override fun spawn(slots: IntArray) {
    for (slot in slots) {
      handles[slot] =
        world.entity {
          it += Position(slot.toDouble(), 0.0)
          it += Velocity(Contender.speed(slot), 1.0)
        }
    }
  }

  override fun spawnScenery(count: Int) = repeat(count) { world.entity { it += Position(0.0, 0.0) } }

  override fun tagAll() {
    with(world) {
      handles.forEachIndexed { slot, entity ->
        entity.configure {
          TAGS.forEachIndexed { bit, tag -> if ((slot shr bit) and 1 != 0) it += tag }
        }
      }
    }
  }

  override fun choose(slots: IntArray) {
    chosen = Array(slots.size) { handles[slots[it]] }
  }

  override fun move() = world.update(Contender.DT.toFloat())

  override fun despawnChosen() {
    for (entity in chosen) world -= entity
  }

  override fun despawnAll() = moving.forEach { it.remove() }

  override fun addHealthToChosen() {
    with(world) { chosen.forEachIndexed { i, entity -> entity.configure { it += Health(i + 1) } } }
  }

  override fun removeHealthFromChosen() {
    with(world) { for (entity in chosen) entity.configure { it -= Health } }
  }

  override fun sumChosen(): Double {
    var sum = 0.0
    with(world) {
      for (entity in chosen) {
        val position = entity[Position]
        sum += position.x + position.y
      }
    }
    return sum
  }

  override fun survey(census: Contender.Census) {
    moving.forEach { entity ->
      val tags = TAGS.indices.sumOf { bit -> if (entity has TAGS[bit]) 1 shl bit else 0 }
      val position = entity[Position]
      census.count(position.x, position.y, entity.getOrNull(Health)?.points ?: 0, tags)
    }
  }

  override fun forgetHandles() {
    handles = emptyArray()
  }
}
