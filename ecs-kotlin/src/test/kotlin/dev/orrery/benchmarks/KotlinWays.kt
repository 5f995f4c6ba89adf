package dev.orrery.benchmarks

import dev.orrery.ecs.Vec2
import dev.orrery.ecs.World
import dev.orrery.kotlin.Position
import dev.orrery.kotlin.Velocity
import dev.orrery.kotlin.dt
import dev.orrery.kotlin.plus
import dev.orrery.kotlin.query
import dev.orrery.kotlin.store
import dev.orrery.kotlin.times

/** Ways to add a system that moves every entity. */
object KotlinWays {
  @JvmStatic
  fun lambda(world: World) {
    val moving = world.query<Position, Velocity>()
    world.addSystem("move") { tick ->
      moving.update { p, v -> Position(p.x + v.x * tick.dt, p.y + v.y * tick.dt) }
    }
  }

  @JvmStatic
  fun vectors(world: World) {
    val moving = world.query(world.store<Vec2>("position"), world.store<Vec2>("velocity"))
    world.addSystem("move") { tick -> moving.update { p, v -> p + v * tick.dt } }
  }

  private inline fun World.addInline(crossinline step: (Position, Velocity) -> Position) {
    val moving = query<Position, Velocity>()
    addSystem("move") { moving.update { p, v -> step(p, v) } }
  }

  private fun World.addShared(step: (Position, Velocity) -> Position) {
    val moving = query<Position, Velocity>()
    addSystem("move") { moving.update(step) }
  }

  /** Runs a system on a world of its own until it is compiled, as an application's others are. */
  private fun elsewhere(add: World.() -> Unit) {
    val other = World.builder().build().apply(add)
    other.blueprint().set(Position(1.0, 1.0)).set(Velocity(1.0, 2.0)).spawn(100)
    repeat(5_000) { other.tick() }
  }

  @JvmStatic
  fun inlineFunction(world: World) {
    elsewhere { addInline { p, _ -> Position(p.y, p.x) } }
    elsewhere { addInline { p, v -> Position(v.x, p.y) } }
    elsewhere { addInline { p, _ -> Position(-p.x, p.y) } }
    val dt = world.dt
    world.addInline { p, v -> Position(p.x + v.x * dt, p.y + v.y * dt) }
  }

  @JvmStatic
  fun sharedFunction(world: World) {
    elsewhere { addShared { p, _ -> Position(p.y, p.x) } }
    elsewhere { addShared { p, v -> Position(v.x, p.y) } }
    elsewhere { addShared { p, _ -> Position(-p.x, p.y) } }
    val dt = world.dt
    world.addShared { p, v -> Position(p.x + v.x * dt, p.y + v.y * dt) }
  }
}
