package dev.orrery.spec.internal.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.document.Documents;
import dev.orrery.spec.internal.document.Format;
import java.util.List;
import java.util.Map;

/** Worlds, spawns and refusals written as YAML. */
public final class Specs {
  private Specs() {}

  public static Node node(String yaml) {
    return Node.root(Documents.read(yaml, Format.YAML, DocumentLimits.DEFAULT));
  }

  public static Simulation world(String yaml) {
    return new WorldDefinition(node("name: w\n" + yaml), Map.of())
        .build(List.of(), WorldLimits.DEFAULT)
        .simulation();
  }

  public static List<Entity> spawn(Simulation simulation, String yaml) {
    return simulation.spawn(EntitySpec.parseAll(node(yaml)), false);
  }

  public static List<Entity> upsert(Simulation simulation, String yaml) {
    return simulation.spawn(EntitySpec.parseAll(node(yaml)), true);
  }

  /** The message of the refusal, which must be of this kind and at this place. */
  public static String refusal(WorldException.Kind kind, String place, Runnable work) {
    WorldException refusal = catchThrowableOfType(WorldException.class, work::run);
    assertThat(refusal).as("a refusal").isNotNull();
    assertThat(refusal.getKind() + " " + String.join("/", refusal.getPath()))
        .as(refusal.getMessage())
        .isEqualTo(kind + " " + place);
    return refusal.getMessage();
  }
}
