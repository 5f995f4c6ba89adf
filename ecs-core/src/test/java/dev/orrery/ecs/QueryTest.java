package dev.orrery.ecs;

import static dev.orrery.ecs.Refusals.assertRefused;
import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueryTest {
  record A(int n) {}

  record B(int n) {}

  record C(int n) {}

  record D(int n) {}

  private final World world = World.builder().build();
  private final List<Object> seen = new ArrayList<>();

  @Test
  void oneToFourComponentsHaveEveryShapeOfLoop() {
    Entity all = world.spawn(new D(4), new C(3), new B(2), new A(1));
    var one = world.query(A.class);
    var two = world.query(B.class, A.class);
    var three = world.query(C.class, B.class, A.class);
    var four = world.query(D.class, C.class, B.class, A.class);

    one.update(a -> new A(a.n + 1));
    one.updateWithEntity((e, a) -> new A(a.n + (int) e.id()));
    two.update((b, a) -> new B(b.n * a.n));
    two.updateWithEntity((e, b, a) -> new B(b.n - a.n + (int) e.id()));
    three.update((c, b, a) -> new C(c.n * b.n + a.n));
    three.updateWithEntity((e, c, b, a) -> new C(c.n + b.n - a.n + (int) e.id()));
    four.update((d, c, b, a) -> new D(d.n * c.n + b.n - a.n));
    four.updateWithEntity((e, d, c, b, a) -> new D(d.n - c.n + b.n * a.n + (int) e.id()));

    one.each(a -> seen.add(a.n));
    two.each((b, a) -> seen.add(b.n));
    three.each((c, b, a) -> seen.add(c.n));
    four.each((d, c, b, a) -> seen.add(d.n));
    assertThat(seen).containsExactly(3, 4, 17, 65);

    seen.clear();
    one.eachWithEntity((e, a) -> seen.add(e));
    two.eachWithEntity((e, b, a) -> seen.add(e));
    three.eachWithEntity((e, c, b, a) -> seen.add(e));
    four.eachWithEntity((e, d, c, b, a) -> seen.add(e));
    seen.add(one.find(a -> a.n == 3));
    seen.add(two.find((b, a) -> b.n == 4));
    seen.add(three.find((c, b, a) -> c.n == 17));
    seen.add(four.find((d, c, b, a) -> d.n == 65));
    assertThat(seen).hasSize(8).containsOnly(all);
  }

  @Test
  void aFilterHasAllOfWithAndNoneOfWithout() {
    Entity a = world.spawn(new A(1));
    Entity ab = world.spawn(new A(1), new B(1));
    Entity abc = world.spawn(new A(1), new B(1), new C(1));
    var query = world.query(A.class).with(B.class).without("c");
    assertThat(query).containsExactly(ab);
    assertThat(Stream.of(a, ab, abc).map(query::contains)).containsExactly(false, true, false);

    world.remove(abc, C.class);
    world.despawn(ab);
    assertThat(query).containsExactly(abc);
    assertThat(query.count()).isEqualTo(1);
    assertThat(query.contains(ab)).isFalse();
  }

  @Test
  void aQueryMadeBeforeItsTablesHasTheMembersOfOneMadeAfter() {
    Group early = world.group("a").without("c");
    assertThat(early.count()).isZero();
    List<Entity> members = List.of(world.spawn(new A(1)), world.spawn(new A(1), new B(1)));
    world.spawn(new A(1), new C(1));
    assertThat(early.toList()).isEqualTo(members).isEqualTo(world.group("a").without("c").toList());
  }

  @Test
  void anOptionalComponentIsNullWhereItIsMissing() {
    world.spawn(new A(1));
    world.spawn(new A(2), new B(3));
    world.query(A.class, B.class).optional(B.class).each((a, b) -> seen.add(a.n + ":" + b));
    assertThat(seen).containsExactly("1:null", "2:B[n=3]");
    assertRefused(
        INVALID,
        () -> world.query(B.class, A.class).optional(B.class).update((b, a) -> b),
        "optional");
  }

  @Test
  void findStopsAtTheFirstMatch() {
    List<Entity> all = world.blueprint().set(new A(1)).spawn(3);
    world.spawn(new A(1), new B(1));
    assertThat(world.group("a").find(e -> seen.add(e) && seen.size() == 2)).isEqualTo(all.get(1));
    assertThat(seen).hasSize(2);
    assertThat(world.query(A.class).find(a -> a.n == 2)).isNull();
  }

  @Test
  void pagesComeInIdOrderAcrossTables() {
    List<Entity> all =
        IntStream.range(0, 50)
            .mapToObj(i -> world.blueprint().set("c" + i * 7 % 5, 1).spawn())
            .toList();
    assertThat(world.group().page(10, 4)).isEqualTo(all.subList(10, 14));
    assertThat(world.group().page(48, 4)).isEqualTo(all.subList(48, 50));
    assertThat(world.group().page(0, 0)).isEmpty();
    assertRefused(INVALID, () -> world.group().page(0, -1), "limit");
  }

  @Test
  void aHandleOfAnotherWorldIsRefused() {
    Store<A> foreign = World.builder().build().store(A.class);
    assertRefused(INVALID, () -> world.query(foreign), "another world");
    assertRefused(INVALID, () -> world.observe(foreign), "another world");
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 0, 1})
  void despawningWhileIteratingVisitsEveryEntityOnce(int distance) {
    List<Entity> all = world.blueprint().set(new A(1)).spawn(5);
    List<Entity> inner = new ArrayList<>();
    Group group = world.group("a");
    group.each(
        entity -> {
          seen.add(entity);
          world.despawn(new Entity(entity.id() + distance));
          group.each(
              other -> {
                inner.add(other);
                world.despawn(new Entity(other.id() + distance));
              });
        });
    assertThat(seen).isEqualTo(all);
    assertThat(inner)
        .isEqualTo(Collections.nCopies(5, all).stream().flatMap(List::stream).toList());
    assertThat(group.count()).isEqualTo(Math.abs(distance));
  }

  @Test
  void aLambdaThatThrowsLeavesNoQueryOpenAndNoCommands() {
    List<Entity> all = world.blueprint().set(new A(1)).spawn(3);
    assertThatThrownBy(
            () ->
                world
                    .query(A.class)
                    .updateWithEntity(
                        (entity, a) -> {
                          world.despawn(entity);
                          return new A(10 / (2 - (int) entity.id()));
                        }))
        .isInstanceOf(ArithmeticException.class);

    assertThat(world.contains(world.spawn())).isTrue();
    world.tick();
    world.query(A.class).each(a -> seen.add(a.n));
    assertThat(seen).containsExactly(10, 1, 1);
    assertThat(world.despawn(all.get(0))).isTrue();
  }

  @Test
  void someThingsCannotBeDoneInAnOpenQuery() {
    world.spawn();
    List<ThrowingCallable> calls =
        List.of(
            world::tick,
            world::flush,
            () -> world.atomically(world::spawn),
            () -> world.observe().onAdd(seen::add),
            () -> world.addSystem("s", seen::add));
    for (ThrowingCallable call : calls) {
      world
          .group()
          .each(
              entity ->
                  assertThatIllegalStateException()
                      .isThrownBy(call)
                      .withMessageContaining("query"));
    }
  }
}
