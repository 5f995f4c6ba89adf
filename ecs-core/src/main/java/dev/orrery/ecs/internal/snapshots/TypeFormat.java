package dev.orrery.ecs.internal.snapshots;

import static dev.orrery.ecs.internal.snapshots.SnapshotInput.require;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.internal.values.Place;
import dev.orrery.ecs.internal.values.Scalar;
import dev.orrery.ecs.internal.values.ValueType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Types in a snapshot, with the widths and enum constants that let their classes bind again. */
public final class TypeFormat {
  /** Each is written as its index here, so this list may only grow at its end. */
  private static final List<ValueType> SIMPLE =
      List.of(
          ValueType.BOOL,
          ValueType.FLOAT,
          ValueType.NARROW_FLOAT,
          ValueType.STRING,
          ValueType.ENTITY,
          ValueType.JSON,
          ValueType.OBJECT,
          Scalar.TIMESTAMP.type(),
          Scalar.DURATION.type(),
          Scalar.UUID.type(),
          Scalar.DECIMAL.type());

  private static final int INT = 32;
  private static final int ENUM = 33;
  private static final int LIST = 34;
  private static final int STRUCT = 35;
  private static final int OPTIONAL = 36;
  private static final int SET = 37;
  private static final int MAP = 38;
  private static final int ONE_OF = 39;

  private TypeFormat() {}

  /** One type alone, in the envelope of a snapshot and then in Base64. */
  public static String toText(ValueType type) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    SnapshotOutput out = new SnapshotOutput(bytes);
    write(out, type);
    out.finish();
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  public static ValueType fromText(String text) {
    try {
      return read(
          SnapshotInput.verify(
              new ByteArrayInputStream(Base64.getDecoder().decode(text)), Long.MAX_VALUE));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void write(SnapshotOutput out, ValueType type) {
    if (type.optional) {
      out.count(OPTIONAL);
      write(out, type.required);
    } else if (type.isComposite()) {
      out.count(type.oneOf ? ONE_OF : STRUCT);
      out.count(type.fields.size());
      for (ValueType.Field field : type.fields) {
        out.text(field.name());
        write(out, field.type());
      }
    } else if (type.kind == Type.Kind.LIST || type.kind == Type.Kind.MAP) {
      out.count(type.kind == Type.Kind.MAP ? MAP : type.set ? SET : LIST);
      write(out, type.getElement());
    } else if (type.kind == Type.Kind.INT) {
      out.count(INT);
      out.word(type.range.min());
      out.word(type.range.max());
    } else if (!type.range.constants().isEmpty()) {
      out.count(ENUM);
      out.count(type.range.constants().size());
      type.range.constants().forEach(out::text);
    } else {
      out.count(SIMPLE.stream().map(type::sameLayout).toList().indexOf(true));
    }
  }

  static ValueType read(SnapshotInput in) {
    return read(in, 0);
  }

  private static ValueType read(SnapshotInput in, int depth) {
    require(depth <= Place.MAX_DEPTH, "a type nests too deep");
    int first = in.count();
    int code = first == OPTIONAL ? in.count() : first;
    ValueType type =
        switch (code) {
          case INT -> readInteger(in);
          case ENUM -> readEnum(in);
          case LIST -> ValueType.list(read(in, depth + 1));
          case SET -> ValueType.set(read(in, depth + 1));
          case MAP -> ValueType.map(read(in, depth + 1));
          case STRUCT -> ValueType.struct(readFields(in, depth));
          case ONE_OF -> ValueType.oneOf(readFields(in, depth));
          default -> {
            require(code >= 0 && code < SIMPLE.size(), "a type is unknown");
            yield SIMPLE.get(code);
          }
        };
    in.charge(3L * SnapshotInput.OBJECT_BYTES + (long) Long.BYTES * type.leaves.length);
    return first == OPTIONAL ? type.orNull() : type;
  }

  private static ValueType readInteger(SnapshotInput in) {
    long min = in.word();
    long max = in.word();
    boolean all = min == Long.MIN_VALUE && max == Long.MAX_VALUE;
    boolean narrow = min >= Integer.MIN_VALUE && min <= 0 && max > 0 && max <= Integer.MAX_VALUE;
    require(all || narrow, "an int has an impossible range");
    return ValueType.integer(min, max);
  }

  private static ValueType readEnum(SnapshotInput in) {
    List<String> constants = List.copyOf(in.list(in::text));
    require(
        !constants.isEmpty() && new HashSet<>(constants).size() == constants.size(),
        "an enum has no constants, or one twice");
    return ValueType.enumOf(constants);
  }

  private static Map<String, ValueType> readFields(SnapshotInput in, int depth) {
    Map<String, ValueType> fields = new LinkedHashMap<>();
    for (int left = in.length(SnapshotInput.OBJECT_BYTES); left > 0; left--) {
      require(fields.put(in.text(), read(in, depth + 1)) == null, "a field is there twice");
    }
    return fields;
  }
}
