package dev.orrery.ecs.internal.access;

import dev.orrery.ecs.internal.running.Ticker;
import dev.orrery.ecs.internal.running.Timers;

/** The calls that wait for their time, and what runs at the start and the end of each tick. */
public final class TimedCalls {
  /** Carries out one call. */
  public interface Handler {
    /** The entity is an id or 0, and the number differs for each call. */
    void call(double due, long number, String name, long entity, String arguments);
  }

  private final Timers timers;
  private final Ticker ticker;

  public TimedCalls(Timers timers, Ticker ticker) {
    this.timers = timers;
    this.ticker = ticker;
  }

  /** Adds a call. Those of one time come in the order in which they were added. */
  public void add(double due, String name, long entity, String arguments) {
    timers.add(due, name, entity, arguments);
  }

  /** Carries out all calls that are due by this time, those that they add included. */
  public void runUntil(double time, Handler handler) {
    for (Timers.Call call = timers.takeDue(time); call != null; call = timers.takeDue(time)) {
      handler.call(call.due(), call.number(), call.name(), call.entity(), call.arguments());
    }
  }

  /**
   * Sets what each tick runs before its systems, and after its last flush. Each may fail the tick
   * with a {@code SystemFailedException}.
   */
  public void aroundTicks(Runnable first, Runnable last) {
    ticker.around(first, last);
  }
}
