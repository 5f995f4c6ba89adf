package dev.orrery.hierarchy;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The lists that converters fill. Stored lists are immutable, so each is written once, at the end.
 */
final class ListComponents {
  private record Slot(Entity entity, String foldedName) {}

  private final World world;
  private final Map<Slot, List<Object>> lists = new LinkedHashMap<>();

  ListComponents(World world) {
    this.world = world;
  }

  List<Object> open(Entity entity, String name, Type element) {
    world.getComponents().declare(name, Type.list(element));
    return lists.computeIfAbsent(
        new Slot(entity, name.toLowerCase(Locale.ROOT)),
        slot ->
            world.getOrNull(entity, name) instanceof List<?> held
                ? new ArrayList<>(held)
                : new ArrayList<>());
  }

  void write() {
    lists.forEach((slot, elements) -> world.set(slot.entity, slot.foldedName, elements));
  }
}
