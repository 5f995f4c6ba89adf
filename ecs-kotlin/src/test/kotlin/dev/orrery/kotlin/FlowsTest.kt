package dev.orrery.kotlin

import dev.orrery.ecs.Change
import dev.orrery.ecs.Entity
import dev.orrery.ecs.Registration
import dev.orrery.kotlin.ValueChange.Added
import dev.orrery.kotlin.ValueChange.Changed
import dev.orrery.kotlin.ValueChange.Removed
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.async
import kotlinx.coroutines.flow.first
import kotlinx.coroutines.flow.map
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.runBlocking
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.Timeout
import org.junit.jupiter.api.assertThrows

@Timeout(60)
class FlowsTest {
  private val world = world()

  private fun <T> WorldFlow<T>.drain(): List<T> {
    close()
    return runBlocking { toList() }
  }

  /** A flow with a hand-driven source, which notes when it is let go. */
  private class Probe {
    var closed = false
    lateinit var send: (Sequence<Int>) -> Unit
    val flow =
      WorldFlow<Int>(2) {
        send = it
        Registration { closed = true }
      }
  }

  @Test
  fun `it holds the net change of each flush since it was made`() {
    val flow = world.observeAsFlow<Health> { without(Frozen::class) }
    val ship = world.spawn(Health(3))
    world.flush()
    world[ship] = Health(2)
    world[ship] = Health(1)
    world.spawn(Health(9), Frozen)
    world.flush()
    world[ship] = Frozen
    world.flush()
    assertThat(flow.drain())
      .containsExactly(
        Added(ship, Health(3)),
        Changed(ship, Health(1), Health(3)),
        Removed(ship, Health(1)),
      )
  }

  @Test
  fun `groups and emitted events flow too`() {
    val changes = world.observe("hp").asFlow()
    val events = world.emittedAsFlow()
    val ship = world.spawn { set("hp", 3) }
    world.emit("launched", ship, mapOf("from" to "dock"))
    world.flush()
    assertThat(changes.drain().map { it.kind to it.current.getOrNull("hp") })
      .containsExactly(Change.Kind.ADD to 3.0)
    assertThat(events.drain().map { it.event to it.data })
      .containsExactly("launched" to mapOf("from" to "dock"))
  }

  @Test
  fun `a collector on another thread gets every change in order`() {
    val flow = world.observeAsFlow<Health>()
    val ship = world.spawn(Health(0))
    runBlocking {
      val points =
        async(Dispatchers.Default) { flow.map { (it as? Changed)?.value?.points ?: 0 }.toList() }
      flow.use {
        repeat(10_000) {
          world[ship] = Health(it)
          world.tick()
        }
      }
      assertThat(points.await()).isEqualTo((0..<10_000).toList())
    }
  }

  @Test
  fun `a full buffer is delivered and then fails, and the world goes on`() {
    val exact = world.observeAsFlow<Health>(capacity = 4)
    val short = world.observeAsFlow<Health>(capacity = 3)
    val ships = world.blueprint().set(Health(1)).spawn(4)
    world.tick()
    val seen = mutableListOf<Entity>()
    val overflow =
      assertThrows<FlowOverflowException> { runBlocking { short.collect { seen += it.entity } } }
    assertThat(overflow).hasMessageContaining("more than 3 events behind")
    assertThat(seen).isEqualTo(ships.take(3))
    assertThat(exact.drain().map { it.entity }).isEqualTo(ships)
  }

  @Test
  fun `the observer leaves after an overflow, a close or a collector that stops`() {
    val endings =
      listOf<(Probe) -> Unit>(
        { it.send(sequenceOf(2)) },
        { it.flow.close() },
        { runBlocking { it.flow.first() } },
      )
    for (end in endings) {
      val probe = Probe()
      probe.send(sequenceOf(1))
      end(probe)
      assertThat(probe.closed).isFalse()
      probe.send(sequenceOf(3))
      assertThat(probe.closed).isTrue()
    }
  }

  @Test
  fun `an event after a close is no overflow`() {
    val flow = world.observeAsFlow<Health>()
    flow.close()
    world.spawn(Health(1))
    world.tick()
    assertThat(flow.drain()).isEmpty()
  }

  @Test
  fun `a value that cannot be told fails the flow and not the world`() {
    val targets = world.store<Entity>("target")
    val prey = world.spawn()
    targets[world.spawn()] = prey
    world.flush()
    val flow = world.observeAsFlow(targets)
    world.despawn(prey)
    world.flush()
    assertThat(assertThrows<IllegalStateException> { flow.drain() })
      .hasMessageContaining("Observer.asFlow")
  }

  @Test
  fun `it has one collector and a bound`() {
    val flow = world.emittedAsFlow()
    flow.drain()
    assertThat(assertThrows<IllegalStateException> { flow.drain() }).hasMessageContaining("shareIn")
    for (capacity in listOf(-1, 0, Int.MAX_VALUE)) {
      assertThrows<IllegalArgumentException> { world.emittedAsFlow(capacity) }
    }
  }
}
