package dev.orrery.service.internal.streams;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Change;
import dev.orrery.ecs.Emitted;
import dev.orrery.ecs.EntityState;
import dev.orrery.ecs.Type;
import dev.orrery.spec.internal.data.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One event, before it is encoded.
 *
 * @param subject a {@link Delta}, the {@link EntityState} of an initial add, an {@link Emitted}, or
 *     else the event's data as a plain tree
 */
public record Event(String name, long tick, Object subject) {
  static Event sync(long tick) {
    return new Event("sync", tick, Json.object("tick", tick));
  }

  static Event reset(long tick, String reason, List<String> warnings) {
    return new Event(
        "reset", tick, Json.object("tick", tick, "reason", reason, "warnings", warnings));
  }

  static Event closed(String reason) {
    return new Event("closed", 0, Json.object("reason", reason));
  }

  static Event emit(long tick, Emitted emitted) {
    return new Event("emit", tick, emitted);
  }

  static Event add(long tick, EntityState entity) {
    return new Event("add", tick, entity);
  }

  static Event of(long tick, Delta delta) {
    return new Event(delta.kind().name().toLowerCase(Locale.ROOT), tick, delta);
  }

  /** Its data as a plain tree. */
  Object data() {
    if (subject instanceof Emitted emitted) {
      return Json.emitted(tick, emitted);
    }
    return subject instanceof Delta delta
        ? dataOf(delta)
        : subject instanceof EntityState state ? entity(state) : subject;
  }

  private Object dataOf(Delta delta) {
    Change change = delta.change();
    Map<String, @Nullable Object> data = entity(change.getCurrent());
    if (delta.kind() == Change.Kind.REMOVE) {
      data.remove("components");
      data.put("old", shown(Json.components(change.getOld()), delta));
      data.put("despawned", change.isDespawned());
    } else {
      shown((Map<?, ?>) requireNonNull(data.get("components")), delta);
    }
    if (delta.kind() == Change.Kind.CHANGE) {
      data.put("old", shown(differences(change), delta));
    }
    return data;
  }

  private Map<String, @Nullable Object> entity(EntityState entity) {
    Map<String, @Nullable Object> data = Json.object("tick", tick);
    data.putAll(Json.entity(entity));
    return data;
  }

  private static Map<?, ?> shown(Map<?, ?> components, Delta delta) {
    components.keySet().removeIf(name -> !delta.shows().test((String) name));
    return components;
  }

  private static Map<String, @Nullable Object> differences(Change change) {
    Map<String, @Nullable Object> old = new LinkedHashMap<>();
    for (String name : change.getChanged()) {
      Type before = change.getOld().typeOf(name);
      if (Json.shows(name, before != null ? before : change.getCurrent().typeOf(name))) {
        old.put(name, change.getOld().getOrNull(name));
      }
    }
    return old;
  }
}
