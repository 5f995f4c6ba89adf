package com.example.skirmish

import dev.orrery.kotlin.declare
import dev.orrery.kotlin.get
import dev.orrery.kotlin.worldModule
import dev.orrery.service.Orrery
import dev.orrery.service.testing.Child
import dev.orrery.service.testing.Client
import dev.orrery.service.testing.Waiting.eventually
import java.nio.file.Path
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.io.TempDir
import org.springframework.boot.autoconfigure.EnableAutoConfiguration
import org.springframework.context.annotation.Bean

/** The game across a crash, a fork and a new release of its code. */
class StoredSkirmishTest {
  @TempDir private lateinit var folder: Path

  private fun start() =
    Child.java(
      folder,
      "com.example.skirmish.SkirmishApplicationKt",
      "--server.port=0",
      "--${Running.WITH_TOKEN}",
    )

  private fun Child.client(): Client {
    val port = Regex("started on port (\\d+)")
    eventually { assertThat(output()).containsPattern(port.toPattern()) }
    return Client(port.find(output())!!.groupValues[1].toInt(), "", Running.TOKEN)
  }

  /** The entities that the chronicle has heard to fall in a world, each with its tick. */
  private fun Child.fallen(world: String) =
    Regex("In $world, entity (\\d+) fell in tick (\\d+)")
      .findAll(output())
      .map { it.groupValues[1] to it.groupValues[2].toLong() }
      .toList()

  @Test
  fun `after kill -9 and a fork, nothing is heard twice and no write is lost`() {
    val keys = mutableListOf<String>()
    val first = start()
    first.use {
      val field = first.client().world("field")
      field.send("PATCH", "", "{tickRate: 200}").expect(200)
      eventually {
        val key = "flag${keys.size}"
        field.spawn("{key: $key, components: {team: {name: neutral}}}")
        keys += key
        assertThat(first.fallen("field")).hasSizeGreaterThan(10)
      }
    }
    val before = first.fallen("field")

    start().use { second ->
      val api = second.client()
      val field = api.world("field")
      assertThat(field.get("").text("status")).isEqualTo("running")
      assertThat(field.get("").whole("tick")).isGreaterThanOrEqualTo(before.last().second)
      keys.forEach { field.components(it).has("{team: {name: neutral}}") }
      eventually { assertThat(second.fallen("field")).hasSizeGreaterThan(3) }
      assertThat((before + second.fallen("field")).map { it.first }).doesNotHaveDuplicates()
      assertThat(second.fallen("field").first().second).isGreaterThan(before.last().second)

      // The fork replays the weather of its past, and its listeners hear only its future.
      val parting = before[5].second
      field.send("POST", "/fork", "{name: rematch, tick: $parting}").expect(201)
      api.world("rematch").post("/step?ticks=100")
      eventually { assertThat(second.fallen("rematch")).isNotEmpty() }
      assertThat(second.fallen("rematch")).allMatch { it.second > parting }
    }
  }

  @EnableAutoConfiguration
  class NextRelease {
    data class Health(val limit: Int, val points: Int)

    @Bean
    fun rules() =
      worldModule("skirmish", version = 2) {
        declare<Health>()
        migrations().renamed("health.maxPoints", "limit")
      }
  }

  @Test
  fun `its store opens after a field is renamed`() {
    val entities =
      Running(SkirmishApplication::class.java, folder).use { game ->
        val field = game.beans.getBean(Orrery::class.java).world("field")
        field.step(50)
        field.set(field.read { it.entity("red") }, Health(maxPoints = 77, points = 5))
        field.read { it.entityCount }
      }
    Running(NextRelease::class.java, folder).use { game ->
      val field = game.beans.getBean(Orrery::class.java).world("field")
      assertThat(field.read { it.get<NextRelease.Health>(it.entity("red")) })
        .isEqualTo(NextRelease.Health(limit = 77, points = 5))
      assertThat(field.read { it.entityCount }).isEqualTo(entities)
      assertThat(field.step(1)).isEqualTo(51)
    }
  }
}
