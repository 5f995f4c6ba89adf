package dev.orrery.ecs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class GeometryTest {
  private static final Vec2 ORIGIN = new Vec2(0, 0);

  private final Geometry open = Geometry.unbounded();
  private final Geometry box = Geometry.bounded(100, 50);
  private final Geometry torus = box.wrapping();

  @Test
  void anOffsetTakesTheShortestWay() {
    assertThat(box.offset(new Vec2(1, 49), new Vec2(99, 2))).isEqualTo(new Vec2(98, -47));
    assertThat(torus.offset(new Vec2(1, 49), new Vec2(99, 2))).isEqualTo(new Vec2(-2, 3));
    assertThat(torus.offset(new Vec2(-299, 0), new Vec2(503, 0))).isEqualTo(new Vec2(2, 0));
  }

  @Test
  void aFlatSizeLeavesZAlone() {
    assertThat(torus.offset(new Vec3(0, 0, 0), new Vec3(99, 0, 99))).isEqualTo(new Vec3(-1, 0, 99));
    assertThat(torus.confine(new Vec3(-1, -1, -1))).isEqualTo(new Vec3(99, 49, -1));
    assertThat(Geometry.bounded(9, 9, 9).wrapping().confine(new Vec3(-1, 9, -2)))
        .isEqualTo(new Vec3(8, 0, 7));
  }

  @Test
  void distanceRespectsWrapAndGrid() {
    assertThat(open.distance(new Vec3(0, 0, 0), new Vec3(2, 3, 6))).isEqualTo(7);
    assertThat(torus.distance(ORIGIN, new Vec2(97, 46))).isEqualTo(5);
    assertThat(box.grid().distance(ORIGIN, new Vec2(3, 4))).isEqualTo(4);
    assertThat(torus.grid().distance(ORIGIN, new Vec2(97, 49))).isEqualTo(3);
  }

  @Test
  void distanceNeitherOverflowsNorVanishes() {
    assertThat(open.distance(ORIGIN, new Vec2(0x3p990, 0x4p990))).isEqualTo(0x5p990);
    assertThat(open.distance(ORIGIN, new Vec2(0x3p-990, 0x4p-990))).isEqualTo(0x5p-990);
  }

  @Test
  void towardLandsExactlyAndDoesNotConfine() {
    assertThat(open.toward(ORIGIN, new Vec2(30, 40), 4)).isEqualTo(new Vec2(2.4, 3.2));
    assertThat(box.grid().toward(ORIGIN, new Vec2(30, 40), 4)).isEqualTo(new Vec2(2.4, 3.2));
    assertThat(open.toward(new Vec2(0.1, 0), new Vec2(0.3, 0.7), 9)).isEqualTo(new Vec2(0.3, 0.7));
    assertThat(open.toward(ORIGIN, ORIGIN, -1)).isEqualTo(ORIGIN);
    assertThat(torus.toward(ORIGIN, new Vec2(90, 0), 4)).isEqualTo(new Vec2(-4, 0));
  }

  @Test
  void confineStaysBelowTheSizeWhenWrapping() {
    assertThat(torus.confine(new Vec2(-1e-18, 50))).isEqualTo(ORIGIN);
    assertThat(torus.confine(new Vec2(-100, -0.5))).isEqualTo(new Vec2(0, 49.5));
    assertThat(torus.confine(0, 1e300)).isGreaterThanOrEqualTo(0).isLessThan(100);
    assertThat(torus.confine(0, Double.NaN)).isNaN();
  }

  @Test
  void confineClampsToTheEdgeOrTheLastCell() {
    assertThat(open.confine(new Vec2(-5, 1e300))).isEqualTo(new Vec2(-5, 1e300));
    assertThat(box.confine(new Vec2(-5, 1e300))).isEqualTo(new Vec2(0, 50));
    assertThat(box.grid().confine(new Vec2(2.7, 50))).isEqualTo(new Vec2(2, 49));
    assertThat(torus.grid().confine(new Vec2(-1e-18, 50))).isEqualTo(new Vec2(99, 0));
  }

  @Test
  void impossibleShapesAreRefused() {
    assertThatThrownBy(() -> Geometry.bounded(0, 1)).hasMessageContaining("above 0");
    assertThatThrownBy(() -> Geometry.bounded(1, 1, Double.NaN)).hasMessageContaining("finite");
    assertThatThrownBy(open::wrapping).hasMessageContaining("Give it a size");
    assertThatThrownBy(open::grid).hasMessageContaining("Give it a size");
    assertThatThrownBy(Geometry.bounded(2.5, 2)::grid).hasMessageContaining("whole numbers");
  }

  @Test
  void equalShapesAreEqual() {
    assertThat(torus.grid())
        .isEqualTo(box.grid().wrapping())
        .hasSameHashCodeAs(box.grid().wrapping())
        .isNotEqualTo(torus)
        .hasToString("wrapping grid [100.0, 50.0]");
  }
}
