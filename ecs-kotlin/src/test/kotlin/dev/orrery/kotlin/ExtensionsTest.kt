package dev.orrery.kotlin

import dev.orrery.ecs.Entity
import dev.orrery.ecs.Vec2
import dev.orrery.ecs.Vec3
import dev.orrery.ecs.World
import dev.orrery.ecs.WorldException
import dev.orrery.graph.GraphModule
import dev.orrery.hierarchy.HierarchyModule
import dev.orrery.hierarchy.Inactive
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows

class ExtensionsTest {
  private val world = world(HierarchyModule(), GraphModule())
  private val rock = world.spawn(Position(1.0, 2.0), Frozen)
  private val ship = world.spawn(Position(3.0, 4.0), Velocity(5.0, 6.0), Health(7))

  @Test
  fun `components are reached by their type`() {
    val position: Position = world[ship]
    assertThat(position).isEqualTo(Position(3.0, 4.0))
    assertThat(world.getOrNull<Velocity>(rock)).isNull()
    assertThat(world.getOrNull<Frozen>(rock)).isSameAs(Frozen)
    assertThat(world.contains<Frozen>(rock)).isTrue()
    world.remove<Frozen>(rock)
    assertThat(world.contains<Frozen>(rock)).isFalse()
  }

  @Test
  fun `a store updates and removes, also by name`() {
    val speeds = world.store<Double>("speed")
    speeds[ship] = 2.0
    speeds.update(ship) { it * 3 }
    assertThat(world[ship, "speed"]).isEqualTo(6.0)
    speeds -= ship
    assertThat(ship in speeds).isFalse()
  }

  @Test
  fun `queries take one to four types in their order`() {
    world[ship] = Frozen
    val seen = mutableListOf<Any>()
    world.query<Health>().each { seen += it }
    world.query<Velocity, Health>().each { v, h -> seen += v.x + h.points }
    world.query<Health, Position, Velocity>().each { h, p, v -> seen += h.points * p.x + v.x }
    world.query<Frozen, Health, Position, Velocity>().each { _, h, p, v ->
      seen += h.points * p.y + v.y
    }
    assertThat(seen).containsExactly(Health(7), 12.0, 26.0, 34.0)
  }

  @Test
  fun `filters take Kotlin classes`() {
    val placed = world.query<Position>()
    assertThat(placed.with(Velocity::class, Health::class).toList()).containsExactly(ship)
    assertThat(placed.with(Frozen::class, Health::class).toList()).isEmpty()
    assertThat(placed.withAny(Frozen::class, Health::class).toList()).containsExactly(rock, ship)
    assertThat(placed.without(Health::class).toList()).containsExactly(rock)
    world.hierarchy.setEnabled(rock, false)
    assertThat(placed.toList()).containsExactly(ship)
    assertThat(placed.including(Inactive::class).toList()).containsExactly(rock, ship)
  }

  @Test
  fun `an optional component comes as null`() {
    val points = mutableListOf<Int?>()
    world.query<Position, Health>().optional(Health::class).each { _, health: Health? ->
      points += health?.points
    }
    assertThat(points).containsExactlyInAnyOrder(null, 7)
  }

  @Test
  fun `an observer is narrowed by Kotlin classes`() {
    val heard = mutableListOf<String>()
    world.flush()
    world.observe<Position>().with(Frozen::class).onChange { e, _, _ -> heard += "frozen $e" }
    world.observe<Position>().without(Frozen::class).onChange { e, _, _ -> heard += "free $e" }
    world.query<Position>().update { Position(0.0, 0.0) }
    world.flush()
    assertThat(heard).containsExactly("frozen $rock", "free $ship")
  }

  @Test
  fun `vectors have arithmetic`() {
    val (x, y) = (Vec2(1.0, 2.0) + Vec2(10.0, 20.0) * 2.0 - 3.0 * -Vec2(100.0, 200.0)) / 2.0
    assertThat(listOf(x, y)).containsExactly(160.5, 321.0)
    val one = Vec3(1.0, 2.0, 3.0)
    val (a, b, c) = (one + one * 20.0 - 300.0 * -one) / 2.0
    assertThat(listOf(a, b, c)).containsExactly(160.5, 321.0, 481.5)
  }

  @Test
  fun `a world has its settings, and its modules run again after a restore`() {
    val times = mutableListOf<List<Number>>()
    val clock =
      worldModule("clock", version = 2) {
        world.addSystem("note") { times += listOf(it.number, it.dt, it.time) }
      }
    val first =
      world(clock, dt = 0.25, seed = 9, strict = true, configure = { threads(3) }) { tick() }
    assertThat(first.threads).isEqualTo(3)
    val snapshot = first.snapshot()
    World.builder().module(clock).restore(snapshot).tick()
    assertThat(times).containsExactly(listOf(1L, 0.25, 0.25), listOf(2L, 0.25, 0.5))
    assertThat(snapshot.modules).isEqualTo(mapOf("clock" to 2))
    assertThat(snapshot.seed).isEqualTo(9)
    assertThat(snapshot.isStrict).isTrue()
    assertThat(world().dt).isEqualTo(World.builder().build().dt)
  }

  @Test
  fun `a family is spawned in pre-order, children first`() {
    val tank =
      world.spawn("tank") {
        linked("shadow") {}
        child("turret") { child("gun") { set("calibre", 88) } }
        child("track") { set(Health(1)) }
      }
    assertThat(world.family(tank).map(world::keyOf))
      .containsExactly("tank", "turret", "gun", "track", "shadow")
    assertThat(world.family(tank)).isSorted()
    assertThat(world.hierarchy.linked(tank)).containsExactly(world.entity("shadow"))
    assertThat(world[world.entity("gun"), "calibre"]).isEqualTo(88.0)
  }

  @Test
  fun `a family that is refused leaves nothing`() {
    val before = world.checksum()
    assertThrows<WorldException> { world.spawn("twin") { child("twin") {} } }
    assertThat(world.checksum()).isEqualTo(before)
    assertThat(world.spawn {}).isEqualTo(Entity(ship.id + 1))
  }

  @Test
  fun `a family needs the hierarchy`() {
    val refusal = assertThrows<IllegalStateException> { world().spawn { child {} } }
    assertThat(refusal).hasMessageContaining("HierarchyModule")
  }

  @Test
  fun `systems and queries spawn too`() {
    world.addSystem("breed") {
      world.spawn("early") { child {} }
      world.query<Health>().eachWithEntity { entity, _ ->
        world.spawn("lone") { set(Health(1)) }
        world.defer(entity) { world.spawn("late") { child {} } }
      }
    }
    world.tick()
    assertThat(listOf("early", "lone", "late").map { world.family(world.entity(it)).size })
      .containsExactly(2, 1, 2)
  }
}
