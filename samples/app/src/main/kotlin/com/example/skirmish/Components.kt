package com.example.skirmish

import dev.orrery.ecs.Entity
import dev.orrery.ecs.Vec2
import java.time.Duration

data class Position(val at: Vec2)

data class Team(val name: String)

data class Health(val maxPoints: Int = 20, val points: Int = maxPoints)

data class Soldier(val speed: Double = 4.0, val reach: Double = 1.5, val damage: Int = 6)

/** Makes a soldier whenever its time is up. [due] is in simulated seconds. */
data class Barracks(val every: Duration, val due: Double = 0.0)

data class Order(val task: Task = Task.Guard)

sealed interface Task {
  /** Stands still, and attacks the first enemy that comes into sight. */
  data object Guard : Task

  data class Move(val to: Vec2) : Task

  data class Attack(val target: Entity) : Task
}

/** The event by which fighting tells of a blow. */
data class Hit(val target: Entity, val damage: Int)

fun recruit(team: Team, at: Vec2) = arrayOf(Position(at), team, Health(), Soldier(), Order())
