import dev.orrery.kotlin.*
import kotlinx.coroutines.runBlocking

@JvmRecord data class Position(val x: Double, val y: Double)

/** Moves a tank, and reads the move from a flow. */
fun main() = runBlocking {
  val world = world(dt = 0.5) { spawn("tank") { set(Position(100.0, 200.0)) } }
  val placed = world.query<Position>()
  world.addSystem("move") { tick -> placed.update { it.copy(x = it.x + 10 * tick.dt) } }
  val moves = world.observeAsFlow<Position>()
  moves.use { world.tick() }
  moves.collect { if (it is ValueChange.Changed) println(it.value) }
}
