package dev.orrery.ecs;

import dev.orrery.ecs.internal.Internal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A named event that a system or rule has sent out of the world. It never changes. */
public final class Emitted {
  private final String event;
  private final @Nullable Entity source;
  private final Map<String, @Nullable Object> data;

  /** Null for all players. */
  private final @Nullable List<Entity> recipients;

  /**
   * An event whose data is immutable.
   *
   * @hidden
   */
  @Internal
  public Emitted(
      String event,
      @Nullable Entity source,
      Map<String, @Nullable Object> data,
      @Nullable List<Entity> recipients) {
    this.recipients = recipients;
    this.event = event;
    this.source = source;
    this.data = data;
  }

  /** Its name. */
  public String getEvent() {
    return event;
  }

  /** The entity that acted, which may be dead by now; or null. */
  public @Nullable Entity getSource() {
    return source;
  }

  /** What it carries. */
  public Map<String, @Nullable Object> getData() {
    return data;
  }

  /** Whether it is sent to all players. */
  public boolean isForAll() {
    return recipients == null;
  }

  /** The players' entities that it is sent to by name; none if it is for all. */
  public List<Entity> getRecipients() {
    return recipients == null ? List.of() : recipients;
  }

  @Override
  public String toString() {
    return event + " from " + source + ": " + data;
  }
}
