package dev.orrery.kotlin

import dev.orrery.ecs.Entity

/** What became of one entity's component between two flushes. */
public sealed interface ValueChange<out T : Any> {
  /** The entity, which may be dead by now. */
  public val entity: Entity

  /** The entity has come to match. */
  public data class Added<out T : Any>(override val entity: Entity, val value: T) : ValueChange<T>

  /** Its value differs from the one last told. */
  public data class Changed<out T : Any>(override val entity: Entity, val value: T, val old: T) :
    ValueChange<T>

  /** It no longer matches, or has died. */
  public data class Removed<out T : Any>(override val entity: Entity, val old: T) : ValueChange<T>
}
