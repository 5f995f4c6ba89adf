package dev.orrery.benchmarks.ticks

import com.github.quillraven.fleks.Component
import com.github.quillraven.fleks.ComponentType
import com.github.quillraven.fleks.Entity
import com.github.quillraven.fleks.EntityTag
import com.github.quillraven.fleks.IteratingSystem
import com.github.quillraven.fleks.World
import com.github.quillraven.fleks.World.Companion.family
import com.github.quillraven.fleks.configureWorld
import dev.orrery.benchmarks.library.Contender

/** Fleks: components with companion types, a tag and iterating systems. */
internal class FleksGame(private val script: Script) : Game {
  private class Position(var x: Double, var y: Double) : Component<Position> {
    override fun type() = Position

    companion object : ComponentType<Position>()
  }

  private class Velocity(val x: Double, val y: Double) : Component<Velocity> {
    override fun type() = Velocity

    companion object : ComponentType<Velocity>()
  }

  private class Slot(val number: Int) : Component<Slot> {
    override fun type() = Slot

    companion object : ComponentType<Slot>()
  }

  private class Burn(val points: Int) : Component<Burn> {
    override fun type() = Burn

    companion object : ComponentType<Burn>()
  }

  private object Stunned : EntityTag()

  private class Movement : IteratingSystem(family { all(Position, Velocity) }) {
    override fun onTickEntity(entity: Entity) {
      val position = entity[Position]
      val velocity = entity[Velocity]
      position.x += velocity.x * Contender.DT
      position.y += velocity.y * Contender.DT
    }
  }

  private inner class Recovery : IteratingSystem(family { any(Stunned, Burn) }) {
    override fun onTickEntity(entity: Entity) = entity.configure {
      if (script.work == Script.Work.TAG) it -= Stunned else it -= Burn
    }
  }

  private inner class Picking : IteratingSystem(family { all(Slot) }) {
    override fun onTickEntity(entity: Entity) {
      val slot = entity[Slot].number
      if (!picks.has(slot)) return
      when (script.work) {
        Script.Work.TAG -> entity.configure { it += Stunned }
        Script.Work.COMPONENT -> entity.configure { it += Burn(slot + 1) }
        Script.Work.RENEWAL -> {
          entity.remove()
          world.spawn(slot)
        }
      }
    }
  }

  private var tick = 0L
  private var picks = script.picksOf(0)
  private val game =
    configureWorld(entityCapacity = script.entities) {
      systems {
        add(Movement())
        if (script.work != Script.Work.RENEWAL) add(Recovery())
        add(Picking())
      }
    }

  init {
    repeat(script.entities) { game.spawn(it) }
  }

  private fun World.spawn(slot: Int) = entity {
    it += Position(slot.toDouble(), 0.0)
    it += Velocity(Contender.speed(slot), 1.0)
    it += Slot(slot)
  }

  override fun tick() {
    picks = script.picksOf(++tick)
    game.update(Contender.DT.toFloat())
  }

  override fun survey(census: Contender.Census) {
    game
      .family { all(Position) }
      .forEach { entity ->
        val position = entity[Position]
        val points = entity.getOrNull(Burn)?.points ?: 0
        census.count(position.x, position.y, points, if (entity has Stunned) 1 else 0)
      }
  }
}
