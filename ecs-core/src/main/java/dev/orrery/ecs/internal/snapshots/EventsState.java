package dev.orrery.ecs.internal.snapshots;

import dev.orrery.ecs.internal.running.EventChannel;
import dev.orrery.ecs.internal.running.EventChannels;
import dev.orrery.ecs.internal.storage.Migration;
import dev.orrery.ecs.internal.values.Coercion;
import dev.orrery.ecs.internal.values.Leaves;
import dev.orrery.ecs.internal.values.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The typed events that wait, and the places of their readers. */
public final class EventsState implements WorldState {
  /**
   * The last {@code count} events of one type, and how many of them each reader has yet to read.
   */
  @SuppressWarnings("ArrayRecordComponent") // Images are never compared.
  private record Waiting(int count, Object[] arrays, Map<String, Integer> unread) {}

  /**
   * The section "events".
   *
   * @param waiting one for each entry of the schema
   */
  private record SavedEvents(SavedSchema schema, List<Waiting> waiting) implements Saved {
    @Override
    public void writeTo(SnapshotOutput out) {
      out.section("events");
      schema.writeTo(out);
      for (int i = 0; i < waiting.size(); i++) {
        out.count(waiting.get(i).count);
        ValueFormat.write(out, schema.typeAt(i), waiting.get(i).arrays, waiting.get(i).count);
        out.list(
            waiting.get(i).unread.entrySet(),
            reader -> {
              out.text(reader.getKey());
              out.count(reader.getValue());
            });
      }
    }
  }

  private final EventChannels channels;
  private final Coercion coercion;

  public EventsState(EventChannels channels, Coercion coercion) {
    this.channels = channels;
    this.coercion = coercion;
  }

  static Saved read(SnapshotInput in) {
    if (in.format == 1) {
      return new SavedEvents(new SavedSchema(List.of()), List.of());
    }
    in.section("events");
    SavedSchema schema = SavedSchema.read(in, "event");
    SnapshotInput.require(
        schema.entries().stream().allMatch(Objects::nonNull), "an event has no type");
    return new SavedEvents(
        schema,
        IntStream.range(0, schema.entries().size())
            .mapToObj(i -> readWaiting(in, schema.typeAt(i)))
            .toList());
  }

  private static Waiting readWaiting(SnapshotInput in, ValueType type) {
    int count = in.count();
    SnapshotInput.require(count >= 0 && count <= EventChannel.MAX_WAITING, "too many events wait");
    Object[] arrays = ValueFormat.read(in, type, count);
    Map<String, Integer> unread = new TreeMap<>();
    for (int left = in.length(SnapshotInput.OBJECT_BYTES); left > 0; left--) {
      unread.put(in.text(), in.count());
    }
    SnapshotInput.require(
        unread.values().stream().allMatch(behind -> behind >= 0 && behind <= count),
        "a reader is outside its events");
    return new Waiting(count, arrays, unread);
  }

  private List<EventChannel> all() {
    return channels.schema.definitions().stream().map(channels::of).toList();
  }

  @Override
  public Saved save() {
    List<Waiting> waiting = new ArrayList<>();
    for (EventChannel channel : all()) {
      if (channel.waiting() > 0 && channel.definition.type.isOpaque()) {
        throw SavedSchema.opaque("the event '" + channel.definition.name + "'", channel.definition);
      }
      waiting.add(new Waiting(channel.waiting(), channel.copyWaiting(), channel.unread()));
    }
    return new SavedEvents(
        new SavedSchema(
            SavedSchema.of(channels.schema).entries().stream().filter(Objects::nonNull).toList()),
        waiting);
  }

  @Override
  public void restore(WorldImage image, boolean sameModules) {
    SavedEvents saved = image.part(SavedEvents.class);
    List<SavedSchema.@Nullable Target> targets =
        saved.schema.restoreTo(channels.schema, image, sameModules);
    // What a module has sent as it was installed has been read, or is among the saved events.
    all()
        .forEach(
            channel -> channel.restore(Leaves.allocate(channel.definition.type, 0), 0, Map.of()));
    for (int i = 0; i < targets.size(); i++) {
      SavedSchema.Target target = targets.get(i);
      Waiting waiting = saved.waiting.get(i);
      if (target != null) {
        Object[] arrays = Leaves.allocate(target.definition().type, waiting.count);
        Restoring.explain(
            () ->
                Migration.carry(
                    coercion,
                    target.rows(waiting.arrays, waiting.count),
                    target.definition(),
                    arrays,
                    0,
                    null));
        EventChannel channel = channels.of(target.definition());
        if (sameModules) {
          // A reader that the snapshot lacks was closed after its module had opened it.
          channel.keepReaders(waiting.unread.keySet());
        }
        channel.restore(arrays, waiting.count, waiting.unread);
      }
    }
  }

  @Override
  public void addTo(Checksum checksum) {
    for (EventChannel channel : all()) {
      ValueType type = channel.definition.type;
      int count = channel.waiting();
      if (count > 0 && !type.isOpaque()) {
        Digest fact = new Digest().add("events").add(channel.definition.folded).add(count);
        Checksum.addType(fact, type);
        Object[] arrays = channel.copyWaiting();
        IntStream.range(0, count).forEach(row -> Checksum.addRow(fact, type, arrays, row));
        checksum.include(fact);
      }
    }
  }

  @Override
  public long arrayBytes() {
    return all().stream()
        .mapToLong(
            channel ->
                (long) Long.BYTES * channel.waiting() * channel.definition.type.leaves.length)
        .sum();
  }
}
