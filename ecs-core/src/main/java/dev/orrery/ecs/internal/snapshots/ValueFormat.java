package dev.orrery.ecs.internal.snapshots;

import static dev.orrery.ecs.internal.snapshots.SnapshotInput.require;
import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.internal.values.Leaves;
import dev.orrery.ecs.internal.values.Place;
import dev.orrery.ecs.internal.values.Scalar;
import dev.orrery.ecs.internal.values.ValueType;
import dev.orrery.ecs.internal.values.Values;
import dev.orrery.ecs.internal.values.Width;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Values in a snapshot: the arrays of a type, one leaf after another. */
final class ValueFormat {
  private static final int NULL = 0;
  private static final int BOOLEAN = 1;
  private static final int LONG = 2;
  private static final int DOUBLE = 3;
  private static final int TEXT = 4;
  private static final int BIG_INTEGER = 5;
  private static final int BIG_DECIMAL = 6;
  private static final int ARRAY = 7;
  private static final int OBJECT = 8;

  /** Past this, a BigInteger overflows. */
  private static final int MAX_BIG_BYTES = (1 << 28) - 1;

  private ValueFormat() {}

  static void write(SnapshotOutput out, ValueType type, Object[] arrays, int rows) {
    for (int i = 0; i < arrays.length; i++) {
      ValueType leaf = type.leaves[i];
      if (arrays[i] instanceof Object[] objects) {
        for (int row = 0; row < rows; row++) {
          // Entities that were spawned together share a value, and still do once restored.
          boolean repeated = row > 0 && Leaves.identical(objects[row], objects[row - 1]);
          out.flag(repeated);
          if (!repeated) {
            writeObject(out, leaf, objects[row]);
          }
        }
      } else {
        out.primitives(leaf.width, arrays[i], rows);
      }
    }
  }

  static Object[] read(SnapshotInput in, ValueType type, int rows) {
    require(rows == 0 || !type.isOpaque(), "it holds an opaque value");
    Object[] arrays = new Object[type.leaves.length];
    for (int i = 0; i < arrays.length; i++) {
      ValueType leaf = type.leaves[i];
      arrays[i] =
          leaf.width == Width.OBJECT
              ? readObjects(in, leaf, rows)
              : in.primitives(leaf.width, rows);
      if (leaf.kind == Type.Kind.STRING && arrays[i] instanceof int[] ordinals) {
        for (int ordinal : ordinals) {
          require(ordinal >= 0 && ordinal <= leaf.range.max(), "an enum has no such constant");
        }
      }
    }
    for (int row = 0; type.holdsOptionals() && row < rows; row++) {
      require(Values.isWellFormed(type, arrays, 0, row), "a oneOf has no variant, or several");
    }
    return arrays;
  }

  private static Object readObjects(SnapshotInput in, ValueType leaf, int rows) {
    @Nullable Object[] objects = (@Nullable Object[]) in.allocate(Width.OBJECT, rows);
    for (int row = 0; row < rows; row++) {
      boolean repeated = in.flag();
      require(row > 0 || !repeated, "a first value repeats another");
      objects[row] = repeated ? objects[row - 1] : readObject(in, leaf);
    }
    return objects;
  }

  private static void writeObject(SnapshotOutput out, ValueType leaf, Object value) {
    switch (leaf.kind) {
      case STRING, TIMESTAMP, DURATION, UUID -> out.text(value.toString());
      case LIST -> writeList(out, leaf.getElement(), (List<?>) value);
      case MAP -> {
        Map<?, ?> entries = (Map<?, ?>) value;
        writeList(out, leaf.getElement(), entries.values());
        entries.keySet().forEach(key -> out.text((String) key));
      }
      default -> writeJson(out, value);
    }
  }

  private static void writeList(SnapshotOutput out, ValueType element, Collection<?> elements) {
    Object[] arrays = Leaves.allocate(element, elements.size());
    int row = 0;
    for (Object value : elements) {
      Values.write(element, arrays, row++, value);
    }
    out.count(elements.size());
    write(out, element, arrays, elements.size());
  }

  private static @Nullable Object readObject(SnapshotInput in, ValueType leaf) {
    return switch (leaf.kind) {
      case STRING -> in.text();
      case TIMESTAMP, DURATION, UUID -> readScalar(leaf, in.text());
      case DECIMAL -> readScalar(leaf, readJson(in, 0));
      case LIST -> {
        List<?> elements = readList(in, leaf.getElement());
        require(
            leaf.getElement().kind != Type.Kind.ENTITY
                || elements.stream().allMatch(Objects::nonNull),
            "a list holds a null");
        yield leaf.set ? Values.listOf(leaf, elements.stream()) : elements;
      }
      case MAP -> {
        Map<String, @Nullable Object> entries = new TreeMap<>();
        for (Object value : readList(in, leaf.getElement())) {
          in.charge(SnapshotInput.OBJECT_BYTES);
          entries.put(in.text(), value);
        }
        yield Collections.unmodifiableMap(entries);
      }
      default -> readJson(in, 0);
    };
  }

  private static Object readScalar(ValueType leaf, @Nullable Object written) {
    Object value = requireNonNull(Scalar.of(leaf)).read(written, null);
    if (value == null) {
      throw SnapshotInput.malformed("a " + leaf + " cannot be read");
    }
    return value;
  }

  private static List<?> readList(SnapshotInput in, ValueType element) {
    // An element that is made of tags takes no bytes, so only the budget bounds this length.
    int length = in.count();
    require(length >= 0, "a length is negative");
    if (length == 0) {
      return List.of();
    }
    in.charge(length * Math.min(plainBytes(element), Integer.MAX_VALUE));
    Object[] arrays = read(in, element, length);
    return IntStream.range(0, length).mapToObj(row -> Values.read(element, arrays, row)).toList();
  }

  /** About what the plain form of a value takes, without the objects that its leaves hold. */
  private static long plainBytes(ValueType type) {
    long bytes = SnapshotInput.OBJECT_BYTES / 2;
    if (type.kind == Type.Kind.STRUCT) {
      bytes += 2 * SnapshotInput.OBJECT_BYTES;
      for (ValueType.Field field : type.fields) {
        bytes += SnapshotInput.OBJECT_BYTES / 2 + plainBytes(field.type());
      }
    }
    return bytes;
  }

  private static void writeJson(SnapshotOutput out, @Nullable Object value) {
    if (value instanceof Map<?, ?> fields) {
      out.count(OBJECT);
      out.count(fields.size());
      fields.forEach(
          (name, part) -> {
            out.text((String) name);
            writeJson(out, part);
          });
    } else if (value instanceof List<?> elements) {
      out.count(ARRAY);
      out.count(elements.size());
      elements.forEach(element -> writeJson(out, element));
    } else if (value instanceof String text) {
      out.count(TEXT);
      out.text(text);
    } else if (value instanceof Boolean flag) {
      out.count(BOOLEAN);
      out.flag(flag);
    } else if (value instanceof Number number) {
      writeNumber(out, number);
    } else {
      out.count(NULL);
    }
  }

  private static void writeNumber(SnapshotOutput out, Number number) {
    if (number instanceof BigDecimal decimal) {
      out.count(BIG_DECIMAL);
      out.bytes(decimal.unscaledValue().toByteArray());
      out.count(decimal.scale());
    } else if (number instanceof BigInteger whole) {
      out.count(BIG_INTEGER);
      out.bytes(whole.toByteArray());
    } else if (number instanceof Double real) {
      out.count(DOUBLE);
      out.word(Double.doubleToLongBits(real));
    } else {
      out.count(LONG);
      out.word(number.longValue());
    }
  }

  private static @Nullable Object readJson(SnapshotInput in, int depth) {
    require(depth <= Place.MAX_DEPTH, "a json value nests too deep");
    return switch (in.count()) {
      case NULL -> null;
      case BOOLEAN -> in.flag();
      case LONG -> in.word();
      case DOUBLE -> Double.longBitsToDouble(in.word());
      case TEXT -> in.text();
      case BIG_INTEGER -> readBigInteger(in);
      case BIG_DECIMAL -> new BigDecimal(readBigInteger(in), in.count());
      case ARRAY ->
          Collections.unmodifiableList(in.<@Nullable Object>list(() -> readJson(in, depth + 1)));
      case OBJECT -> {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (int left = in.length(SnapshotInput.OBJECT_BYTES); left > 0; left--) {
          fields.put(in.text(), readJson(in, depth + 1));
        }
        yield Collections.unmodifiableMap(fields);
      }
      default -> throw SnapshotInput.malformed("a json value is of no known sort");
    };
  }

  private static BigInteger readBigInteger(SnapshotInput in) {
    byte[] bytes = in.bytes();
    require(bytes.length > 0 && bytes.length <= MAX_BIG_BYTES, "a number has an impossible length");
    return new BigInteger(bytes);
  }
}
