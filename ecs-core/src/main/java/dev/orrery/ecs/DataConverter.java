package dev.orrery.ecs;

/**
 * Stores a class of your own as one that has a form as data. Name it in {@link AsData}. It needs a
 * constructor without parameters, and both methods must depend on their argument alone.
 *
 * @param <T> your class
 * @param <D> the form in which it is stored, such as {@code String} or a record
 */
public interface DataConverter<T, D> {
  /** The form in which a value is stored. */
  D toData(T value);

  /** The value that was stored so. It may throw to refuse data that was written by name. */
  T fromData(D data);
}
