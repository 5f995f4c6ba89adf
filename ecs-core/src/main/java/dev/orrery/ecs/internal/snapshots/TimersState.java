package dev.orrery.ecs.internal.snapshots;

import dev.orrery.ecs.internal.running.Timers;
import java.util.List;

/** The calls that wait for their time. */
public final class TimersState implements WorldState {
  /** The section "timers". */
  private record SavedTimers(long added, List<Timers.Call> calls) implements Saved {
    @Override
    public void writeTo(SnapshotOutput out) {
      out.section("timers");
      out.word(added);
      out.list(
          calls,
          call -> {
            out.word(Double.doubleToLongBits(call.due()));
            out.word(call.number());
            out.text(call.name());
            out.word(call.entity());
            out.text(call.arguments());
          });
    }
  }

  private final Timers timers;

  public TimersState(Timers timers) {
    this.timers = timers;
  }

  static Saved read(SnapshotInput in) {
    if (in.format == 1) {
      return new SavedTimers(0, List.of());
    }
    in.section("timers");
    long added = in.word();
    List<Timers.Call> calls =
        in.list(
            () ->
                new Timers.Call(
                    Double.longBitsToDouble(in.word()),
                    in.word(),
                    in.text(),
                    in.word(),
                    in.text()));
    SnapshotInput.require(
        calls.stream().allMatch(call -> call.due() >= 0 && call.number() < added),
        "a timer is impossible");
    return new SavedTimers(added, calls);
  }

  @Override
  public Saved save() {
    return new SavedTimers(timers.added(), List.copyOf(timers.waiting()));
  }

  @Override
  public void restore(WorldImage image, boolean sameModules) {
    SavedTimers saved = image.part(SavedTimers.class);
    timers.restore(saved.added, saved.calls);
  }

  @Override
  public void addTo(Checksum checksum) {
    for (Timers.Call call : timers.waiting()) {
      checksum.include(
          new Digest()
              .add("timer")
              .add(Double.doubleToLongBits(call.due()))
              .add(call.number())
              .add(call.name())
              .add(call.entity())
              .add(call.arguments()));
    }
  }

  @Override
  public long objectBytes() {
    return timers.waiting().stream()
        .mapToLong(call -> SnapshotInput.OBJECT_BYTES + call.arguments().length())
        .sum();
  }
}
