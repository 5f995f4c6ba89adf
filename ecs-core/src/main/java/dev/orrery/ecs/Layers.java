package dev.orrery.ecs;

import dev.orrery.ecs.internal.storage.LayerSet;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import java.util.List;

/**
 * A world's layers, each of which has a number or a bool for every cell of a rectangle. They are
 * part of snapshots, checksums and atomic writes. Names ignore letter case, and a layer cannot have
 * that of a component.
 */
public final class Layers {
  private final ThreadGuard guard;
  private final LayerSet layers;

  Layers(ThreadGuard guard, LayerSet layers) {
    this.guard = guard;
    this.layers = layers;
  }

  /**
   * The layer of this name, made now with zeros if it is new.
   *
   * @param type {@link Type#FLOAT}, {@link Type#INT} or {@link Type#BOOL}
   * @throws WorldException if there is one of another type or size, or it would have more than 2^24
   *     cells
   */
  public Layer declare(String name, Type type, int width, int height) {
    guard.checkWritable("declare a layer");
    return new Layer(guard, layers.declare(name, type.stored(), width, height));
  }

  /**
   * The layer of this name.
   *
   * @throws WorldException if there is none
   */
  public Layer get(String name) {
    guard.checkThread();
    return new Layer(guard, layers.require(name));
  }

  /** Whether there is a layer of this name. */
  public boolean contains(String name) {
    guard.checkThread();
    return layers.find(name) != null;
  }

  /** The names of all, sorted. */
  public List<String> getNames() {
    guard.checkThread();
    return layers.all().stream().map(layer -> layer.name).toList();
  }

  /** Forgets a layer and its values. */
  public void delete(String name) {
    guard.checkWritable("delete a layer");
    layers.delete(name);
  }
}
