package dev.orrery.ecs.internal.snapshots;

import dev.orrery.ecs.internal.storage.LayerSet;
import dev.orrery.ecs.internal.storage.LayerValues;
import dev.orrery.ecs.internal.values.Names;
import dev.orrery.ecs.internal.values.ValueType;
import java.util.List;

/** The layers and their values. */
public final class LayersState implements WorldState {
  private record SavedLayer(String name, ValueType type, int width, int height, Object array) {}

  /** The section "layers". */
  private record SavedLayers(List<SavedLayer> layers) implements Saved {
    @Override
    public void writeTo(SnapshotOutput out) {
      out.section("layers");
      out.list(
          layers,
          layer -> {
            out.text(layer.name);
            TypeFormat.write(out, layer.type);
            out.count(layer.width);
            out.count(layer.height);
            out.primitives(layer.type.width, layer.array, layer.width * layer.height);
          });
    }
  }

  private final LayerSet layers;

  public LayersState(LayerSet layers) {
    this.layers = layers;
  }

  static Saved read(SnapshotInput in) {
    if (in.format == 1) {
      return new SavedLayers(List.of());
    }
    in.section("layers");
    return new SavedLayers(in.list(() -> readLayer(in)));
  }

  private static SavedLayer readLayer(SnapshotInput in) {
    String name = in.text();
    ValueType type = TypeFormat.read(in);
    int width = in.count();
    int height = in.count();
    Restoring.explain(() -> LayerSet.checkShape(type, width, height));
    return new SavedLayer(name, type, width, height, in.primitives(type.width, width * height));
  }

  @Override
  public Saved save() {
    return new SavedLayers(
        layers.all().stream()
            .map(
                layer ->
                    new SavedLayer(layer.name, layer.type, layer.width, layer.height, layer.copy()))
            .toList());
  }

  @Override
  public void restore(WorldImage image, boolean sameModules) {
    for (SavedLayer saved : image.part(SavedLayers.class).layers) {
      Restoring.explain(
          () ->
              System.arraycopy(
                  saved.array,
                  0,
                  layers.declare(saved.name, saved.type, saved.width, saved.height).array,
                  0,
                  saved.width * saved.height));
    }
  }

  @Override
  public void addTo(Checksum checksum) {
    for (LayerValues layer : layers.all()) {
      Digest fact =
          new Digest().add("layer").add(Names.fold(layer.name)).add(layer.width).add(layer.height);
      Checksum.addType(fact, layer.type);
      Object[] arrays = {layer.array};
      for (int cell = 0; cell < layer.size(); cell++) {
        Checksum.addRow(fact, layer.type, arrays, cell);
      }
      checksum.include(fact);
    }
  }

  @Override
  public long arrayBytes() {
    return layers.all().stream()
        .mapToLong(layer -> (long) layer.size() * layer.type.width.bytes)
        .sum();
  }
}
