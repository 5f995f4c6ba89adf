// The vectors now have some of these as members. They stay for programs that import them.
@file:Suppress("EXTENSION_SHADOWED_BY_MEMBER")

package dev.orrery.kotlin

import dev.orrery.ecs.Vec2
import dev.orrery.ecs.Vec3

/** The sum. */
public operator fun Vec2.plus(other: Vec2): Vec2 = Vec2(x + other.x, y + other.y)

/** The difference. */
public operator fun Vec2.minus(other: Vec2): Vec2 = Vec2(x - other.x, y - other.y)

/** The vector scaled. */
public operator fun Vec2.times(factor: Double): Vec2 = Vec2(x * factor, y * factor)

/** The vector scaled. */
public operator fun Double.times(vector: Vec2): Vec2 = vector * this

/** The vector scaled down. */
public operator fun Vec2.div(divisor: Double): Vec2 = Vec2(x / divisor, y / divisor)

/** The opposite vector. */
public operator fun Vec2.unaryMinus(): Vec2 = Vec2(-x, -y)

/** Its x, for destructuring. */
public operator fun Vec2.component1(): Double = x

/** Its y, for destructuring. */
public operator fun Vec2.component2(): Double = y

/** The sum. */
public operator fun Vec3.plus(other: Vec3): Vec3 = Vec3(x + other.x, y + other.y, z + other.z)

/** The difference. */
public operator fun Vec3.minus(other: Vec3): Vec3 = Vec3(x - other.x, y - other.y, z - other.z)

/** The vector scaled. */
public operator fun Vec3.times(factor: Double): Vec3 = Vec3(x * factor, y * factor, z * factor)

/** The vector scaled. */
public operator fun Double.times(vector: Vec3): Vec3 = vector * this

/** The vector scaled down. */
public operator fun Vec3.div(divisor: Double): Vec3 = Vec3(x / divisor, y / divisor, z / divisor)

/** The opposite vector. */
public operator fun Vec3.unaryMinus(): Vec3 = Vec3(-x, -y, -z)

/** Its x, for destructuring. */
public operator fun Vec3.component1(): Double = x

/** Its y, for destructuring. */
public operator fun Vec3.component2(): Double = y

/** Its z, for destructuring. */
public operator fun Vec3.component3(): Double = z
