package dev.orrery.ecs.internal.running;

import dev.orrery.ecs.SystemFailedException;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.writes.CommandApplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a world's ticks and flushes, which need it to themselves. */
public final class Ticker {
  private final ThreadGuard guard;
  private final Storage storage;
  private final CommandApplier commands;
  private final Clock clock;
  private final SystemRunner systems;
  private final Observers observers;
  private final ChangeFilters filters;
  private final EventChannels channels;
  private final Inputs inputs;
  private Runnable first = () -> {};
  private Runnable last = () -> {};

  public Ticker(
      ThreadGuard guard,
      Storage storage,
      CommandApplier commands,
      Clock clock,
      SystemRunner systems,
      Observers observers,
      ChangeFilters filters,
      EventChannels channels,
      Inputs inputs) {
    this.filters = filters;
    this.channels = channels;
    this.inputs = inputs;
    this.guard = guard;
    this.storage = storage;
    this.commands = commands;
    this.clock = clock;
    this.systems = systems;
    this.observers = observers;
  }

  public void around(Runnable beforeSystems, Runnable afterFlush) {
    first = beforeSystems;
    last = afterFlush;
  }

  public void flush() {
    exclusively("flush", this::deliverAndTrim);
  }

  /** Flushes, runs the systems, and flushes again, even if one of them has failed. */
  public void tick() {
    flush();
    exclusively(
        "tick",
        () -> {
          storage.tables.prune();
          clock.tick++;
          inputs.beginTick(clock.tick);
          try {
            SystemFailedException failure = failureOf(first);
            failure = failure != null ? failure : systems.runAll();
            SystemFailedException inFlush = deliverAndTrim();
            failure = failure != null ? failure : inFlush != null ? inFlush : inputs.failure();
            return failure != null ? failure : failureOf(last);
          } finally {
            inputs.endTick();
          }
        });
  }

  private static @Nullable SystemFailedException failureOf(Runnable work) {
    try {
      work.run();
      return null;
    } catch (SystemFailedException failure) {
      return failure;
    }
  }

  private @Nullable SystemFailedException deliverAndTrim() {
    SystemFailedException failure = observers.flush();
    filters.collect();
    channels.trim();
    storage.trim();
    commands.trim();
    return failure;
  }

  private void exclusively(String operation, Supplier<@Nullable SystemFailedException> work) {
    guard.checkIdle(operation);
    guard.enter();
    try {
      SystemFailedException failure = work.get();
      if (failure != null) {
        throw failure;
      }
    } finally {
      guard.leave();
    }
  }
}
