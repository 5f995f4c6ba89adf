package dev.orrery.ecs.internal.snapshots;

import dev.orrery.ecs.internal.storage.ComponentValue;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.Migration;
import dev.orrery.ecs.internal.storage.ResourceValues;
import dev.orrery.ecs.internal.values.Coercion;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The resources that a world knows, and their values. */
public final class ResourcesState implements WorldState {
  /**
   * The section "resources".
   *
   * @param values for each entry of the schema, arrays of one row
   */
  private record SavedResources(SavedSchema schema, List<Object[]> values) implements Saved {
    @Override
    public void writeTo(SnapshotOutput out) {
      out.section("resources");
      schema.writeTo(out);
      for (int i = 0; i < values.size(); i++) {
        if (schema.entries().get(i) != null) {
          ValueFormat.write(out, schema.typeAt(i), values.get(i), 1);
        }
      }
    }
  }

  private final ResourceValues resources;
  private final Coercion coercion;

  public ResourcesState(ResourceValues resources, Coercion coercion) {
    this.resources = resources;
    this.coercion = coercion;
  }

  static Saved read(SnapshotInput in) {
    in.section("resources");
    SavedSchema schema = SavedSchema.read(in, "resource");
    List<Object[]> values = new ArrayList<>();
    for (SavedSchema.Entry entry : schema.entries()) {
      values.add(entry == null ? new Object[0] : ValueFormat.read(in, entry.type(), 1));
    }
    return new SavedResources(schema, values);
  }

  @Override
  public Saved save() {
    SavedSchema schema = SavedSchema.of(resources.schema);
    List<Object[]> values = new ArrayList<>();
    for (SavedSchema.Entry entry : schema.entries()) {
      if (entry != null && entry.type().isOpaque()) {
        throw SavedSchema.opaque(
            "the resource '" + entry.name() + "'", resources.require(entry.name()));
      }
      values.add(entry == null ? new Object[0] : resources.row(resources.require(entry.name())));
    }
    return new SavedResources(schema, values);
  }

  @Override
  public void restore(WorldImage image, boolean sameModules) {
    SavedResources saved = image.part(SavedResources.class);
    List<SavedSchema.@Nullable Target> targets =
        saved.schema.restoreTo(resources.schema, image, sameModules);
    for (int i = 0; i < saved.values.size(); i++) {
      SavedSchema.Target target = targets.get(i);
      if (target != null) {
        restore(target.definition(), target.rows(saved.values.get(i), 1));
      }
    }
  }

  /** The value that a module has set supplies the fields that are new. */
  private void restore(Definition definition, Migration.Rows saved) {
    Object base = saved.type().equals(definition.type) ? null : resources.get(definition);
    ComponentValue value = ComponentValue.zero(definition);
    Restoring.explain(() -> Migration.carry(coercion, saved, definition, value.row(), 0, base));
    resources.put(value);
  }

  private Stream<Definition> withData() {
    return resources.schema.definitions().stream()
        .filter(definition -> !definition.type.isOpaque());
  }

  @Override
  public void addTo(Checksum checksum) {
    withData()
        .forEach(
            definition -> {
              Digest fact = new Digest().add("resource").add(definition.folded);
              Checksum.addType(fact, definition.type);
              Checksum.addRow(fact, definition.type, resources.row(definition), 0);
              checksum.include(fact);
            });
  }

  @Override
  public long objectBytes() {
    return withData()
        .filter(definition -> definition.type.holdsObjects())
        .mapToLong(definition -> ObjectSizes.of(resources.get(definition)))
        .sum();
  }
}
