package dev.orrery.ecs;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Works out {@link World#checksum}.
 *
 * <p>A world is taken as a set of facts: this entity lives, has this key, holds this value; these
 * are the holders of that target, in order; this resource has that value. Each fact is hashed by
 * itself and the hashes are summed, so nothing is sorted and no order of storage can show. Within a
 * fact, all that varies in length is preceded by its length, and a value by its type.
 */
final class Checksum {
  private final Digest facts = new Digest();
  private final Digest fact = new Digest();

  private Checksum() {}

  static String of(Engine engine, Resources resources) {
    Checksum checksum = new Checksum();
    engine.storage.tables.all.forEach(checksum::include);
    checksum.include(engine.storage.keys);
    engine.families.references.forEach(checksum::include);
    checksum.include(resources);
    return new Digest().add(engine.tick).add(checksum.facts).toHex();
  }

  private void include(Table table) {
    Digest subject = new Digest().add("entity");
    for (int row = 0; row < table.size; row++) {
      facts.include(fact.resume(subject).add(table.ids[row]));
    }
    for (Column column : table.columns) {
      if (table.size > 0 && !column.type.isOpaque()) {
        include(column);
      }
    }
  }

  private void include(Column column) {
    Digest subject = new Digest().add("component").add(column.definition.folded);
    addType(subject, column.type);
    for (int row = 0; row < column.table.size; row++) {
      addRow(fact.resume(subject).add(column.table.ids[row]), column.type, column.arrays, row);
      facts.include(fact);
    }
  }

  private void include(Keys keys) {
    Digest subject = new Digest().add("key");
    for (String key : keys.all()) {
      facts.include(fact.resume(subject).add(keys.idOf(key)).add(key));
    }
  }

  private void include(Reference reference) {
    if (!reference.has(Reference.Option.KEEPS_ORDER) || reference.definition.type.isOpaque()) {
      return;
    }
    Digest subject = new Digest().add("order").add(reference.definition.folded).add(reference.leaf);
    for (Entity target : reference.targets()) {
      fact.resume(subject);
      for (long holder : reference.holderIds(target.id())) {
        fact.add(holder);
      }
      facts.include(fact);
    }
  }

  private void include(Resources resources) {
    resources
        .getTypes()
        .forEach(
            (name, type) -> {
              if (!type.isOpaque()) {
                Digest resource = new Digest().add("resource").add(Names.fold(name));
                addType(resource, type);
                addRow(resource, type, resources.row(name), 0);
                facts.include(resource);
              }
            });
  }

  private static void addType(Digest digest, Type type) {
    digest.add(type.kind.name()).add(type.fields.size());
    if (type.kind == Type.Kind.LIST) {
      addType(digest, type.getElement());
    }
    type.fields.stream()
        .sorted(Comparator.comparing(field -> Names.fold(field.name())))
        .forEachOrdered(field -> addType(digest.add(Names.fold(field.name())), field.type()));
  }

  private static void addRow(Digest digest, Type type, Object[] arrays, int row) {
    for (int i = 0; i < arrays.length; i++) {
      Type leaf = type.leaves[i];
      Object array = arrays[i];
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

  private static void addNarrow(Digest digest, Type leaf, int number) {
    if (leaf.kind == Type.Kind.STRING) {
      digest.add(leaf.range.constants().get(number));
    } else {
      digest.add(number);
    }
  }

  private static void addObject(Digest digest, Type leaf, Object value) {
    switch (leaf.kind) {
      case STRING -> digest.add((String) value);
      case LIST -> {
        List<?> elements = (List<?>) value;
        Type type = leaf.getElement();
        Object[] row = Leaves.allocate(type, 1);
        digest.add(elements.size());
        for (Object element : elements) {
          Values.write(type, row, 0, element);
          addRow(digest, type, row, 0);
        }
      }
      default -> addJson(digest, value);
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
