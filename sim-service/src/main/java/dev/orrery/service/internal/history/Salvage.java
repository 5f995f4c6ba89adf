package dev.orrery.service.internal.history;

import dev.orrery.service.internal.store.JournalEntry;
import dev.orrery.spec.internal.data.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Collects the differences between a replay and its journal into a report, so that the replay can
 * continue to the end. Checksum differences are ignored.
 */
public final class Salvage implements Replay.Differences {
  private static final int MAX_LISTED = 1000;
  private static final int MAX_SHOWN_CHARS = 500;

  /**
   * Matches the entity count in an outcome. It is ignored, because one earlier difference would
   * change it in every later entry.
   */
  private static final Pattern ENTITY_COUNT = Pattern.compile("^entities \\d+(, )?");

  private final List<Object> listed = new ArrayList<>();
  private long differences;

  Salvage() {}

  @Override
  public void lacks(long seq, long count) {
    note(
        seq,
        null,
        "missing",
        "The store lacks %d of the journal's entries from this one on.".formatted(count),
        null);
  }

  @Override
  public void refused(JournalEntry entry, String why) {
    note(entry.seq(), entry.tick(), "refused", why, entry.text());
  }

  @Override
  public void differs(JournalEntry entry, String outcome) {
    String was = ENTITY_COUNT.matcher(entry.outcome()).replaceFirst("");
    String now = ENTITY_COUNT.matcher(outcome).replaceFirst("");
    if (!entry.text().equals(JournalNotes.CHECK) && !now.equals(was)) {
      note(
          entry.seq(),
          entry.tick(),
          "changed",
          "It gives '%s' where it gave '%s'.".formatted(now, was),
          entry.text());
    }
  }

  @Override
  public void tickFails(long tick, String why) {
    note(null, tick, "tick-failed", why, null);
  }

  private void note(
      @Nullable Long seq, @Nullable Long tick, String kind, String detail, @Nullable String write) {
    if (differences++ < MAX_LISTED) {
      String shown =
          write == null || write.length() <= MAX_SHOWN_CHARS
              ? write
              : write.substring(0, MAX_SHOWN_CHARS) + "…";
      listed.add(
          Json.object("kind", kind, "seq", seq, "tick", tick, "detail", detail, "write", shown));
    }
  }

  /** Returns the report in the JSON form that the HTTP API shows. */
  public Map<String, @Nullable Object> describe() {
    return Json.object("total", differences, "differences", listed);
  }
}
