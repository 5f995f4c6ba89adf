package dev.orrery.ecs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class VectorsTest {
  @Test
  void twoAxes() {
    Vec2 v = new Vec2(3, 4);
    assertThat(v.plus(new Vec2(1, 2)).times(2).minus(v).div(2)).isEqualTo(new Vec2(2.5, 4));
    assertThat(List.of(v.length(), v.dot(new Vec2(2, 1)), v.distanceTo(new Vec2(3, 1))))
        .containsExactly(5.0, 10.0, 3.0);
    assertThat(List.of(v.normalized(), new Vec2(0, 0).normalized()))
        .containsExactly(new Vec2(0.6, 0.8), new Vec2(0, 0));
  }

  @Test
  void threeAxes() {
    Vec3 v = new Vec3(2, 3, 6);
    assertThat(v.plus(new Vec3(1, 2, 3)).times(2).minus(v).div(2)).isEqualTo(new Vec3(2, 3.5, 6));
    assertThat(List.of(v.length(), v.dot(new Vec3(1, 1, 2)))).containsExactly(7.0, 17.0);
    assertThat(v.cross(new Vec3(1, 5, 7))).isEqualTo(new Vec3(-9, -8, 7));
  }
}
