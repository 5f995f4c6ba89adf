package dev.orrery.spec.internal.rules;

import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The newest samples of a world's probes. */
final class SampleLog {
  private static final int KEPT = 10_000;

  /** The values at one tick of the probes that existed then. */
  private record Sample(long tick, List<String> names, List<@Nullable Object> values) {
    @Nullable Object valueOf(String name) {
      int index = Collections.binarySearch(names, name);
      return index < 0 ? null : values.get(index);
    }
  }

  private final Deque<Sample> kept = new ArrayDeque<>();
  private long dropped;
  private volatile Sample latest = new Sample(0, List.of(), List.of());

  /** Adds a sample. The names must be sorted. */
  void add(long tick, List<String> names, List<@Nullable Object> values) {
    latest = new Sample(tick, names.equals(latest.names) ? latest.names : names, values);
    kept.addLast(latest);
    if (kept.size() > KEPT) {
      kept.removeFirst();
      dropped++;
    }
  }

  long dropped() {
    return dropped;
  }

  /** For each sample from a tick on, its tick and its values of these probes. */
  List<List<@Nullable Object>> rows(long from, List<String> names) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Sample sample : kept) {
      if (sample.tick >= from) {
        rows.add(
            Stream.concat(Stream.of(sample.tick), names.stream().map(sample::valueOf)).toList());
      }
    }
    return rows;
  }

  /** Returns a probe's value in the last sample, or null. It is safe to call from any thread. */
  @Nullable Object latest(String name) {
    return latest.valueOf(name);
  }

  /**
   * Returns the samples as an immutable tree, with one series for each period in which the set of
   * probes was unchanged.
   */
  Object save() {
    List<Object> series = new ArrayList<>();
    List<String> names = null;
    List<Object> rows = new ArrayList<>();
    for (Sample sample : kept) {
      if (!sample.names.equals(names)) {
        names = sample.names;
        rows = new ArrayList<>();
        series.add(Json.object("probes", names, "rows", rows));
      }
      rows.add(List.of(sample.tick, sample.values));
    }
    return Json.object("dropped", dropped, "series", series);
  }

  void restore(Node saved) {
    dropped = saved.get("dropped").whole(0, 0, Long.MAX_VALUE);
    for (Node series : saved.get("series").elements()) {
      List<String> names = series.get("probes").elements().stream().map(Node::text).toList();
      for (Node row : series.get("rows").elements()) {
        if (!(row.value() instanceof List<?> parts
            && parts.size() == 2
            && parts.get(0) instanceof Long tick
            && parts.get(1) instanceof List<?> values
            && values.size() == names.size()
            && values.stream().allMatch(value -> value == null || value instanceof Number))) {
          throw row.expected("a tick and a number for each probe");
        }
        add(tick, names, new ArrayList<>(values));
      }
    }
  }
}
