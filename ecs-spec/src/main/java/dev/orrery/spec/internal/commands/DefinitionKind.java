package dev.orrery.spec.internal.commands;

import dev.orrery.ecs.Components;
import dev.orrery.ecs.Layer;
import dev.orrery.ecs.Resources;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.data.TypeSpec;
import dev.orrery.spec.internal.model.EntitySpec;
import dev.orrery.spec.internal.model.ResourceSpec;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.rules.RuleSpec;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The kinds of definition in a world spec. Each constant implements listing, reading, putting and
 * deleting its kind on a live world.
 */
public enum DefinitionKind {
  /** Types of components. */
  COMPONENTS {
    @Override
    Collection<String> names(Simulation simulation) {
      return simulation.context().components().keySet();
    }

    @Override
    Object get(Simulation simulation, String name) {
      Type type = simulation.world().getComponents().typeOf(name);
      if (type == null || !Json.shows(name, type)) {
        throw simulation.context().unknownComponent(name, WorldException.Kind.NOT_FOUND);
      }
      return TypeSpec.describe(type);
    }

    @Override
    boolean put(Simulation simulation, String name, Node definition) {
      Components components = simulation.world().getComponents();
      boolean created = components.typeOf(name) == null;
      components.declare(name, TypeSpec.parse(definition));
      return created;
    }

    @Override
    void delete(Simulation simulation, String name) {
      simulation.deleteComponent(name);
    }
  },

  /** Global values, which belong to no entity. */
  RESOURCES {
    @Override
    Collection<String> names(Simulation simulation) {
      Map<String, Type> types = simulation.world().getResources().getTypes();
      return types.keySet().stream().filter(name -> Json.shows(name, types.get(name))).toList();
    }

    @Override
    @Nullable Object get(Simulation simulation, String name) {
      Resources resources = simulation.world().getResources();
      if (!Json.shows(name, resources.typeOf(name))) {
        throw WorldException.unknown(
            WorldException.Kind.NOT_FOUND, "resource", name, names(simulation));
      }
      return simulation.world().access().resource(name).get();
    }

    @Override
    boolean put(Simulation simulation, String name, Node definition) {
      Resources resources = simulation.world().getResources();
      Type known = resources.typeOf(name);
      if (known != null && !Json.shows(name, known)) {
        throw WorldException.conflict(
            "Cannot set the resource '" + name + "': it belongs to Java code.");
      }
      ResourceSpec spec = ResourceSpec.parse(definition);
      if (known == null && spec.type() == null) {
        NearMisses.refuseResource(name, names(simulation));
      }
      spec.applyTo(resources, name);
      simulation.noteSetting(name);
      return known == null;
    }

    @Override
    void delete(Simulation simulation, String name) {
      simulation.world().getResources().delete(name);
    }
  },

  /** Templates of entities. */
  PREFABS {
    @Override
    Collection<String> names(Simulation simulation) {
      return simulation.prefabs().catalog().all().keySet();
    }

    @Override
    @Nullable Object get(Simulation simulation, String name) {
      return simulation.prefabs().catalog().get(name, WorldException.Kind.NOT_FOUND).node().value();
    }

    @Override
    boolean put(Simulation simulation, String name, Node definition) {
      return simulation.prefabs().define(name, EntitySpec.parse(definition));
    }

    @Override
    void delete(Simulation simulation, String name) {
      simulation.prefabs().delete(name);
    }
  },

  /** Named filters. */
  GROUPS {
    @Override
    Collection<String> names(Simulation simulation) {
      return simulation.filters().groups().all().keySet();
    }

    @Override
    Object get(Simulation simulation, String name) {
      return simulation.filters().groups().get(name, WorldException.Kind.NOT_FOUND).describe();
    }

    @Override
    boolean put(Simulation simulation, String name, Node definition) {
      return simulation.filters().define(name, definition);
    }

    @Override
    void delete(Simulation simulation, String name) {
      simulation.filters().groups().remove(name);
    }
  },

  /** Rules, which give a world its behaviour. */
  RULES {
    @Override
    Collection<String> names(Simulation simulation) {
      return simulation.rules().all().stream().map(rule -> rule.spec().name()).toList();
    }

    @Override
    Object getAll(Simulation simulation) {
      return names(simulation).stream().map(name -> get(simulation, name)).toList();
    }

    @Override
    Object get(Simulation simulation, String name) {
      return simulation.rules().get(name, WorldException.Kind.NOT_FOUND).spec().describe();
    }

    @Override
    Object afterPut(Simulation simulation, String name, List<String> warnings) {
      Map<String, @Nullable Object> rule =
          simulation.rules().get(name, WorldException.Kind.NOT_FOUND).spec().describe();
      if (!warnings.isEmpty()) {
        rule.put("warnings", warnings);
      }
      return rule;
    }

    @Override
    boolean put(Simulation simulation, String name, Node definition) {
      RuleSpec rule = RuleSpec.parse(definition, name);
      if (!rule.name().equals(name)) {
        throw definition
            .get("name")
            .refuse(
                "The route names the rule '"
                    + name
                    + "'. Leave this name out, or make them agree.");
      }
      return simulation.rules().put(rule);
    }

    @Override
    void delete(Simulation simulation, String name) {
      simulation.rules().delete(name);
    }
  },

  /** Named expressions that are sampled over time. */
  PROBES {
    @Override
    Collection<String> names(Simulation simulation) {
      return simulation.probes().catalog().all().keySet();
    }

    @Override
    @Nullable Object get(Simulation simulation, String name) {
      return simulation
          .probes()
          .catalog()
          .get(name, WorldException.Kind.NOT_FOUND)
          .expression()
          .node()
          .value();
    }

    @Override
    boolean put(Simulation simulation, String name, Node definition) {
      return simulation.probes().define(name, definition);
    }

    @Override
    void delete(Simulation simulation, String name) {
      simulation.probes().catalog().remove(name);
    }
  },
  /** Grids that hold a value for each cell of the space. */
  LAYERS {
    @Override
    Collection<String> names(Simulation simulation) {
      return simulation.world().getLayers().getNames();
    }

    @Override
    Object getAll(Simulation simulation) {
      return simulation.layers().describe();
    }

    @Override
    Object get(Simulation simulation, String name) {
      return simulation.layers().rows(name);
    }

    @Override
    Object afterPut(Simulation simulation, String name, List<String> warnings) {
      Layer layer = simulation.world().getLayers().get(name);
      return Json.object(
          "name",
          layer.getName(),
          "type",
          layer.getType().toString(),
          "width",
          layer.getWidth(),
          "height",
          layer.getHeight());
    }

    @Override
    boolean put(Simulation simulation, String name, Node definition) {
      return simulation.layers().put(name, definition);
    }

    @Override
    void delete(Simulation simulation, String name) {
      simulation.world().getLayers().delete(name);
    }
  },
  /** Named expressions with arguments. */
  FUNCTIONS {
    @Override
    Collection<String> names(Simulation simulation) {
      return simulation.context().functions().catalog().all().keySet();
    }

    @Override
    @Nullable Object get(Simulation simulation, String name) {
      return simulation
          .context()
          .functions()
          .catalog()
          .get(name, WorldException.Kind.NOT_FOUND)
          .node()
          .value();
    }

    @Override
    boolean put(Simulation simulation, String name, Node definition) {
      boolean created = simulation.context().functions().put(name, definition);
      simulation.context().functions().check(name);
      return created;
    }

    @Override
    void delete(Simulation simulation, String name) {
      simulation.context().functions().delete(name);
    }
  },
  /** Conditions that must hold after each tick. */
  INVARIANTS {
    @Override
    Collection<String> names(Simulation simulation) {
      return simulation.invariants().catalog().all().keySet();
    }

    @Override
    @Nullable Object get(Simulation simulation, String name) {
      return simulation
          .invariants()
          .catalog()
          .get(name, WorldException.Kind.NOT_FOUND)
          .expression()
          .node()
          .value();
    }

    @Override
    boolean put(Simulation simulation, String name, Node definition) {
      return simulation.invariants().define(name, definition);
    }

    @Override
    void delete(Simulation simulation, String name) {
      simulation.invariants().catalog().remove(name);
    }
  },
  /** Tables that record entity values and events. */
  TABLES {
    @Override
    Collection<String> names(Simulation simulation) {
      return simulation.tables().catalog().all().keySet();
    }

    @Override
    @Nullable Object get(Simulation simulation, String name) {
      return simulation
          .tables()
          .catalog()
          .get(name, WorldException.Kind.NOT_FOUND)
          .spec()
          .node()
          .value();
    }

    @Override
    boolean put(Simulation simulation, String name, Node definition) {
      return simulation.tables().define(name, definition);
    }

    @Override
    void delete(Simulation simulation, String name) {
      simulation.tables().catalog().remove(name);
    }
  };

  /** Returns the kind with this plural name, as used in routes and world specs. */
  public static DefinitionKind of(String plural) {
    List<String> known = Stream.of(values()).map(DefinitionKind::plural).toList();
    if (!known.contains(plural)) {
      throw WorldException.unknown(
          WorldException.Kind.INVALID, "kind of definition", plural, known);
    }
    return values()[known.indexOf(plural)];
  }

  String plural() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns all definitions of this kind, in the form that a world spec uses. */
  Object getAll(Simulation simulation) {
    Map<String, @Nullable Object> all = new LinkedHashMap<>();
    names(simulation).forEach(name -> all.put(name, get(simulation, name)));
    return all;
  }

  /** Returns the body of the reply to a put, given the warnings that the put caused. */
  @Nullable Object afterPut(Simulation simulation, String name, List<String> warnings) {
    return get(simulation, name);
  }

  abstract Collection<String> names(Simulation simulation);

  abstract @Nullable Object get(Simulation simulation, String name);

  /** Adds or replaces a definition, and returns whether it is new. */
  abstract boolean put(Simulation simulation, String name, Node definition);

  abstract void delete(Simulation simulation, String name);
}
