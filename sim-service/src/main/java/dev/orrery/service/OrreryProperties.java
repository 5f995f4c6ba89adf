package dev.orrery.service;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/** The settings under {@code orrery}. */
@ConfigurationProperties("orrery")
public record OrreryProperties(
    @DefaultValue Limits limits,
    @DefaultValue Scheduler scheduler,
    @DefaultValue Store store,
    @DefaultValue Streams streams,
    @DefaultValue Metrics metrics) {

  /**
   * What requests and worlds may not exceed.
   *
   * @param bodySize the size of a request's body, YAML aliases expanded
   * @param nesting the levels of nesting in a body
   * @param stringLength the characters of one string in a body
   * @param entities the entities of one world
   * @param components the components of one world, and so for each other kind of definition
   * @param worlds the worlds of this process
   * @param streams the open streams of this process
   */
  public record Limits(
      @DefaultValue("64MB") DataSize bodySize,
      @DefaultValue("128") int nesting,
      @DefaultValue("1048576") int stringLength,
      @DefaultValue("5000000") int entities,
      @DefaultValue("1024") int components,
      @DefaultValue("10000") int worlds,
      @DefaultValue("5000") int streams) {
    /** Refuses a limit that nothing could meet. */
    public Limits {
      checkPositive("limits.body-size", bodySize.toBytes());
      checkPositive("limits.nesting", nesting);
      checkPositive("limits.string-length", stringLength);
      checkPositive("limits.entities", entities);
      checkPositive("limits.components", components);
      checkPositive("limits.worlds", worlds);
      checkPositive("limits.streams", streams);
    }
  }

  /**
   * How worlds share threads.
   *
   * @param threads the threads that run worlds; by default twice the cores, and at least 4
   * @param mailboxSize the requests that may wait for one world
   */
  public record Scheduler(@Nullable Integer threads, @DefaultValue("4096") int mailboxSize) {
    /** Refuses settings with which no request would be served. */
    public Scheduler {
      checkPositive("scheduler.threads", threads == null ? 1 : threads);
      checkPositive("scheduler.mailbox-size", mailboxSize);
    }
  }

  /**
   * Where worlds are stored, and how much of their past.
   *
   * @param enabled whether worlds outlive the process
   * @param directory the folder of the SQLite store
   * @param url the JDBC URL of a PostgreSQL database; by default spring.datasource.url
   * @param username the user for that URL
   * @param password that user's password
   * @param keptTicks how many of a world's last ticks can be forked
   * @param historySize what one world's snapshots and journal may take, beyond its newest snapshot
   */
  public record Store(
      @DefaultValue("true") boolean enabled,
      @DefaultValue("data") String directory,
      @Nullable String url,
      @Nullable String username,
      @Nullable String password,
      @DefaultValue("10000") long keptTicks,
      @DefaultValue("1GB") DataSize historySize) {
    /** Refuses sizes of zero or less. */
    public Store {
      checkPositive("store.kept-ticks", keptTicks);
      checkPositive("store.history-size", historySize.toBytes());
    }
  }

  /**
   * What streams keep.
   *
   * @param bufferSize the events that one filter keeps for slow and returning clients
   * @param totalBufferSize what all filters keep together; by default an eighth of the heap
   * @param heartbeat how long a stream may be silent before it gets a comment
   * @param resumeWindow how long a filter is kept after its last client left
   */
  public record Streams(
      @DefaultValue("32MB") DataSize bufferSize,
      @Nullable DataSize totalBufferSize,
      @DefaultValue("15s") Duration heartbeat,
      @DefaultValue("90s") Duration resumeWindow) {
    /** Refuses sizes and times of zero or less. */
    public Streams {
      checkPositive("streams.buffer-size", bufferSize.toBytes());
      checkPositive(
          "streams.total-buffer-size", totalBufferSize == null ? 1 : totalBufferSize.toBytes());
      checkPositive("streams.heartbeat", heartbeat.toMillis());
      checkPositive("streams.resume-window", resumeWindow.toMillis());
    }
  }

  /**
   * How meters are tagged.
   *
   * @param taggedWorlds the worlds that get a tag value of their own; the rest share {@code _other}
   */
  public record Metrics(@DefaultValue("100") int taggedWorlds) {}

  private static void checkPositive(String property, long value) {
    if (value <= 0) {
      throw new IllegalArgumentException(
          "orrery." + property + " must be above 0. Raise it, or leave it out for the default.");
    }
  }
}
