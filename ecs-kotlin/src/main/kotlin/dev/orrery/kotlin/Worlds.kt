package dev.orrery.kotlin

import dev.orrery.ecs.Declaration
import dev.orrery.ecs.Events
import dev.orrery.ecs.Installation
import dev.orrery.ecs.Tick
import dev.orrery.ecs.World
import dev.orrery.ecs.WorldModule
import dev.orrery.graph.Graph
import dev.orrery.hierarchy.Hierarchy

/**
 * Makes a world and sets it up. The settings are those of [World.Builder], whose others [configure]
 * reaches.
 */
public fun world(
  vararg modules: WorldModule,
  dt: Double = 1.0 / 60,
  seed: Long = 0,
  strict: Boolean = false,
  configure: World.Builder.() -> Unit = {},
  setUp: World.() -> Unit = {},
): World {
  val builder = World.builder().dt(dt).seed(seed).strict(strict)
  modules.forEach(builder::module)
  return builder.apply(configure).build().apply(setUp)
}

/** A module that runs [install] on each world, restored ones too. It may not spawn. */
public fun worldModule(
  name: String,
  version: Int = 1,
  install: Installation.() -> Unit,
): WorldModule =
  object : WorldModule {
    override fun getName() = name

    override fun getVersion() = version

    override fun install(installation: Installation) = install.invoke(installation)
  }

/** See [Hierarchy.of]. */
public val World.hierarchy: Hierarchy
  get() = Hierarchy.of(this)

/** See [Graph.of]. */
public fun World.graph(name: String): Graph = Graph.of(this, name)

/** Which tick this is; the first is 1. */
public val Tick.number: Long
  get() = number()

/** The simulated seconds that each tick takes. */
public val Tick.dt: Double
  get() = dt()

/** The simulated seconds so far, this tick included. */
public val Tick.time: Double
  get() = time()

/** The events of the class [T], which systems send to each other. */
public inline fun <reified T : Any> World.events(): Events<T> = events(T::class.java)

/** Declares the component that [T] stands for. */
public inline fun <reified T : Any> Installation.declare(): Declaration<T> = declare(T::class.java)

/**
 * Declares a value that systems read from outside the world, by calling the result. See
 * [Installation.input].
 */
public inline fun <reified T : Any> Installation.input(
  name: String,
  noinline source: () -> T,
): () -> T {
  val value = input(name, T::class.java, source)
  return { value.get() }
}
