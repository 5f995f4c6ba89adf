package dev.orrery.ecs.model;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a random script does, to the engine and to the model alike. Values are in plain form. */
interface Subject {
  /** The failure that a script injects. */
  final class Injected extends RuntimeException {}

  /** An observer; {@code watched} is null for all, and a mirror is told by {@code onFlush}. */
  record Interest(
      int number, List<String> with, List<String> without, List<String> watched, boolean mirror) {}

  record Event(
      int observer,
      String kind,
      long id,
      Map<String, Object> old,
      Map<String, Object> current,
      Set<String> changed,
      boolean despawned) {}

  long spawn(int count, String key, Map<String, Object> components, boolean typed);

  boolean despawn(long id);

  /** Null removes. */
  void set(long id, String name, Object value, boolean typed);

  void patchStats(long id, Map<String, Object> fields);

  /** Raises every odd hp by 3, through an update loop or through chunks. */
  void heal(boolean raw);

  /** Overwrites some hp, and throws {@link Injected} from inside the loop. */
  void failMidway(boolean raw);

  /** Removes speed from every entity, and deletes the component. */
  void deleteSpeed();

  /** If the entity has hp: raises it through a chunk, runs the body, and raises it again. */
  void inChunk(long id, Runnable body);

  /** Runs the body in an open query, if there is any entity. */
  void inQuery(Runnable body);

  void defer(long id, Runnable body);

  void atomically(Runnable body, boolean fails);

  void tick(Runnable system);

  void flush();

  void observe(Interest interest);

  void close(int observer);

  /** Notes the result of a step, or why it was refused. */
  void note(Object outcome);
}
