package dev.orrery.ecs.internal.writes;

import dev.orrery.ecs.internal.storage.ComponentValue;
import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a blueprint holds: a key and values, which are checked once for any number of spawns. */
public final class SpawnTemplate {
  private final ThreadGuard guard;
  private final Schema schema;
  private final ComponentHandles handles;
  private final NamedWrites namedWrites;
  private final Spawner spawner;
  private final List<Object> typed = new ArrayList<>();
  private final Map<String, @Nullable Object> named = new LinkedHashMap<>();

  /** The checked values of the last spawn, which hold while the schema is as it was then. */
  private @Nullable List<ComponentValue> checked;

  private @Nullable Bundle bundle;
  private long checkedAt;

  public SpawnTemplate(
      ThreadGuard guard,
      Schema schema,
      ComponentHandles handles,
      NamedWrites namedWrites,
      Spawner spawner) {
    this.guard = guard;
    this.schema = schema;
    this.handles = handles;
    this.namedWrites = namedWrites;
    this.spawner = spawner;
  }

  public void set(Object component) {
    typed.add(component);
    checked = null;
  }

  public void set(String name, @Nullable Object value) {
    named.put(name, value);
    checked = null;
  }

  /** Spawns equal entities, and returns the id of the first. */
  public long spawn(int count, @Nullable String key) {
    List<ComponentValue> values = values();
    if (count == 0) {
      schema.commit(values);
      return 0;
    } else if (count > 1 || key != null || checked == null) {
      return spawner.spawn(count, key, values);
    }
    Bundle known = bundle != null ? bundle : spawner.bundleFor(values);
    bundle = known;
    Destination destination = spawner.begin(known);
    for (int i = 0; i < values.size(); i++) {
      ComponentValue value = values.get(i);
      value.storeIn(value.definition.type, destination.arrays[i], destination.row);
    }
    return spawner.finish(known, destination);
  }

  public void reserve(int count) {
    guard.checkWritable("reserve room");
    spawner.reserve(count, values());
  }

  private List<ComponentValue> values() {
    boolean alone = guard.writersScope() == null;
    if (alone && checked != null && checkedAt == schema.revision()) {
      return checked;
    }
    List<ComponentValue> values = valuesAndRemovals();
    values.removeIf(ComponentValue::isRemoval);
    checked = values.stream().allMatch(SpawnTemplate::isLasting) ? values : null;
    checkedAt = schema.revision();
    bundle = null;
    return values;
  }

  /** An entity may be given by its key, which may come to stand for another. */
  private static boolean isLasting(ComponentValue value) {
    return value.definition.index >= 0
        && value.definition.type.extendsType(value.type)
        && !value.type.holdsEntities();
  }

  /** The values as they are to be laid over a copy, where null leaves a component off. */
  public List<ComponentValue> valuesAndRemovals() {
    guard.checkCommands();
    return handles.check(typed, namedWrites.check(named, definition -> null));
  }
}
