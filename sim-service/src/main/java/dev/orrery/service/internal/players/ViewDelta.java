package dev.orrery.service.internal.players;

import dev.orrery.service.internal.streams.Event;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.model.PlayerViews;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Computes the {@code delta} event between two states of a player's view, by merging their rows in
 * order of entity id.
 */
final class ViewDelta {
  private ViewDelta() {}

  /** Returns the event with the new, changed and removed rows, or null if nothing has changed. */
  static @Nullable Event between(
      long tick,
      String view,
      Collection<String> names,
      PlayerViews.Rows old,
      PlayerViews.Rows now) {
    if (old.equals(now)) {
      return null;
    }
    List<Long> gone = new ArrayList<>();
    int[] changed = new int[now.ids().length];
    int count = 0;
    int before = 0;
    for (int row = 0; row < now.ids().length; row++) {
      while (before < old.ids().length && old.ids()[before] < now.ids()[row]) {
        gone.add(old.ids()[before++]);
      }
      boolean known = before < old.ids().length && old.ids()[before] == now.ids()[row];
      if (!known || differs(old, before, now, row)) {
        changed[count++] = row;
      }
      before += known ? 1 : 0;
    }
    while (before < old.ids().length) {
      gone.add(old.ids()[before++]);
    }
    if (count == 0 && gone.isEmpty()) {
      return null;
    }
    Map<String, Object> columns = new LinkedHashMap<>();
    for (String name : names) {
      @Nullable Object[] values = now.columns()[columns.size()];
      columns.put(name, pick(changed, count, row -> values[row]));
    }
    return new Event(
        "delta",
        tick,
        Json.object(
            "tick",
            tick,
            "view",
            view,
            "ids",
            pick(changed, count, row -> now.ids()[row]),
            "columns",
            columns,
            "gone",
            gone));
  }

  private static boolean differs(PlayerViews.Rows old, int oldRow, PlayerViews.Rows now, int row) {
    for (int column = 0; column < now.columns().length; column++) {
      if (!Objects.equals(old.columns()[column][oldRow], now.columns()[column][row])) {
        return true;
      }
    }
    return false;
  }

  private static List<@Nullable Object> pick(
      int[] rows, int count, IntFunction<@Nullable Object> value) {
    List<@Nullable Object> values = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      values.add(value.apply(rows[i]));
    }
    return values;
  }
}
