package com.example.skirmish

import dev.orrery.service.WorldEvent
import org.slf4j.LoggerFactory
import org.springframework.context.event.EventListener
import org.springframework.jdbc.core.simple.JdbcClient
import org.springframework.stereotype.Component

/** Keeps the list of the fallen in the application's own database. */
@Component
class Chronicle(private val database: JdbcClient) {
  private val log = LoggerFactory.getLogger(javaClass)

  @EventListener(condition = "#event.name == 'fell'")
  fun record(event: WorldEvent.Emitted) {
    log.info("In {}, {} fell in tick {}", event.world, event.source, event.tick)
    database
      .sql("insert into fallen values (?, ?)")
      .params("${event.data["team"]}", event.tick)
      .update()
  }

  fun losses(team: String): Int =
    database
      .sql("select count(*) from fallen where team = ?")
      .param(team)
      .query(Int::class.java)
      .single()
}
