package dev.orrery.ecs;

import static dev.orrery.ecs.SnapshotInput.OBJECT_BYTES;
import static dev.orrery.ecs.SnapshotInput.require;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The sections of a snapshot, as docs/snapshots.md gives them. Each reader follows its writer. */
final class SnapshotFormat {
  private static final int SECTION_VERSION = 1;
  private static final long MAX_COUNTER = 1L << 53;

  /** What {@link Locations} takes for an entity at worst. */
  private static final int LOCATION_BYTES = 64;

  private SnapshotFormat() {}

  static void write(Snapshot snapshot, SnapshotOutput out) {
    Image image = snapshot.image;
    begin(out, "settings").word(snapshot.getSeed());
    out.flag(image.strict());
    writeClock(begin(out, "clock"), image.clock());
    writeModules(begin(out, "modules"), image.modules());
    each(begin(out, "systems"), image.switchedOff(), out::text);
    each(begin(out, "components"), image.components(), entry -> writeEntry(out, entry));
    each(begin(out, "tables"), image.tables(), block -> writeTable(out, block, image.components()));
    writeKeys(begin(out, "keys"), image.keys());
    each(begin(out, "orders"), image.orders(), order -> writeOrder(out, order));
    each(begin(out, "resources"), image.resources(), entry -> writeEntry(out, entry));
    writeValues(out, image.resources(), image.values());
    writeSections(begin(out, "extras"), snapshot.sections);
    out.finish();
  }

  static Snapshot read(SnapshotInput in) {
    long seed = begin(in, "settings").word();
    boolean strict = in.flag();
    Image.Clock clock = readClock(begin(in, "clock"));
    Map<String, Integer> modules = readModules(begin(in, "modules"));
    List<String> switchedOff = begin(in, "systems").list(in::text);
    List<Image.@Nullable Entry> components = readEntries(begin(in, "components"), "component");
    List<Image.Block> tables = begin(in, "tables").list(() -> readTable(in, components));
    List<Image.Key> keys = begin(in, "keys").list(() -> readKey(in));
    List<Image.Order> orders = begin(in, "orders").list(() -> readOrder(in));
    List<Image.@Nullable Entry> resources = readEntries(begin(in, "resources"), "resource");
    List<Object[]> values = readValues(in, resources);
    SortedMap<String, Snapshot.Section> sections = readSections(begin(in, "extras"));
    in.finish();
    Image image =
        new Image(
            clock,
            strict,
            modules,
            switchedOff,
            components,
            tables,
            keys,
            orders,
            resources,
            values);
    return new Snapshot(image, seed, sections);
  }

  private static SnapshotOutput begin(SnapshotOutput out, String section) {
    out.text(section);
    out.count(SECTION_VERSION);
    return out;
  }

  private static SnapshotInput begin(SnapshotInput in, String section) {
    require(in.text().equals(section), "its section '" + section + "' is missing");
    SnapshotInput.checkVersion("its section '" + section + "'", in.count(), SECTION_VERSION);
    return in;
  }

  private static <T extends @Nullable Object> void each(
      SnapshotOutput out, List<T> items, Consumer<T> write) {
    out.count(items.size());
    items.forEach(write);
  }

  private static void writeClock(SnapshotOutput out, Image.Clock clock) {
    out.word(clock.tick());
    out.word(Double.doubleToLongBits(clock.dt()));
    out.word(clock.nextId());
    out.word(clock.skipped());
    out.count(clock.pruneAt());
  }

  private static Image.Clock readClock(SnapshotInput in) {
    Image.Clock clock =
        new Image.Clock(
            in.word(), Double.longBitsToDouble(in.word()), in.word(), in.word(), in.count());
    require(clock.dt() > 0 && Double.isFinite(clock.dt()), "its dt is not above 0");
    for (long counter :
        new long[] {clock.tick(), clock.nextId() - 1, clock.skipped(), clock.pruneAt()}) {
      require(counter >= 0 && counter < MAX_COUNTER, "a counter is out of range");
    }
    return clock;
  }

  private static void writeModules(SnapshotOutput out, Map<String, Integer> modules) {
    out.count(modules.size());
    modules.forEach(
        (name, version) -> {
          out.text(name);
          out.count(version);
        });
  }

  private static Map<String, Integer> readModules(SnapshotInput in) {
    Map<String, Integer> modules = new LinkedHashMap<>();
    for (int left = in.length(OBJECT_BYTES); left > 0; left--) {
      require(modules.put(in.text(), in.count()) == null, "a module is there twice");
    }
    return Collections.unmodifiableMap(modules);
  }

  private static void writeEntry(SnapshotOutput out, Image.@Nullable Entry entry) {
    out.flag(entry != null);
    if (entry != null) {
      out.text(entry.name());
      TypeFormat.write(out, entry.type());
      out.flag(entry.declared());
      out.flag(entry.bound());
    }
  }

  private static List<Image.@Nullable Entry> readEntries(SnapshotInput in, String what) {
    Set<String> names = new HashSet<>();
    return in.<Image.@Nullable Entry>list(
        () -> {
          if (!in.flag()) {
            return null;
          }
          String name = in.text();
          Names.checkName(what, name);
          require(names.add(Names.fold(name)), "a " + what + " is there twice");
          in.charge(4L * OBJECT_BYTES);
          return new Image.Entry(name, TypeFormat.read(in), in.flag(), in.flag());
        });
  }

  private static void writeTable(
      SnapshotOutput out, Image.Block block, List<Image.@Nullable Entry> components) {
    writeIds(out, block.ids());
    out.count(block.components().length);
    for (int i = 0; i < block.components().length; i++) {
      out.count(block.components()[i]);
      Type type = requireNonNull(components.get(block.components()[i])).type();
      ValueFormat.write(out, type, block.columns()[i], block.ids().length);
    }
  }

  private static Image.Block readTable(SnapshotInput in, List<Image.@Nullable Entry> components) {
    long[] ids = readIds(in, LOCATION_BYTES);
    int[] indexes = new int[in.length(2 * OBJECT_BYTES)];
    Object[][] columns = new Object[indexes.length][];
    int last = -1;
    for (int i = 0; i < indexes.length; i++) {
      indexes[i] = in.count();
      require(indexes[i] > last && indexes[i] < components.size(), "a column is out of order");
      last = indexes[i];
      Image.Entry entry = components.get(last);
      if (entry == null) {
        throw SnapshotInput.malformed("a column is of no component");
      }
      columns[i] = ValueFormat.read(in, entry.type(), ids.length);
    }
    // A table finds its columns through an array that is as long as its greatest index.
    in.charge(4L * OBJECT_BYTES + (long) Long.BYTES * last);
    return new Image.Block(ids, indexes, columns);
  }

  private static void writeKeys(SnapshotOutput out, List<Image.Key> keys) {
    each(
        out,
        keys.stream().sorted(Comparator.comparingLong(Image.Key::id)).toList(),
        key -> {
          out.word(key.id());
          out.text(key.key());
        });
  }

  private static Image.Key readKey(SnapshotInput in) {
    in.charge(OBJECT_BYTES);
    Image.Key key = new Image.Key(in.word(), in.text());
    Names.checkKey(key.key());
    return key;
  }

  private static void writeOrder(SnapshotOutput out, Image.Order order) {
    out.text(order.component());
    out.text(order.field());
    writeIds(out, order.holders());
  }

  private static Image.Order readOrder(SnapshotInput in) {
    return new Image.Order(in.text(), in.text(), readIds(in, OBJECT_BYTES));
  }

  private static void writeIds(SnapshotOutput out, long[] ids) {
    out.count(ids.length);
    out.primitives(Width.LONG, ids, ids.length);
  }

  private static long[] readIds(SnapshotInput in, int indexBytesEach) {
    return (long[]) in.primitives(Width.LONG, in.length(indexBytesEach));
  }

  private static void writeValues(
      SnapshotOutput out, List<Image.@Nullable Entry> resources, List<Object[]> values) {
    for (int i = 0; i < resources.size(); i++) {
      Image.Entry entry = resources.get(i);
      if (entry != null) {
        ValueFormat.write(out, entry.type(), values.get(i), 1);
      }
    }
  }

  private static List<Object[]> readValues(
      SnapshotInput in, List<Image.@Nullable Entry> resources) {
    List<Object[]> values = new ArrayList<>();
    for (Image.Entry entry : resources) {
      values.add(entry == null ? new Object[0] : ValueFormat.read(in, entry.type(), 1));
    }
    return values;
  }

  private static void writeSections(SnapshotOutput out, Map<String, Snapshot.Section> sections) {
    out.count(sections.size());
    sections.forEach(
        (name, section) -> {
          out.text(name);
          out.count(section.version);
          out.bytes(section.bytes);
        });
  }

  private static SortedMap<String, Snapshot.Section> readSections(SnapshotInput in) {
    SortedMap<String, Snapshot.Section> sections = new TreeMap<>();
    for (int left = in.length(OBJECT_BYTES); left > 0; left--) {
      require(
          sections.put(in.text(), new Snapshot.Section(in.count(), in.bytes())) == null,
          "a section is there twice");
    }
    return sections;
  }
}
