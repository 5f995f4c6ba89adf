package dev.orrery.service.internal.streams;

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
 * One stream event, before it is encoded.
 *
 * @param subject a {@link Change}, the {@link EntityState} of an initial add, an {@link Emitted},
 *     or else the event's data as a plain tree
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

  static Event of(long tick, Change change, boolean withOld) {
    return new Event(
        change.getKind().name().toLowerCase(Locale.ROOT),
        tick,
        withOld ? change : new WithoutOld(change));
  }

  private record WithoutOld(Change change) {}

  /** Returns the event's payload as a tree of maps, lists and scalars. */
  Object data() {
    if (subject instanceof Emitted emitted) {
      return Json.emitted(tick, emitted);
    }
    if (subject instanceof Change change) {
      return dataOf(change, true);
    }
    if (subject instanceof WithoutOld bare) {
      return dataOf(bare.change, false);
    }
    return subject instanceof EntityState state ? entity(state) : subject;
  }

  private Object dataOf(Change change, boolean withOld) {
    Map<String, @Nullable Object> data = entity(change.getCurrent());
    boolean removed = change.getKind() == Change.Kind.REMOVE;
    if (withOld && change.getKind() != Change.Kind.ADD) {
      data.put("old", removed ? Json.components(change.getOld()) : differences(change));
    }
    if (removed) {
      data.remove("components");
      data.put("despawned", change.isDespawned());
    }
    return data;
  }

  private Map<String, @Nullable Object> entity(EntityState entity) {
    Map<String, @Nullable Object> data = Json.object("tick", tick);
    data.putAll(Json.entity(entity));
    return data;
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
