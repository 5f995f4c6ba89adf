package com.example.skirmish

import dev.orrery.ecs.Geometry
import dev.orrery.ecs.Vec2
import dev.orrery.kotlin.*

private const val SIGHT = 10.0

private data class Fighter(
  val position: Position,
  val team: Team,
  val soldier: Soldier,
  val order: Order,
)

/** The game's systems. [mud] tells how much of their speed the weather leaves to soldiers. */
fun skirmish(mud: () -> Double) =
  worldModule("skirmish") {
    val pace = input("pace", mud)
    val space = world.space("position.at", Geometry.unbounded())
    val fighters = world.view<Fighter>().writes(Position::class, Order::class)
    val hits = world.events<Hit>()
    val blows = hits.reader("wound")
    val healths = declare<Health>().store

    world
      .addSystem("guard") {
        fighters.update { (position, team, _, order), row ->
          if (order.task == Task.Guard) {
            val enemy = space.within(position.at, SIGHT).find { world.get<Team>(it) != team }
            enemy?.let { row.set(Order(Task.Attack(it))) }
          }
        }
      }
      .every(5)

    world.addSystem("obey") { tick ->
      fighters.update { (position, _, soldier, order), row ->
        val task = order.task
        val goal =
          when (task) {
            Task.Guard -> return@update
            is Task.Move -> task.to
            is Task.Attack -> world.find<Position>(task.target)?.at
          }
        val way = goal?.minus(position.at)
        when {
          way == null || (task is Task.Move && way.length() < 0.01) -> row.set(Order())
          task is Task.Attack && way.length() <= soldier.reach ->
            hits.send(Hit(task.target, tick.random(row.entity).nextInt(soldier.damage + 1)))
          else -> {
            val step = minOf(way.length(), soldier.speed * pace() * tick.dt)
            row.set(Position(position.at + way.normalized() * step))
          }
        }
      }
    }

    world.addSystem("wound") {
      for ((target, damage) in blows.read()) {
        healths.update(target) { it.copy(points = it.points - damage) }
        if (healths[target].points <= 0 && world.despawn(target)) {
          world.emit("fell", target, mapOf("team" to world.get<Team>(target).name))
        }
      }
    }

    val camps = world.query<Barracks, Position, Team>()
    world.addSystem("produce") { tick ->
      camps.update { barracks, position, team ->
        if (tick.time < barracks.due) return@update barracks
        world.spawn(*recruit(team, position.at + Vec2(tick.random().nextDouble(-2.0, 2.0), 2.0)))
        barracks.copy(due = tick.time + barracks.every.toMillis() / 1000.0)
      }
    }
  }
