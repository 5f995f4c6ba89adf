package dev.orrery.ecs.internal.changes;

/** Whoever follows the changes of some tables, through a {@link Subscription} to each. */
public interface ChangeReader {
  /**
   * A subscribed column is changing in the rows from {@code from} to before {@code to}, or they are
   * about to leave. {@link Subscription#copyOldValues} still gives what they held. A reader may
   * hear this more than once.
   */
  void changing(Subscription subscription, int from, int to);

  /** The entity has come into a subscribed table. */
  void entered(long id);

  /** The entity is about to move to another row of its table. */
  default void shifted(long id) {}

  /** A bulk write goes over this many subscribed rows, and is the slower for it. */
  default void swept(int rows) {}
}
