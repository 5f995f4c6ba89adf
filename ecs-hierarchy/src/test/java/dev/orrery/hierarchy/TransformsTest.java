package dev.orrery.hierarchy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Vec3;
import dev.orrery.ecs.WorldException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TransformsTest extends Fixture {
  private Entity placed(Transform transform, Entity... children) {
    Entity entity = node("placed", children);
    world.set(entity, transform);
    return entity;
  }

  private Vec3 positionAfterFlush(Entity entity) {
    world.flush();
    return world.get(entity, WorldTransform.class).position();
  }

  @Test
  void positionsAddUpAndFollowEveryKindOfChange() {
    Entity d = placed(Transform.at(5, 6, 0));
    Entity c = placed(Transform.at(3, 4, 0), d);
    Entity a = placed(Transform.at(10, 20, 0), placed(Transform.at(1, 2, 0), c));
    assertThat(positionAfterFlush(d)).isEqualTo(new Vec3(19, 32, 0));
    assertThat(hierarchy.depth(d)).isEqualTo(3);

    world.patch(a, Map.of("transform", Map.of("position", Map.of("x", 110))));
    assertThat(positionAfterFlush(d)).isEqualTo(new Vec3(119, 32, 0));
    hierarchy.setParent(c, a);
    assertThat(positionAfterFlush(d)).isEqualTo(new Vec3(118, 30, 0));
    hierarchy.setParent(c, null);
    assertThat(positionAfterFlush(d)).isEqualTo(new Vec3(8, 10, 0));
  }

  @Test
  void aParentScalesThenTurnsThenMoves() {
    Entity child = placed(Transform.at(1, 0, 0));
    Transform turned = Transform.at(10, 0, 0).withRotation(0, 0, 90).withScale(2, 2, 2);
    Entity parent = placed(turned, child);
    world.flush();
    assertThat(world.get(child, WorldTransform.class))
        .isEqualTo(
            new WorldTransform(
                new Vec3(10, 2, 0), new Vec3(0, 2, 0), new Vec3(-2, 0, 0), new Vec3(0, 0, 2)));

    world.set(parent, turned.withRotation(90, 90, 90));
    assertThat(positionAfterFlush(child)).isEqualTo(new Vec3(10, 0, -2));
  }

  @ParameterizedTest
  @ValueSource(doubles = {-90, 270, 630, -450, 3.6e14 + 270})
  void quarterTurnsAreExact(double degrees) {
    Entity child = placed(Transform.at(1, 0, 0));
    placed(Transform.IDENTITY.withRotation(0, 0, degrees), child);

    assertThat(positionAfterFlush(child)).isEqualTo(new Vec3(0, -1, 0));
  }

  @Test
  void aScaleThatIsLeftOutIsOne() {
    Entity entity = node("n");
    world.patch(entity, Map.of("transform", Map.of("position", List.of(1, 0, 0))));

    assertThat(world.get(entity, Transform.class)).isEqualTo(Transform.at(1, 0, 0));
  }

  @Test
  void aParentWithoutATransformPassesItsOwnParentsThrough() {
    Entity leaf = placed(Transform.at(1, 0, 0));
    Entity middle = placed(Transform.at(10, 0, 0), leaf);
    placed(Transform.at(100, 0, 0), middle);
    world.flush();

    world.remove(middle, Transform.class);
    assertThat(positionAfterFlush(leaf)).isEqualTo(new Vec3(101, 0, 0));
    assertThat(world.contains(middle, WorldTransform.class)).isFalse();
    hierarchy.setParent(middle, placed(Transform.at(200, 0, 0)));
    assertThat(positionAfterFlush(leaf)).isEqualTo(new Vec3(201, 0, 0));
  }

  @Test
  void aLinkCarriesNoTransform() {
    Entity member = placed(Transform.at(1, 0, 0));
    hierarchy.setLinkedTo(member, placed(Transform.at(10, 0, 0)));

    assertThat(positionAfterFlush(member)).isEqualTo(new Vec3(1, 0, 0));
  }

  @Test
  void anObserverSeesTheWorldTransformInTheRoundOfItsCause() {
    List<Vec3> told = new ArrayList<>();
    world
        .observe("parent")
        .onAdd(change -> told.add(world.get(change.getEntity(), WorldTransform.class).position()));

    placed(Transform.at(10, 0, 0), placed(Transform.at(1, 0, 0)));
    world.flush();

    assertThat(told).containsExactly(new Vec3(11, 0, 0));
  }

  @Test
  void anUpdateLoopMovesChildrenAndNobodyElseWritesTheResult() {
    Entity child = placed(Transform.at(1, 0, 0));
    placed(Transform.IDENTITY, child);
    world.flush();

    world.query(Transform.class).without("parent").update(old -> old.withPosition(0, 5, 0));

    assertThat(positionAfterFlush(child)).isEqualTo(new Vec3(1, 5, 0));
    assertRefused(
        WorldException.Kind.INVALID, "read-only", () -> world.remove(child, "worldTransform"));
  }
}
