package dev.orrery.benchmarks

import dev.orrery.ecs.Entity
import dev.orrery.ecs.World
import dev.orrery.kotlin.get
import dev.orrery.kotlin.view
import dev.orrery.kotlin.writes

/** The wide pass of [SystemsBenchmark], written with data classes that have no annotation. */
internal class KotlinFlight(private val world: World, entities: Int) {
  private data class Position(val x: Double, val y: Double)

  private data class Velocity(val x: Double, val y: Double)

  private data class Thrust(val x: Double, val y: Double)

  private data class Wind(val x: Double, val y: Double)

  private data class Mass(val kilos: Double)

  private data class Drag(val share: Double)

  private data class Body(val position: Position, val velocity: Velocity, val thrust: Thrust, val wind: Wind, val mass: Mass, val drag: Drag)

  init {
    for (i in 1..entities) {
      world.spawn(Position(0.0, 0.0), Velocity(0.0, 0.0), Thrust(i.toDouble(), 1.0), Wind(1.0, 2.0), Mass(2.0), Drag(0.5))
    }
    val bodies = world.view<Body>().writes(Position::class, Velocity::class)
    world.addSystem("fly") { tick ->
      val dt = tick.dt()
      bodies.update { (p, v, thrust, wind, mass, drag), row ->
        val vx = v.x + (thrust.x / mass.kilos + (wind.x - v.x) * drag.share) * dt
        val vy = v.y + (thrust.y / mass.kilos + (wind.y - v.y) * drag.share) * dt
        row.set(Velocity(vx, vy))
        row.set(Position(p.x + vx * dt, p.y + vy * dt))
      }
    }
  }

  fun xOf(entity: Entity) = world.get<Position>(entity).x
}
