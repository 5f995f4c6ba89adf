package dev.orrery.examples

import dev.orrery.ecs.World
import dev.orrery.graph.GraphModule
import dev.orrery.hierarchy.HierarchyModule
import dev.orrery.kotlin.*
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test

/** The snippets of docs/kotlin.md. */
class KotlinPageTest {
  data class Position(val x: Double, val y: Double)

  data class Velocity(val x: Double, val y: Double)

  data object Frozen

  private val log = mutableListOf<String>()

  private fun firstWorld(): World {
    val world =
      world(dt = 0.5) {
        spawn("tank") {
          set(Position(100.0, 200.0))
          set(Velocity(10.0, 0.0))
        }
        val moving = query<Position, Velocity>().without(Frozen::class)
        addSystem("move") { tick ->
          moving.update { p, v -> Position(p.x + v.x * tick.dt, p.y + v.y * tick.dt) }
        }
      }
    world.tick()
    val tank = world.entity("tank")
    check(world.get<Position>(tank) == Position(105.0, 200.0))
    return world
  }

  @Test
  fun components() {
    val world = firstWorld()
    val tank = world.entity("tank")
    val positions = world.store<Position>()
    positions[tank] = Position(0.0, 0.0)
    positions.update(tank) { it.copy(x = it.x + 1) }
    check(tank in positions && positions[tank].x == 1.0)
    positions -= tank

    world[tank] = Frozen
    world[tank, "fuel"] = 40.0
    world.remove<Frozen>(tank)
    check(world.store<Double>("fuel")[tank] == 40.0)
    assertThat(world.capture(listOf(tank))[0].names).containsExactlyInAnyOrder("velocity", "fuel")
    assertThat(world.resources.apply { set(Velocity(1.0, 2.0)) }.get<Velocity>().y).isEqualTo(2.0)
  }

  @Test
  fun `queries and observers`() {
    val world = firstWorld()
    world.spawn(Position(1.0, 1.0))
    world.query<Position, Velocity>().optional(Velocity::class).each { p, v: Velocity? ->
      log += "${p.x} at ${v?.x ?: 0.0}"
    }
    world
      .observe<Position>()
      .onChange { entity, now, old -> log += "$entity: ${old.x} -> ${now.x}" }
      .use {
        world.tick()
      }
    assertThat(log)
      .containsExactlyInAnyOrder("105.0 at 10.0", "1.0 at 0.0", "entity 1: 105.0 -> 110.0")
  }

  @Test
  fun `families and modules`() {
    val gravity =
      worldModule("gravity") {
        val falling = world.query<Velocity>()
        world.addSystem("fall") { tick -> falling.update { it.copy(y = it.y - 9.8 * tick.dt) } }
      }
    val world = world(HierarchyModule(), GraphModule(), gravity, dt = 1.0)
    val tank =
      world.spawn("tank") {
        set(Velocity(0.0, 0.0))
        child("turret") { set("ammo", 40) }
        linked { set("name", "shadow") }
      }
    check(world.hierarchy.children(tank) == listOf(world.entity("turret")))
    world.graph("aims").getOrSpawn(world.entity("turret"), tank)
    world.tick()
    assertThat(world.get<Velocity>(tank)).isEqualTo(Velocity(0.0, -9.8))
    assertThat(world.family(tank)).hasSize(4)
  }

  @Test
  fun flows() {
    val world = firstWorld()
    runBlocking {
      val moves = world.observeAsFlow<Position>(capacity = 1_000) { without(Frozen::class) }
      launch(Dispatchers.Default) {
        moves.collect { change ->
          when (change) {
            is ValueChange.Added -> log += "came to ${change.value.x}"
            is ValueChange.Changed -> log += "moved to ${change.value.x}"
            is ValueChange.Removed -> log += "left from ${change.old.x}"
          }
        }
      }
      moves.use { repeat(2) { world.tick() } }
    }
    assertThat(log).containsExactly("moved to 110.0", "moved to 115.0")
  }

  inline fun World.move(crossinline step: (Position, Velocity) -> Position) {
    val moving = query<Position, Velocity>()
    addSystem("move") { moving.update { p, v -> step(p, v) } }
  }

  @Test
  fun `an inline function passes its lambda on`() {
    val world = world { move { p, v -> Position(p.x + v.x, p.y) } }
    val ship = world.spawn(Position(1.0, 2.0), Velocity(3.0, 4.0))
    world.tick()
    assertThat(world.get<Position>(ship)).isEqualTo(Position(4.0, 2.0))
  }
}
