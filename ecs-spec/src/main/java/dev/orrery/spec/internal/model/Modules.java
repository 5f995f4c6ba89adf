package dev.orrery.spec.internal.model;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.WorldModule;
import dev.orrery.graph.GraphModule;
import dev.orrery.hierarchy.HierarchyModule;
import dev.orrery.spec.internal.data.Node;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Resolves the module names in a world spec, and adds those Java modules to a world builder. */
final class Modules {
  private Modules() {}

  /**
   * Adds the hierarchy and graph modules, which every world has, and then the requested modules in
   * the order listed.
   */
  static void addTo(World.Builder builder, Node wanted, Collection<? extends WorldModule> offered) {
    Map<String, WorldModule> byName = new TreeMap<>();
    offered.forEach(module -> byName.put(module.getName(), module));
    byName.putIfAbsent("motion", new MotionModule());
    Set<String> installed = new HashSet<>();
    for (WorldModule always : List.of(new HierarchyModule(), new GraphModule())) {
      byName.putIfAbsent(always.getName(), always);
      builder.module(requireNonNull(byName.get(always.getName())));
      installed.add(always.getName());
    }
    for (Node name : wanted.oneOrMany()) {
      WorldModule module = byName.get(name.text());
      if (module == null) {
        throw WorldException.unknown(
                WorldException.Kind.INVALID, "module", name.text(), byName.keySet())
            .within(name.path());
      }
      if (installed.add(module.getName())) {
        builder.module(module);
      }
    }
  }
}
