package dev.orrery.kotlin

import dev.orrery.ecs.AsData
import dev.orrery.ecs.Entity
import dev.orrery.ecs.Snapshot
import dev.orrery.ecs.World
import dev.orrery.ecs.WorldException
import java.io.ByteArrayOutputStream
import java.time.Instant
import org.assertj.core.api.Assertions.assertThat
import org.assertj.core.api.Assertions.assertThatThrownBy
import org.junit.jupiter.api.Test

/** Data classes with no annotation. */
class DataClassTest {
  @JvmInline value class Metres(val value: Double)

  sealed interface Mood {
    data object Calm : Mood

    data class Angry(val at: Entity) : Mood
  }

  data class Knight(
    val name: String,
    val maxHp: Int = 30,
    val hp: Int = maxHp,
    val reach: Metres = Metres(1.5),
    val luck: Double? = null,
    val knighted: Instant? = null,
    val titles: Set<String> = setOf("sir"),
    val purse: Map<String, Int> = emptyMap(),
    val mood: Mood = Mood.Calm,
  )

  object Old {
    data class Knight(val name: String, val maxHp: Int)
  }

  data class Counter(var count: Int)

  data class Pack(val items: MutableList<String>)

  @AsData data class Samples(val values: DoubleArray)

  data class Mounted(val knight: Knight, val position: Position?)

  private val world = world()

  private fun saved(world: World) =
    Snapshot.read(
      ByteArrayOutputStream().also(world.snapshot()::writeTo).toByteArray().inputStream()
    )

  @Test
  fun `it is data in checksums and snapshots`() {
    val knight = Knight("Kay", luck = 0.0, purse = mapOf("gold" to 2), mood = Mood.Angry(Entity(1)))
    val kay = world.spawn(knight, Samples(doubleArrayOf(1.0, 2.0)))
    val copy = World.builder().restore(saved(world))
    assertThat(copy.get<Knight>(kay)).isEqualTo(knight)
    assertThat(copy.get<Samples>(kay).values).containsExactly(1.0, 2.0)
    assertThat(copy.checksum()).isEqualTo(world.checksum())
    copy[kay] = knight.copy(luck = null)
    assertThat(copy.checksum()).isNotEqualTo(world.checksum())
    assertThat(world.components.typeOf("knight").toString())
      .contains("luck: float?", "titles: set<string>", "name: string,")
  }

  @Test
  fun `default arguments fill what a write by name leaves out`() {
    world.store<Knight>()
    val kay = world.blueprint().set("knight", mapOf("name" to "Kay", "maxHp" to 50)).spawn()
    assertThat(world.get<Knight>(kay)).isEqualTo(Knight("Kay", maxHp = 50, hp = 50))
    world.patch(kay, mapOf("knight" to mapOf("maxHp" to 60)))
    assertThat(world.get<Knight>(kay).hp).isEqualTo(50)
  }

  @Test
  fun `a default that a replay could not repeat is refused`() {
    data class Ticket(val seat: Int, val id: java.util.UUID = java.util.UUID.randomUUID())
    world.store<Ticket>()
    assertThatThrownBy { world.blueprint().set("ticket", mapOf("seat" to 1)).spawn() }
      .hasMessageContaining("the default of 'id' differs each time")
  }

  @Test
  fun `default arguments fill the fields that a snapshot lacks`() {
    val kay = world.spawn(Old.Knight("Kay", 50))
    val declaring = World.builder().module(worldModule("court") { declare<Knight>() })
    for (builder in listOf(declaring, World.builder())) {
      assertThat(builder.restore(saved(world)).get<Knight>(kay))
        .isEqualTo(Knight("Kay", maxHp = 50))
    }
  }

  @Test
  fun `what can be changed in place stays the same object, and the way out is named`() {
    val counter = Counter(0)
    val holder = world.spawn(counter, Pack(mutableListOf()))
    world.get<Counter>(holder).count++
    world.get<Pack>(holder).items += "rope"
    assertThat(counter.count).isEqualTo(1)
    assertThat(world.get<Pack>(holder).items).containsExactly("rope")
    assertThatThrownBy { world.snapshot() }
      .isInstanceOf(WorldException::class.java)
      .hasMessageContaining("Counter.count is a var")
  }

  @Test
  fun `one that is first written by name is given back as it came`() {
    val knight = Knight("Kay")
    val kay = world.blueprint().set("knight", knight).spawn()
    world.resources["knight"] = knight
    val twin = world.spawn(knight)
    assertThat(
        listOf(
          world[kay, "knight"],
          world.get<Knight>(kay),
          world.get<Knight>(twin),
          world.resources.get<Knight>(),
        )
      )
      .allMatch { it === knight }
  }

  @Test
  fun `a nullable property of a view is optional`() {
    val kay = world.spawn(Knight("Kay"))
    world.view<Mounted>().writes(Knight::class, Position::class).update { (knight, position), row ->
      row.set(knight.copy(hp = 1))
      row.set(position ?: Position(1.0, 2.0))
    }
    assertThat(world.get<Knight>(kay).hp).isEqualTo(1)
    assertThat(world.find<Position>(kay)).isEqualTo(Position(1.0, 2.0))
  }
}
