package com.example.skirmish

import dev.orrery.ecs.Entity
import dev.orrery.ecs.Vec2
import dev.orrery.kotlin.find
import dev.orrery.service.Orrery
import org.springframework.http.HttpStatus
import org.springframework.web.bind.annotation.GetMapping
import org.springframework.web.bind.annotation.PathVariable
import org.springframework.web.bind.annotation.PostMapping
import org.springframework.web.bind.annotation.RequestBody
import org.springframework.web.bind.annotation.RequestParam
import org.springframework.web.bind.annotation.RestController
import org.springframework.web.server.ResponseStatusException

/** The routes by which players give orders. */
@RestController
class CommandPost(orrery: Orrery, private val chronicle: Chronicle) {
  private val field = orrery.world("field")

  data class Recruit(val teamName: String, val at: Vec2)

  @GetMapping("/") fun home() = "Welcome to the skirmish"

  @PostMapping("/soldiers")
  fun enlist(@RequestBody body: Recruit): Long =
    field.spawn(*recruit(Team(body.teamName), body.at)).id

  @GetMapping("/soldiers/{id}")
  fun health(@PathVariable id: Long): Health =
    field.read { it.find<Health>(Entity(id)) }
      ?: throw ResponseStatusException(HttpStatus.NOT_FOUND)

  /** Tells whether the order was taken: both must be alive, and enemies. */
  @PostMapping("/attacks")
  fun attack(@RequestParam soldier: Long, @RequestParam target: Long): Boolean =
    field.readThenWrite { world, writes ->
      val teams = setOfNotNull(world.find<Team>(Entity(soldier)), world.find<Team>(Entity(target)))
      if (teams.size == 2) writes.set(Entity(soldier), Order(Task.Attack(Entity(target))))
      teams.size == 2
    }

  @GetMapping("/losses/{team}") fun losses(@PathVariable team: String) = chronicle.losses(team)
}
