package dev.orrery.service.internal;

import dev.orrery.spec.internal.model.WorldLimits;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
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
   * The limits on requests and worlds.
   *
   * @param bodySize The size of a request's body, YAML aliases expanded.
   * @param nesting The levels of nesting in a body.
   * @param stringLength The characters of one string in a body.
   * @param entities The entities of one world.
   * @param components The components of one world, and so for its groups, prefabs and probes.
   * @param rules The rules of one world.
   * @param expressionLength The characters of one expression; 8192 at most.
   * @param expressionDepth The levels of brackets in one expression; 64 at most.
   * @param requestLine A request's line and headers. An embedding application sets its own server.
   * @param worlds The worlds of this process.
   * @param streams The open streams of this process.
   * @param memory The heap past which no world may grow, as a share such as 70% or a size such as
   *     2GB.
   */
  public record Limits(
      @DefaultValue("64MB") DataSize bodySize,
      @DefaultValue("128") int nesting,
      @DefaultValue("1048576") int stringLength,
      @DefaultValue("5000000") int entities,
      @DefaultValue("1024") int components,
      @DefaultValue("1024") int rules,
      @DefaultValue("8192") int expressionLength,
      @DefaultValue("64") int expressionDepth,
      @DefaultValue("32KB") DataSize requestLine,
      @DefaultValue("10000") int worlds,
      @DefaultValue("5000") int streams,
      @DefaultValue("70%") String memory) {
    /**
     * The highest allowed nesting limit. Documents are traversed recursively, and the journal
     * accepts at most twice this depth.
     */
    private static final int MAX_NESTING = 512;

    /**
     * The lowest allowed component limit, since every world starts with the hierarchy and graph
     * components.
     */
    private static final int MIN_COMPONENTS = 16;

    /** Rejects limits that are too low to be usable or higher than the engine supports. */
    public Limits {
      checkRange("limits.body-size", bodySize.toBytes(), 1, 1 << 30);
      checkRange("limits.nesting", nesting, 1, MAX_NESTING);
      checkPositive("limits.string-length", stringLength);
      checkRange("limits.entities", entities, 1, WorldLimits.NONE.entities());
      checkRange("limits.components", components, MIN_COMPONENTS, WorldLimits.NONE.definitions());
      checkRange("limits.rules", rules, 1, WorldLimits.NONE.rules());
      checkRange(
          "limits.expression-length", expressionLength, 1, WorldLimits.MAX_EXPRESSION_LENGTH);
      checkRange("limits.expression-depth", expressionDepth, 1, WorldLimits.MAX_EXPRESSION_DEPTH);
      checkRange("limits.request-line", requestLine.toBytes(), 1 << 10, 1 << 20);
      checkPositive("limits.worlds", worlds);
      checkPositive("limits.streams", streams);
      bytesOf(memory);
    }

    long memoryBytes() {
      return bytesOf(memory);
    }

    private static long bytesOf(String memory) {
      long heap = Runtime.getRuntime().maxMemory();
      long bytes =
          memory.matches("[0-9]{1,2}%")
              ? heap / 100 * Long.parseLong(memory.replace("%", ""))
              : memory.matches("[0-9]{1,6}[MG]B") ? DataSize.parse(memory).toBytes() : 0;
      if (bytes == 0 || bytes >= heap) {
        throw new FailureAnalyzedException(
            "orrery.limits.memory cannot be '%s' in a heap of %dMB.".formatted(memory, heap >> 20),
            "Write a share such as 70%, or a size such as 300MB that is below the heap's.");
      }
      return bytes;
    }
  }

  /**
   * How worlds share threads.
   *
   * @param threads The threads that run worlds; by default twice the cores, and at least 4.
   * @param mailboxSize The requests that may wait for one world.
   */
  public record Scheduler(@Nullable Integer threads, @DefaultValue("4096") int mailboxSize) {
    /** Refuses settings with which no request would be served. */
    public Scheduler {
      checkPositive("scheduler.threads", threads == null ? 1 : threads);
      checkPositive("scheduler.mailbox-size", mailboxSize);
    }
  }

  /**
   * Where worlds are stored, and how much of their history is kept.
   *
   * @param enabled Whether worlds outlive the process.
   * @param directory The folder of the SQLite store.
   * @param url The JDBC URL of a PostgreSQL database; by default spring.datasource.url.
   * @param username The user for that URL.
   * @param password That user's password.
   * @param keptTicks How many of a world's last ticks can be forked.
   * @param historySize What one world's snapshots and journal may take, beyond its newest snapshot.
   * @param sleepAfter How long a paused world stays in memory after its last use.
   * @param onMismatch What becomes of a world that does not replay as it ran.
   */
  public record Store(
      @DefaultValue("true") boolean enabled,
      @DefaultValue("data") String directory,
      @Nullable String url,
      @Nullable String username,
      @Nullable String password,
      @DefaultValue("10000") long keptTicks,
      @DefaultValue("1GB") DataSize historySize,
      @DefaultValue("5m") Duration sleepAfter,
      @DefaultValue("read-only") OnMismatch onMismatch) {
    /** What to do with a world whose replay differs from its original run. */
    public enum OnMismatch {
      /**
       * The world stops at the first difference, and stays read-only until a user decides what to
       * do.
       */
      READ_ONLY,
      /** The world's remaining writes are applied despite the difference. */
      SALVAGE
    }

    /** Refuses sizes of zero or less. */
    public Store {
      checkPositive("store.kept-ticks", keptTicks);
      checkPositive("store.history-size", historySize.toBytes());
      checkPositive("store.sleep-after", sleepAfter.toMillis());
    }

    /** Omits the password, and the URL since it may contain one. */
    @Override
    public String toString() {
      return "Store[enabled=%s, directory=%s]".formatted(enabled, directory);
    }
  }

  /**
   * The buffer sizes and timeouts of streams.
   *
   * @param bufferSize The events that one filter keeps for slow and returning clients.
   * @param totalBufferSize What all filters keep together; by default an eighth of the heap.
   * @param heartbeat How long a stream may be silent before it gets a comment.
   * @param resumeWindow How long a filter is kept after its last client left.
   * @param compressionMemory The memory outside the heap for compressing players' streams.
   */
  public record Streams(
      @DefaultValue("32MB") DataSize bufferSize,
      @Nullable DataSize totalBufferSize,
      @DefaultValue("15s") Duration heartbeat,
      @DefaultValue("90s") Duration resumeWindow,
      @DefaultValue("256MB") DataSize compressionMemory) {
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
   * @param taggedWorlds The worlds that get a tag value of their own; the rest share {@code
   *     _other}.
   */
  public record Metrics(@DefaultValue("100") int taggedWorlds) {
    /** Refuses a count below zero. */
    public Metrics {
      checkRange("metrics.tagged-worlds", taggedWorlds, 0, Integer.MAX_VALUE);
    }
  }

  private static void checkPositive(String property, long value) {
    if (value <= 0) {
      throw new FailureAnalyzedException(
          "orrery." + property + " must be above 0.", "Raise it, or leave it out for the default.");
    }
  }

  private static void checkRange(String property, long value, long min, long max) {
    if (value < min || value > max) {
      throw new FailureAnalyzedException(
          "orrery.%s must be from %d to %d, but is %d.".formatted(property, min, max, value),
          "Correct it, or leave it out for the default.");
    }
  }
}
