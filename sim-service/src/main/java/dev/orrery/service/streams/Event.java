package dev.orrery.service.streams;

import dev.orrery.ecs.Change;
import dev.orrery.ecs.EntityState;
import dev.orrery.ecs.Type;
import dev.orrery.spec.data.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One event, before it is encoded. */
record Event(String name, Map<String, @Nullable Object> data) {
  static Event sync(long tick) {
    return new Event("sync", Json.object("tick", tick));
  }

  static Event reset(long tick, String reason, List<String> warnings) {
    return new Event("reset", Json.object("tick", tick, "reason", reason, "warnings", warnings));
  }

  static Event closed(String reason) {
    return new Event("closed", Json.object("reason", reason));
  }

  static Event add(long tick, EntityState entity) {
    Map<String, @Nullable Object> data = Json.object("tick", tick);
    data.putAll(Json.entity(entity));
    return new Event("add", data);
  }

  static Event of(long tick, Change change) {
    Map<String, @Nullable Object> data = add(tick, change.getCurrent()).data;
    if (change.getKind() == Change.Kind.CHANGE) {
      data.put("old", differences(change));
    } else if (change.getKind() == Change.Kind.REMOVE) {
      data.remove("components");
      data.put("old", Json.components(change.getOld()));
      data.put("despawned", change.isDespawned());
    }
    return new Event(change.getKind().name().toLowerCase(Locale.ROOT), data);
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
