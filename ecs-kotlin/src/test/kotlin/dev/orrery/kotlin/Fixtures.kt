package dev.orrery.kotlin

@JvmRecord data class Position(val x: Double, val y: Double)

@JvmRecord data class Velocity(val x: Double, val y: Double)

@JvmRecord data class Health(val points: Int)

data object Frozen
