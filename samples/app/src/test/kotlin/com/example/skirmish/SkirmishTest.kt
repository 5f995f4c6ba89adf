package com.example.skirmish

import dev.orrery.ecs.Entity
import dev.orrery.ecs.Vec2
import dev.orrery.kotlin.get
import dev.orrery.kotlin.getOrNull
import dev.orrery.kotlin.query
import dev.orrery.kotlin.spring.awaitSpawn
import dev.orrery.kotlin.spring.awaitStep
import dev.orrery.kotlin.spring.events
import dev.orrery.kotlin.spring.with
import dev.orrery.service.EventFilter
import dev.orrery.service.Orrery
import dev.orrery.service.WorldEvent
import dev.orrery.service.test.OrreryTest
import dev.orrery.service.testing.Waiting.eventually
import kotlinx.coroutines.flow.filterIsInstance
import kotlinx.coroutines.flow.first
import kotlinx.coroutines.flow.onEach
import kotlinx.coroutines.runBlocking
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.Timeout
import org.springframework.beans.factory.annotation.Autowired

@OrreryTest
class SkirmishTest(
  @Autowired orrery: Orrery,
  @Autowired private val chronicle: Chronicle,
  @Autowired private val post: CommandPost,
) {
  private val field = orrery.world("field")

  private fun enlist(team: String, x: Double) = field.spawn(*recruit(Team(team), Vec2(x, 100.0)))

  private fun taskOf(soldier: Entity) = field.read { it.get<Order>(soldier).task }

  @Test
  fun `barracks make a soldier every two seconds`() {
    field.step(1)
    assertThat(field.read { it.query<Soldier>().count() }).isEqualTo(2)
    field.despawn(field.read { it.entity("blue") })
    field.despawn(Entity(4))
    field.step(19)
    assertThat(field.read { it.query<Soldier>().count() }).isEqualTo(1)
    field.step(21)
    assertThat(field.read { it.query<Soldier>().count() }).isEqualTo(3)
  }

  @Test
  fun `a soldier goes where he is sent, and stands guard there`() {
    val soldier = enlist("red", 0.0)
    field.set(soldier, Order(Task.Move(Vec2(3.0, 104.0))))
    field.step(5)
    assertThat(taskOf(soldier)).isInstanceOf(Task.Move::class.java)
    field.step(25)
    assertThat(field.read { it.get<Position>(soldier).at }.distanceTo(Vec2(3.0, 104.0)))
      .isLessThan(0.01)
    assertThat(taskOf(soldier)).isEqualTo(Task.Guard)
  }

  @Test
  fun `guards attack on sight, and the chronicle hears who fell`() {
    val (giant, dwarf) = listOf(enlist("giants", 0.0), enlist("dwarves", 5.0))
    field.set(giant, Health(maxPoints = 500))
    field.step(60)
    assertThat(field.read { dwarf in it }).isFalse()
    assertThat(post.health(giant.id).points).isBetween(400, 499)
    assertThat(taskOf(giant)).isEqualTo(Task.Guard)
    eventually { assertThat(chronicle.losses("dwarves")).isEqualTo(1) }
    assertThat(chronicle.losses("giants")).isZero()
  }

  @Test
  fun `only an enemy can be attacked`() {
    val (soldier, friend, enemy) =
      listOf(enlist("red", 0.0), enlist("red", 1.0), enlist("blue", 50.0))
    assertThat(post.attack(soldier.id, friend.id)).isFalse()
    assertThat(post.attack(soldier.id, 999)).isFalse()
    assertThat(taskOf(soldier)).isEqualTo(Task.Guard)
    assertThat(post.attack(soldier.id, enemy.id)).isTrue()
    assertThat(taskOf(soldier)).isEqualTo(Task.Attack(enemy))
  }

  @Test
  @Timeout(90)
  fun `a flow tells of the first wound`(): Unit = runBlocking {
    field.awaitSpawn(*recruit(Team("green"), Vec2(15.0, 9.0)))
    val wound =
      field
        .events(EventFilter.all().with(Health::class).initial())
        .onEach { if (it is WorldEvent.Reset) field.awaitStep(20) }
        .filterIsInstance<WorldEvent.Changed>()
        .first()
    assertThat(wound.entity.getOrNull<Health>()?.points)
      .isLessThan(wound.old.getOrNull<Health>()?.points)
  }
}
