package dev.orrery.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import dev.orrery.hierarchy.Authoring;
import dev.orrery.hierarchy.Conversion;
import dev.orrery.hierarchy.ConversionResult;
import dev.orrery.hierarchy.Hierarchy;
import dev.orrery.hierarchy.HierarchyModule;
import dev.orrery.hierarchy.Transform;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A scene as an editor would save it, converted into entities. */
class SceneExampleTest {
  // What the designer edits.
  record GunAuthoring(Authoring shell, double shotsPerMinute) {}

  record RouteAuthoring(List<Authoring> stops) {}

  record EditorNote(String text) {}

  // What systems use.
  record Gun(Entity shell, double reloadSeconds) {}

  @Test
  void objectsBecomeEntitiesAndWhatTheyDeclareBecomesPrefabs() {
    Authoring shell = new Authoring("shell", Transform.IDENTITY);
    Authoring gate = new Authoring("gate", Transform.at(50, 0, 0), new EditorNote("too narrow?"));
    Authoring turret = new Authoring("turret", new GunAuthoring(shell, 30));
    Authoring tank = new Authoring("tank", new RouteAuthoring(List.of(gate))).addChildren(turret);

    Conversion conversion =
        new Conversion()
            .prefabs(GunAuthoring.class, gun -> List.of(gun.shell()))
            .converter(
                GunAuthoring.class,
                (gun, context) ->
                    context.set(
                        new Gun(context.primaryEntity(gun.shell()), 60 / gun.shotsPerMinute())))
            .converter(
                RouteAuthoring.class,
                (route, context) ->
                    context
                        .list(context.getEntity(), "route", Type.ENTITY)
                        .addAll(context.distinctPrimaryEntities(route.stops())));

    World world = World.builder().module(new HierarchyModule()).build();
    ConversionResult result = conversion.convert(world, List.of(tank, gate));

    Hierarchy hierarchy = Hierarchy.of(world);
    Entity hull = result.primaryEntity(tank);
    assertThat(world.get(hierarchy.findChild(hull, "turret"), Gun.class))
        .isEqualTo(new Gun(hierarchy.findPrefab("shell"), 2));
    assertThat(world.get(hull, "route")).isEqualTo(List.of(result.primaryEntity(gate)));
    assertThat(result.getDropped())
        .containsExactly(new ConversionResult.Dropped(gate, new EditorNote("too narrow?")));
  }
}
