package dev.orrery.hierarchy;

import static dev.orrery.ecs.WorldException.Kind.CONFLICT;
import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static dev.orrery.ecs.WorldException.Kind.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ConversionTest extends Fixture {
  record Uses(List<Authoring> prefabs) {
    Uses(Authoring... prefabs) {
      this(Arrays.asList(prefabs));
    }
  }

  record Squad(List<Authoring> members) {}

  record Lights(int count) {}

  private final Conversion conversion =
      new Conversion()
          .prefabs(Uses.class, Uses::prefabs)
          .converter(Uses.class, (uses, context) -> {})
          .converter(
              Squad.class,
              (squad, context) ->
                  context
                      .list(context.getEntity(), "members", Type.ENTITY)
                      .addAll(context.distinctPrimaryEntities(squad.members())))
          .converter(
              Lights.class,
              (lights, context) ->
                  IntStream.range(0, lights.count()).forEach(i -> context.spawnAdditional()));

  @Test
  void declaredPrefabsAreFollowedOnceEachAndNullsAreIgnored() {
    Authoring q = new Authoring("Q");
    Authoring p = new Authoring("P", new Uses(q)).addChildren(new Authoring("child"));

    conversion.convert(world, new Authoring("scene", new Uses(p, p, null)));

    assertThat(names(world.group().toList())).containsExactly("scene");
    assertThat(names(world.group(Hierarchy.PREFAB).toList())).containsExactly("P", "child", "Q");
    assertThat(names(hierarchy.prefabs())).containsExactly("P", "Q");
  }

  @Test
  void prefabsMayDeclareEachOtherTheSceneAndPartsOfEachOther() {
    Authoring scene = new Authoring("scene");
    Authoring inner = new Authoring("inner");
    Authoring outer =
        new Authoring("outer", new Uses(inner, scene)).addChildren(new Authoring("first"), inner);
    inner.addPart(new Uses(outer));

    ConversionResult result = conversion.convert(world, scene.addPart(new Uses(inner)));

    assertThat(names(hierarchy.prefabs())).containsExactly("inner", "outer");
    assertThat(names(hierarchy.children(result.primaryEntity(outer))))
        .containsExactly("first", "inner");
    assertThat(world.group()).containsExactly(result.primaryEntity(scene));
  }

  @Test
  void additionalEntitiesAreLinkedAndLaterConvertersSeeThem() {
    Authoring lamp = new Authoring("lamp", new Lights(2));
    List<Entity> seen = new ArrayList<>();
    conversion.converter(Authoring.class, (other, context) -> seen.addAll(context.entities(other)));

    ConversionResult result = conversion.convert(world, List.of(lamp, new Authoring("eye", lamp)));

    assertThat(seen).hasSize(3).isEqualTo(result.entities(lamp));
    assertThat(world.family(result.primaryEntity(lamp))).isEqualTo(seen);
  }

  @Test
  void convertersShareAListAndMayReferToLaterObjects() {
    Authoring a = new Authoring("a");
    Authoring b = new Authoring("b");
    Authoring leader = new Authoring("leader", new Squad(List.of(b)), new Squad(List.of(a)));

    ConversionResult result = conversion.convert(world, List.of(leader, a, b));

    assertThat(world.get(result.primaryEntity(leader), "members"))
        .isEqualTo(List.of(result.primaryEntity(b), result.primaryEntity(a)));
  }

  @Test
  void aPartFindsTheConverterOfItsClassOrASupertypeOrIsDropped() {
    Authoring object = new Authoring("o", 1, 2.5, "a note", new Disabled());
    conversion
        .converter(Number.class, (part, context) -> world.set(context.getEntity(), "any", part))
        .converter(Integer.class, (part, context) -> world.set(context.getEntity(), "own", part));

    ConversionResult result = conversion.convert(world, object);

    Entity entity = result.primaryEntity(object);
    assertThat(List.of(world.get(entity, "own"), world.get(entity, "any")))
        .containsExactly(1.0, 2.5);
    assertThat(hierarchy.isActive(entity)).isFalse();
    assertThat(result.getDropped()).containsExactly(new ConversionResult.Dropped(object, "a note"));
  }

  @Test
  void aFailedConversionNamesTheObjectAndLeavesTheWorldUntouched() {
    Authoring twin = new Authoring("twin");
    Authoring loop = new Authoring("loop");
    loop.addChildren(loop);
    Map<String, Type> types = world.getComponents().getTypes();

    assertRefused(NOT_FOUND, "'twin'", () -> convert(new Squad(List.of(twin))));
    assertRefused(
        INVALID, "'twin' twice", () -> convert(new Uses(twin), new Squad(List.of(twin, twin))));
    assertRefused(INVALID, "'twin'", () -> conversion.convert(world, List.of(twin, twin)));
    assertRefused(INVALID, "'loop'", () -> conversion.convert(world, loop));
    assertRefused(CONFLICT, "cycle", () -> convert(new Uses(loop)));

    assertThat(world.getComponents().getTypes()).isEqualTo(types);
    assertThat(world.getResources().getTypes()).isEmpty();
    assertThat(world.spawn()).isEqualTo(new Entity(1));
  }

  @Test
  void aSystemMayConvertAndThePrefabsAddUp() {
    convert(new Uses(new Authoring("P")));

    inASystem(() -> convert(new Uses(new Authoring("Q", new Lights(1)))));

    assertThat(names(hierarchy.prefabs())).containsExactly("P", "Q");
    assertThat(world.group(Hierarchy.PREFAB).count()).isEqualTo(3);
  }

  private void convert(Object... parts) {
    conversion.convert(world, new Authoring("scene", parts));
  }
}
