package dev.orrery.examples

import dev.orrery.ecs.Entity
import dev.orrery.ecs.Snapshot
import dev.orrery.ecs.Store
import dev.orrery.ecs.Vec2
import dev.orrery.ecs.World
import dev.orrery.graph.Graph
import dev.orrery.graph.GraphModule
import dev.orrery.graph.JoinMode
import dev.orrery.hierarchy.Hierarchy
import dev.orrery.hierarchy.HierarchyModule
import java.io.ByteArrayOutputStream
import java.lang.reflect.Method
import java.lang.reflect.Modifier
import java.nio.file.FileSystems
import java.nio.file.Files
import java.nio.file.Path
import java.util.Optional
import kotlin.io.path.extension
import kotlin.io.path.listDirectoryEntries
import kotlin.io.path.nameWithoutExtension
import kotlin.reflect.KType
import kotlin.reflect.typeOf
import org.assertj.core.api.Assertions.assertThat
import org.jspecify.annotations.NullMarked
import org.junit.jupiter.api.Test

/** Uses the Java API from Kotlin, with none of the extensions. */
class JavaApiTest {
  @JvmRecord data class Place(val x: Double, val y: Double)

  data object Asleep

  enum class Side {
    RED,
    BLUE,
  }

  @JvmInline value class Metres(val value: Double)

  @JvmRecord data class Reach(val length: Metres)

  @JvmRecord
  data class Squad(val name: String, val side: Side, val leader: Entity?, val route: List<Vec2>)

  private val builder = World.builder().module(HierarchyModule()).module(GraphModule())
  private val world = builder.build()

  private inline fun <reified T> staticTypeOf(@Suppress("unused") value: T): KType = typeOf<T>()

  @Test
  fun `brackets, in, for and use work`() {
    val places = world.store(Place::class.java)
    val ant = world.spawn()
    val heard = mutableListOf<Place>()
    world
      .observe(places)
      .onAdd { _, place -> heard += place }
      .use {
        places[ant] = Place(1.0, 2.0)
        world[ant, "hp"] = 3
        world[ant] = Asleep
        world.resources["gold"] = 5
        world.tick()
      }
    world.spawn(Place(0.0, 0.0))
    world.tick()
    assertThat(heard).containsExactly(places[ant])
    assertThat(ant in world && ant in places && ant in world.group("asleep")).isTrue()
    assertThat(listOf(world[ant, "hp"], world.resources["gold"])).containsExactly(3.0, 5.0)
    for (entity in world.query(places)) world.despawn(entity)
    assertThat(world.entityCount).isZero()
    assertThat(world.tick).isEqualTo(2)
  }

  @Test
  fun `lambdas trail`() {
    val (blast, victim) = world.blueprint().set(Place(1.0, 1.0)).spawn(2)
    val places = world.query(Place::class.java)
    world
      .addSystem("drift") { tick -> places.update { it.copy(x = it.x + tick.number()) } }
      .runIf { it.number() == 2L }
    repeat(3) { world.tick() }
    assertThat(places.find { it.x == 3.0 }).isEqualTo(blast)
    val hits = Graph.of(world, "hits")
    val hit = world.atomically { hits.spawn(blast, victim, Asleep) }
    val joined = mutableMapOf<Entity, List<Entity>>()
    hits.join(world.group("asleep"), JoinMode.END).each { node, its -> joined[node] = its }
    assertThat(joined).isEqualTo(mapOf(victim to listOf(hit)))
  }

  @Test
  fun `nullness is known, so there are no platform types`() {
    val places: Store<Place> = world.store(Place::class.java)
    val ant = world.spawn(Place(0.0, 0.0))
    assertThat(staticTypeOf(places[ant])).isEqualTo(typeOf<Place>())
    assertThat(staticTypeOf(places.getOrNull(ant))).isEqualTo(typeOf<Place?>())
    assertThat(staticTypeOf(Hierarchy.of(world).parent(ant))).isEqualTo(typeOf<Entity?>())
  }

  @Test
  fun `Kotlin's records, objects and value classes are columns, and survive a snapshot`() {
    val squad = Squad("a", Side.BLUE, null, listOf(Vec2(1.0, 2.0)))
    val ant = world.spawn(squad, Asleep, Reach(Metres(2.0)))
    world.query(Reach::class.java).update { Reach(Metres(it.length.value * 2)) }
    world.flush()
    val bytes = ByteArrayOutputStream().also(world.snapshot()::writeTo).toByteArray()
    val copy = builder.restore(Snapshot.read(bytes.inputStream()))
    assertThat(copy[ant, "reach"]).isEqualTo(mapOf("length" to 4.0))
    assertThat(copy[ant, Squad::class.java]).isEqualTo(squad)
    assertThat(copy[ant, Asleep::class.java]).isSameAs(Asleep)
  }

  private fun publicTypesBeside(anchor: Class<*>): List<Class<*>> {
    fun namesUnder(root: Path) =
      root
        .resolve(anchor.packageName.replace('.', '/'))
        .listDirectoryEntries()
        .filter { it.extension == "class" }
        .map { it.nameWithoutExtension }
    val home = Path.of(anchor.protectionDomain.codeSource.location.toURI())
    val names =
      if (Files.isDirectory(home)) namesUnder(home)
      else FileSystems.newFileSystem(home).use { namesUnder(it.getPath("/")) }
    return names
      .filterNot { it.startsWith("JGraphT") } // It needs a library that is optional.
      .map { Class.forName("${anchor.packageName}.$it", false, anchor.classLoader) }
      .filter { type ->
        generateSequence<Class<*>>(type) { it.enclosingClass }
          .all { Modifier.isPublic(it.modifiers) }
      }
  }

  private fun isCallback(type: Class<*>) =
    type.isInterface &&
      type != Iterable::class.java &&
      !type.name.endsWith("WorldModule") &&
      type.methods.count { Modifier.isAbstract(it.modifiers) } == 1

  @Test
  fun `every public method keeps to what suits Kotlin`() {
    val anchors = listOf(World::class.java, Hierarchy::class.java, Graph::class.java)
    assertThat(anchors).allMatch { it.`package`.isAnnotationPresent(NullMarked::class.java) }
    val methods: List<Method> =
      anchors
        .flatMap(::publicTypesBeside)
        .filterNot(::isCallback)
        .flatMap { it.declaredMethods.asList() }
        .filter { Modifier.isPublic(it.modifiers) && !it.isSynthetic }
    assertThat(methods).hasSizeGreaterThan(300)
    val taken = "in is as object when fun val apply also let run to".split(" ")
    assertThat(methods.filter { it.name in taken }).describedAs("Kotlin's own names").isEmpty()
    assertThat(methods.filter { it.returnType == Optional::class.java }).isEmpty()
    assertThat(methods.filter { it.exceptionTypes.isNotEmpty() }).describedAs("throws").isEmpty()
    val calling = methods.filter { it.parameterTypes.any(::isCallback) }
    assertThat(calling.filterNot { isCallback(it.parameterTypes.last()) })
      .describedAs("a callback that is not last")
      .isEmpty()
    val overloads = calling.groupBy {
      Triple(it.declaringClass, it.name, it.parameterTypes.dropLast(1))
    }
    assertThat(overloads.values.filter { it.size > 1 })
      .describedAs("overloads that differ only in their callback")
      .isEmpty()
  }
}
