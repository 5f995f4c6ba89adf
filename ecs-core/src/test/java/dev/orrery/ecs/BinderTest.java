package dev.orrery.ecs;

import static dev.orrery.ecs.Refusals.assertRefused;
import static dev.orrery.ecs.WorldException.Kind.CONFLICT;
import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.internal.values.Binding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BinderTest {
  enum Mood {
    CALM,
    ANGRY {
      @Override
      public String toString() {
        return "grr";
      }
    }
  }

  enum Frozen {
    ONLY
  }

  /** What Kotlin compiles {@code object Selected} to. */
  static final class Selected {
    public static final Selected INSTANCE = new Selected();

    private Selected() {}
  }

  record Marker() {}

  record Primitives(boolean z, byte b, short s, char c, int i, long l, float f, double d) {}

  record Boxes(Boolean z, Byte b, Character c, Integer i, Long l, Float f, Double d) {}

  record Stop(String name, Mood mood, Entity guard) {}

  record Nested(Stop second, Vec2 at, Marker marker, Stop first) {}

  record Lists(
      List<Stop> stops,
      List<Mood> moods,
      List<Integer> counts,
      List<List<Float>> grid,
      List<Entity> crew,
      List<Vec3> path,
      List<? extends Stop> wild) {}

  record Sprite(CharSequence pixels, int layer) {}

  record Tree(int value, List<Tree> children) {}

  private record Secret(int code) {}

  record Share(double part) {
    Share {
      if (part > 1) {
        throw new IllegalArgumentException("at most 1");
      }
    }
  }

  static final class Socket {}

  private static final Stop STOP = new Stop("inn", Mood.ANGRY, new Entity(1));
  private final World world = World.builder().build();

  static Stream<Object> values() {
    Stop other = new Stop("", Mood.CALM, null);
    return Stream.of(
        new Primitives(
            true,
            (byte) -128,
            (short) -300,
            '\uffff',
            Integer.MIN_VALUE,
            Long.MAX_VALUE,
            0.1f,
            -0.0),
        new Boxes(true, (byte) -1, 'x', 3, 4L, Float.NaN, 6.0),
        new Nested(STOP, new Vec2(1, 2), new Marker(), other),
        new Lists(
            List.of(STOP, other),
            List.of(Mood.ANGRY, Mood.CALM),
            List.of(1, 2),
            List.of(List.of(0.1f), List.of()),
            List.of(new Entity(1)),
            List.of(new Vec3(1, 2, 3)),
            List.of(STOP)),
        new Sprite("s", 2),
        new Tree(1, List.of(new Tree(2, List.of()))),
        new Secret(7),
        new Socket(),
        new Marker(),
        Mood.ANGRY,
        Frozen.ONLY,
        Selected.INSTANCE);
  }

  @ParameterizedTest
  @MethodSource("values")
  void everyKindOfValueSurvivesEveryWayInAndOut(Object value) {
    roundTrip(Binding.declaredClass(value.getClass()), value);
  }

  private <T> void roundTrip(Class<T> type, Object value) {
    Store<T> store = world.store(type);
    Entity typed = world.spawn(value);
    Entity named =
        world.blueprint().set(store.getName(), world.get(typed, store.getName())).spawn();
    world.copy(named);
    world.set(typed, "moved", true);
    List<Object> changes = new ArrayList<>();
    world.query(store).update(same -> same);
    world.observe(store).onChange((entity, now, old) -> changes.add(now));
    world.query(store).update(same -> same);
    world.flush();

    List<Object> seen = new ArrayList<>(List.of(store.get(typed)));
    world.query(store).each(seen::add);
    assertThat(seen).hasSize(4).containsOnly(value);
    assertThat(changes).isEmpty();
  }

  @Test
  void classesHaveTheTypesOfNamedComponents() {
    world.spawn(STOP, new Marker(), Frozen.ONLY, Selected.INSTANCE, Mood.CALM, new Vec2(0, 0));
    assertThat(world.getComponents().getTypes())
        .hasToString(
            "{stop={name: string, mood: string, guard: entity}, marker=tag, frozen=tag, selected=tag, mood=string, vec2=vec2}");
    assertThat(world.get(new Entity(1), "stop"))
        .isEqualTo(Map.of("name", "inn", "mood", "ANGRY", "guard", new Entity(1)));
  }

  @Test
  void aListIsCopiedOnTheWayIn() {
    record Route(List<Vec2> points) {}
    List<Vec2> points = new ArrayList<>(List.of(new Vec2(1, 2)));
    Entity entity = world.spawn(new Route(points));
    points.clear();
    assertThat(world.get(entity, Route.class).points())
        .containsExactly(new Vec2(1, 2))
        .isUnmodifiable();
  }

  @Test
  void anOpaqueFieldIsComparedByIdentity() {
    String pixels = "pixels";
    Entity entity = world.spawn(new Sprite(pixels, 1));
    List<Entity> changed = new ArrayList<>();
    world.observe(Sprite.class).onChange((e, now, old) -> changed.add(e));
    world.set(entity, new Sprite(pixels, 1));
    world.flush();
    assertThat(changed).isEmpty();

    world.query(Sprite.class).update(sprite -> new Sprite(new String(pixels.toCharArray()), 1));
    world.flush();
    assertThat(changed).containsExactly(entity);
    assertThat(world.getComponents().typeOf("sprite").isOpaque()).isTrue();
  }

  @Test
  void aNullFieldIsRefusedByNameAndNothingIsStored() {
    Entity entity = world.spawn(STOP);
    assertRefused(INVALID, () -> world.set(entity, new Stop(null, Mood.CALM, null)), "Stop.name");
    assertRefused(
        INVALID,
        () -> world.query(Stop.class).update(stop -> new Stop("x", null, null)),
        "Stop.mood");
    assertRefused(INVALID, () -> world.query(Stop.class).update(stop -> null), "stop", "remove it");
    assertRefused(
        INVALID, () -> world.spawn(new Nested(STOP, null, new Marker(), STOP)), "Nested.at");
    assertRefused(INVALID, () -> world.spawn(STOP, null), "null");
    assertThat(world.get(entity, Stop.class)).isEqualTo(STOP);
    assertThat(world.spawn()).isEqualTo(new Entity(2));
  }

  @Test
  void aValueWrittenByNameMustFitTheClass() {
    Entity entity = world.spawn(new Share(0.5), new Socket(), STOP, new Secret(1));
    world.store(Sprite.class);
    assertRefused(
        INVALID, () -> world.set(entity, "share", Map.of("part", 2)), "share", "at most 1");
    assertRefused(INVALID, () -> world.set(entity, "socket", "text"), "socket");
    assertRefused(INVALID, () -> world.set(entity, "sprite", Map.of("pixels", 1)), "sprite");
    assertRefused(
        INVALID, () -> world.set(entity, "stop", Map.of("mood", "ANGRI")), "Did you mean 'ANGRY'?");
    assertRefused(
        INVALID, () -> world.set(entity, "secret", Map.of("code", 1L << 31)), "to 2147483647");
    assertThat(world.get(entity, Share.class)).isEqualTo(new Share(0.5));
  }

  @Test
  void twoClassesWithOneNameAreAnErrorUnlessOneIsRenamed() {
    Object one = new WorldTest.Position(1, 2);
    Object other = new ChunkTest.Position(3, 4);
    world.spawn(one);
    assertRefused(CONFLICT, () -> world.spawn(other), "WorldTest$Position", "ChunkTest$Position");

    World renamed = World.builder().name(other.getClass(), "goal").build();
    assertThat(renamed.get(renamed.spawn(one, other), "goal")).isEqualTo(new Vec2(3, 4));
  }

  @Test
  void aClassMustAgreeWithTheTypeThatItsNameHas() {
    Entity entity = world.blueprint().set("share", Map.of("PART", 0.25)).set("marker", 1).spawn();
    world.getComponents().declare("secret", Type.struct(Map.of("code", Type.INT)));
    assertThat(world.get(entity, Share.class)).isEqualTo(new Share(0.25));
    assertRefused(INVALID, () -> world.set(entity, "share", Map.of("more", 1)), "no such field");
    assertRefused(CONFLICT, () -> world.store(Marker.class), "its type is float");
    assertRefused(CONFLICT, () -> world.store(Secret.class), "number widths");
  }

  @Test
  void aBareValueNeedsAName() {
    assertRefused(INVALID, () -> world.spawn("text"), "Wrap it in a record");
    assertRefused(INVALID, () -> world.spawn(new Secret(1), new Secret(2)), "twice");
    Store<Double> speed = world.store("speed", Double.class);
    Entity entity = world.spawn();
    speed.set(entity, 4.0);
    world.query(speed).update(value -> value * 2);
    assertThat(world.get(entity, "speed")).isEqualTo(8.0);
  }

  enum Order {
    HOLD {
      @Override
      int pace() {
        return 0;
      }
    },
    CHARGE;

    int pace() {
      return 2;
    }
  }

  @Test
  @SuppressWarnings("GetClassOnEnum") // That subclass is what is tested.
  void aConstantWithABodyStandsForItsEnumWhereverAClassIsTaken() {
    Class<? extends Order> own = Order.HOLD.getClass();
    Entity first = world.spawn(Order.HOLD);
    Entity second = world.blueprint().set(Order.HOLD).spawn();
    world.set(second, Order.CHARGE);
    world.getResources().set(Order.HOLD);
    world.store("standing", own);

    assertThat(world.get(first, own).pace()).isZero();
    assertThat(world.query(own).toList()).containsExactly(first, second);
    assertThat(world.getResources().get(own)).isEqualTo(Order.HOLD);
    assertThat(world.getComponents().typeOf("standing")).isEqualTo(Type.STRING);
    world.remove(first, own);
    assertThat(world.contains(first, Order.class)).isFalse();
  }
}
