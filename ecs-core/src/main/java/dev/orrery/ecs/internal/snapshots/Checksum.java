package dev.orrery.ecs.internal.snapshots;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.internal.values.Leaves;
import dev.orrery.ecs.internal.values.Names;
import dev.orrery.ecs.internal.values.ValueType;
import dev.orrery.ecs.internal.values.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Works out a world's checksum.
 *
 * <p>A world is taken as a set of facts: this entity lives, has this key, holds this value; these
 * are the holders of that target, in order; this resource has that value. Each fact is hashed by
 * itself and the hashes are summed, so nothing is sorted and no order of storage can show. Within a
 * fact, all that varies in length is preceded by its length, and a value by its type.
 */
public final class Checksum {
  /** With the index of the leaf that says so, this stands for a value that is missing. */
  private static final long MISSING = 0x6D697373696E6700L;

  private final Digest facts = new Digest();
  private final Digest fact = new Digest();
  private long tick;

  Checksum() {}

  void setTick(long number) {
    tick = number;
  }

  /** Begins a fact with what many have in common. It holds until the next begins. */
  Digest about(Digest subject) {
    return fact.resume(subject);
  }

  void include(Digest finished) {
    facts.include(finished);
  }

  String toHex() {
    return new Digest().add(tick).add(facts).toHex();
  }

  static void addType(Digest digest, ValueType type) {
    digest.add(type.kind.name()).add(type.fields.size());
    if (type.kind == Type.Kind.LIST || type.kind == Type.Kind.MAP) {
      addType(digest, type.getElement());
    }
    type.fields.stream()
        .sorted(Comparator.comparing(field -> Names.fold(field.name())))
        .forEachOrdered(field -> addType(digest.add(Names.fold(field.name())), field.type()));
  }

  static void addRow(Digest digest, ValueType type, Object[] arrays, int row) {
    addRow(digest, type, arrays, 0, row);
  }

  /** A value that is there counts the same whether or not it is optional. */
  private static void addRow(Digest digest, ValueType type, Object[] arrays, int at, int row) {
    if (!type.holdsOptionals()) {
      addLeaves(digest, type, arrays, at, row);
    } else if (!type.optional) {
      type.fields.stream()
          .sorted(Comparator.comparingInt(ValueType.Field::offset))
          .forEachOrdered(field -> addRow(digest, field.type(), arrays, at + field.offset(), row));
    } else if (Values.isPresent(type, arrays, at, row)) {
      addRow(digest, type.required, arrays, at, row);
    } else {
      digest.add(MISSING + at + type.leaves.length - 1);
    }
  }

  private static void addLeaves(Digest digest, ValueType type, Object[] arrays, int at, int row) {
    for (int i = 0; i < type.leaves.length; i++) {
      ValueType leaf = type.leaves[i];
      Object array = arrays[at + i];
      switch (leaf.width) {
        case DOUBLE -> digest.add(Double.doubleToLongBits(((double[]) array)[row]));
        case FLOAT -> digest.add(Double.doubleToLongBits(((float[]) array)[row]));
        case LONG -> digest.add(((long[]) array)[row]);
        case BOOLEAN -> digest.add(((boolean[]) array)[row] ? 1 : 0);
        case INT -> addNarrow(digest, leaf, ((int[]) array)[row]);
        case OBJECT -> addObject(digest, leaf, ((Object[]) array)[row]);
      }
    }
  }

  private static void addNarrow(Digest digest, ValueType leaf, int number) {
    if (leaf.kind == Type.Kind.STRING) {
      digest.add(leaf.range.constants().get(number));
    } else {
      digest.add(number);
    }
  }

  private static void addObject(Digest digest, ValueType leaf, Object value) {
    switch (leaf.kind) {
      case STRING, TIMESTAMP, DURATION, UUID -> digest.add(value.toString());
      case LIST -> addAll(digest, leaf.getElement(), (List<?>) value);
      case MAP -> {
        addAll(digest, ValueType.STRING, ((Map<?, ?>) value).keySet());
        addAll(digest, leaf.getElement(), ((Map<?, ?>) value).values());
      }
      default -> addJson(digest, value);
    }
  }

  private static void addAll(Digest digest, ValueType type, Collection<?> elements) {
    Object[] row = Leaves.allocate(type, 1);
    digest.add(elements.size());
    for (Object element : elements) {
      Values.write(type, row, 0, element);
      addRow(digest, type, row, 0);
    }
  }

  /** The recursion is as deep as {@link Place} lets a value be. */
  private static void addJson(Digest digest, @Nullable Object value) {
    if (value instanceof Map<?, ?> fields) {
      Digest members = new Digest();
      fields.forEach(
          (name, part) -> {
            Digest member = new Digest().add((String) name);
            addJson(member, part);
            members.include(member);
          });
      digest.add('{').add(members);
    } else if (value instanceof List<?> elements) {
      digest.add('[').add(elements.size());
      elements.forEach(element -> addJson(digest, element));
    } else if (value instanceof String text) {
      digest.add('"').add(text);
    } else if (value instanceof Double number) {
      digest.add('.').add(Double.doubleToLongBits(number));
    } else if (value instanceof BigDecimal number) {
      digest.add('e').add(number.scale()).add(number.unscaledValue().toString(16));
    } else if (value instanceof BigInteger whole && whole.bitLength() >= Long.SIZE) {
      digest.add('+').add(whole.toString(16));
    } else if (value instanceof Number whole) {
      digest.add('0').add(whole.longValue());
    } else {
      digest.add(value == null ? 'n' : (Boolean) value ? 't' : 'f');
    }
  }
}
