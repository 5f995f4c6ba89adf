package dev.orrery.spec.internal.oracle;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.Vec3;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A random rule, as a spec and as what it does to a {@link Model}. */
final class ModelRule {
  enum Style {
    /** Sync, and writing only numbers that self has, so that it may run in place. */
    OWN_NUMBERS,
    SYNC,
    SERIAL,
    OBSERVING
  }

  private enum Phase {
    SET_OWN,
    SET_OTHER,
    INCREASE,
    SPAWN,
    REMOVE,
    DESPAWN,
    EMIT
  }

  private record Effect(Phase phase, Runnable apply) {}

  private record Step(Map<String, Object> spec, Consumer<Tree.Turn> run) {}

  private static final List<String> NUMBERS =
      List.of("n", "f", "position", "position.y", "st.a", "st.w", "v");
  private static final Map<String, Object> ZEROS =
      Map.of("st", Map.of("a", 0L, "w", 0.0), "position", new Vec2(0, 0), "v", new Vec3(0, 0, 0));

  final Map<String, Object> spec = new HashMap<>();
  final List<String> with;

  /** The source and the value of each event. */
  final List<List<Object>> emitted = new ArrayList<>();

  long matched;
  long skipped;

  private final Random random;
  private final Model model;
  private final Style style;
  final Trees trees;
  private final int mostTurns;
  private final Tree repeatWhile;
  private final List<String> without;
  private final Tree where;
  private final Tree order;
  private final Step body;
  private final List<Effect> effects = new ArrayList<>();

  ModelRule(Random random, Model model, Style style) {
    this.random = random;
    this.model = model;
    this.style = style;
    trees = new Trees(random);
    trees.addLets(random.nextInt(3));
    with =
        style == Style.OWN_NUMBERS
            ? List.of("n", component(any(NUMBERS)))
            : List.of(any(List.of("n", "f", "s")));
    without = random.nextInt(4) == 0 ? List.of("tag") : List.of();
    where = random.nextBoolean() ? trees.of("bool", 2) : null;
    order = trees.of(any(List.of("int", "float")), 1);
    mostTurns = style == Style.SERIAL && random.nextBoolean() ? 3 : 1;
    repeatWhile = trees.of("bool", 1);
    body = steps(2);
    spec.putAll(Map.of("name", "r", "with", with, "without", without, "let", trees.lets));
    spec.putAll(body.spec);
    if (where != null) {
      spec.put("where", where.text());
    }
    if (style == Style.SERIAL) {
      spec.putAll(Map.of("mode", "serial", "order", order.text()));
      spec.put("repeat", Map.of("max", (long) mostTurns, "while", repeatWhile.text()));
    } else if (style == Style.OBSERVING) {
      spec.put("observe", "add");
    }
  }

  /** The entities that pass its with and without. */
  List<Entity> members() {
    return model.where(
        e ->
            with.stream().allMatch(c -> model.has(e, c))
                && without.stream().noneMatch(c -> model.has(e, c)));
  }

  void run(List<Entity> entities) {
    matched = 0;
    skipped = 0;
    List<Tree.Turn> turns =
        new ArrayList<>(entities.stream().map(e -> new Tree.Turn(model, e, Map.of())).toList());
    if (style == Style.SERIAL) {
      turns.sort(Comparator.comparing(order::in, Meaning.ASCENDING));
    }
    for (Tree.Turn turn : turns) {
      for (int taken = 0;
          taken < mostTurns && acts(turn) && (taken == 0 || repeatWhile.holds(turn));
          taken++) {
        matched += taken == 0 ? 1 : 0;
        skipped += taken > 0 && taken == mostTurns - 1 ? 1 : 0;
        body.run.accept(turn);
        if (style == Style.SERIAL) {
          apply();
        }
      }
    }
    apply();
  }

  private boolean acts(Tree.Turn turn) {
    return members().contains(turn.self()) && (where == null || where.holds(turn));
  }

  private void apply() {
    effects.sort(Comparator.comparing(Effect::phase));
    effects.forEach(effect -> effect.apply.run());
    effects.clear();
  }

  private <T> T any(List<T> choices) {
    return Model.any(random, choices);
  }

  private static String component(String path) {
    return path.split("\\.", -1)[0];
  }

  /** Notes an effect, or skips it if anything that it needs is null. */
  private void note(Phase phase, Runnable apply, Object... needs) {
    if (Stream.of(needs).allMatch(need -> need != null)) {
      effects.add(new Effect(phase, apply));
    } else {
      skipped++;
    }
  }

  private Step steps(int depth) {
    List<Step> steps = Stream.generate(() -> action(depth)).limit(1 + random.nextInt(3)).toList();
    return new Step(
        Map.of("do", steps.stream().map(Step::spec).toList()),
        turn -> steps.forEach(step -> step.run.accept(turn)));
  }

  private static Step adding(String key, Object value, Step inner, Consumer<Tree.Turn> run) {
    Map<String, Object> spec = new HashMap<>(inner.spec);
    spec.put(key, value);
    return new Step(spec, run);
  }

  private Step action(int depth) {
    if (style == Style.OWN_NUMBERS || random.nextInt(6) > 0) {
      return withLet(depth);
    }
    String element = any(List.of("entity", "int"));
    Tree list =
        trees
            .of("*" + element, 1)
            .then("$.take(2)", all -> ((List<?>) all).stream().limit(2).toList());
    return trees.knowing(
        element,
        name -> {
          Step inner = withLet(depth);
          return adding(
              "each",
              Map.of(name, list.text()),
              inner,
              turn -> {
                if (list.in(turn) instanceof List<?> elements) {
                  elements.forEach(each -> inner.run.accept(turn.with(name, each)));
                } else {
                  skipped++;
                }
              });
        });
  }

  private Step withLet(int depth) {
    if (random.nextInt(6) > 0) {
      return conditional(depth);
    }
    String sort = any(Trees.SORTS);
    Tree value = trees.of(sort, 2);
    return trees.knowing(
        sort,
        name -> {
          Step inner = conditional(depth);
          return adding(
              "let",
              Map.of(name, value.text()),
              inner,
              turn -> inner.run.accept(turn.with(name, value.in(turn))));
        });
  }

  private Step conditional(int depth) {
    Step verb = depth > 0 && random.nextInt(5) == 0 ? steps(depth - 1) : verb();
    if (random.nextInt(3) > 0) {
      return verb;
    }
    Tree test = trees.of("bool", 1);
    if (random.nextInt(3) == 0) {
      Step other = verb();
      return adding(
          "else",
          other.spec,
          adding("if", test.text(), verb, verb.run),
          turn -> (test.holds(turn) ? verb : other).run.accept(turn));
    }
    return adding(
        "if",
        test.text(),
        verb,
        turn -> {
          if (test.holds(turn)) {
            verb.run.accept(turn);
          }
        });
  }

  private Step verb() {
    if (style == Style.OWN_NUMBERS) {
      return write(
          Trees.SELF,
          any(NUMBERS.stream().filter(path -> with.contains(component(path))).toList()),
          random.nextBoolean());
    }
    Tree owner = random.nextBoolean() ? Trees.SELF : trees.of("entity", 1);
    return switch (random.nextInt(12)) {
      case 0, 1, 2 -> write(owner, any(List.copyOf(Trees.PATHS.keySet())), false);
      case 3, 4 -> write(owner, any(NUMBERS), true);
      case 5 -> writeResource(any(List.of("n", "f")), random.nextBoolean());
      case 6 -> remove(owner, any(Model.COMPONENTS));
      case 7 -> spawn();
      case 8 -> relate(owner, trees.of("entity", 1));
      case 9 -> despawn(trees.of(any(List.of("entity", "entity", "*entity")), 1));
      case 10 -> writeCell(trees.of("vec2", 1), random.nextBoolean());
      default -> emit(trees.of(any(Trees.SORTS), 1));
    };
  }

  private Step write(Tree owner, String path, boolean increase) {
    Tree value = trees.of(Trees.PATHS.get(path), random.nextInt(3));
    return new Step(
        Map.of(
            increase ? "increase" : "set", Map.of("(" + owner.text() + ")." + path, value.text())),
        turn -> {
          Entity entity = (Entity) owner.in(turn);
          Object given = value.in(turn);
          Phase phase =
              increase
                  ? Phase.INCREASE
                  : turn.self().equals(entity) ? Phase.SET_OWN : Phase.SET_OTHER;
          note(phase, () -> store(model.rows.get(entity), path, given, increase), entity, given);
        });
  }

  private void store(Map<String, Object> row, String path, Object value, boolean increase) {
    String name = component(path);
    Object there = row.getOrDefault(name, ZEROS.get(name));
    if (increase && !row.containsKey(name)) {
      skipped++;
    } else if (name.equals("tag")) {
      row.compute(name, (same, old) -> Meaning.isTrue(value) ? Map.of() : null);
    } else if (there instanceof Map<?, ?> struct) {
      Map<Object, Object> fields = new HashMap<>(struct);
      fields.compute(path.substring(3), (field, old) -> written(old, value, increase));
      row.put(name, fields);
    } else if (there instanceof Vec2 at && !path.equals(name)) {
      row.put(name, new Vec2(at.x(), (Double) written(at.y(), value, increase)));
    } else {
      row.put(name, written(there, value, increase));
    }
  }

  private static Object written(Object old, Object value, boolean increase) {
    return increase ? Meaning.arithmetic("+", old, value) : value;
  }

  private Step writeResource(String name, boolean increase) {
    Tree value = trees.of(Trees.PATHS.get(name), 1);
    return new Step(
        Map.of(increase ? "increase" : "set", Map.of("res." + name, value.text())),
        turn -> {
          Object given = value.in(turn);
          note(
              increase ? Phase.INCREASE : Phase.SET_OTHER,
              () -> store(model.resources, name, given, increase),
              given);
        });
  }

  private Step writeCell(Tree point, boolean increase) {
    Tree value = trees.of("float", 1);
    return new Step(
        Map.of(increase ? "increase" : "set", Map.of("heat[" + point.text() + "]", value.text())),
        turn -> {
          Integer cell = point.in(turn) == null ? null : Model.cellAt(point.in(turn));
          Object given = value.in(turn);
          note(
              increase ? Phase.INCREASE : Phase.SET_OTHER,
              () -> model.heat[cell] = (Double) written(model.heat[cell], given, increase),
              cell,
              given);
        });
  }

  private Step remove(Tree owner, String name) {
    return new Step(
        Map.of("remove", owner.text() + "." + name),
        turn -> {
          Entity entity = (Entity) owner.in(turn);
          note(Phase.REMOVE, () -> model.rows.get(entity).remove(name), entity);
        });
  }

  private Step spawn() {
    Tree value = trees.of("int", 1);
    long count = random.nextInt(3);
    return new Step(
        Map.of(
            "spawn",
            Map.of(
                "count",
                count,
                "components",
                Map.of("b", true),
                "set",
                Map.of("n", value.text() + " + index"))),
        turn -> {
          for (long index = 0; index < count; index++) {
            Map<String, Object> row =
                given("n", value.in(turn) instanceof Long n ? (Object) (n + index) : null);
            row.put("b", true);
            note(Phase.SPAWN, () -> model.rows.get(model.spawn()).putAll(row));
          }
        });
  }

  /** A null is left off, and counts as skipped. */
  private Map<String, Object> given(String name, Object value) {
    skipped += value == null ? 1 : 0;
    return new HashMap<>(value == null ? Map.of() : Map.of(name, value));
  }

  private Step relate(Tree start, Tree end) {
    Tree value = trees.of("float", 1);
    return new Step(
        Map.of(
            "relate",
            Map.of(
                "graph",
                "g",
                "start",
                start.text(),
                "end",
                end.text(),
                "set",
                Map.of("f", value.text()))),
        turn -> {
          Entity from = (Entity) start.in(turn);
          Entity to = (Entity) end.in(turn);
          Map<String, Object> row =
              from == null || to == null ? Map.of() : given("f", value.in(turn));
          note(Phase.SPAWN, () -> model.rows.get(model.relate(from, to)).putAll(row), from, to);
        });
  }

  private Step despawn(Tree doomed) {
    return new Step(
        Map.of("despawn", doomed.text()),
        turn -> {
          Object value = doomed.in(turn);
          note(
              Phase.DESPAWN,
              () ->
                  (value instanceof List<?> list ? list : List.of(value))
                      .forEach(e -> model.despawn((Entity) e)),
              value);
        });
  }

  private Step emit(Tree data) {
    return new Step(
        Map.of("emit", Map.of("event", "e", "data", Map.of("value", data.text()))),
        turn -> {
          List<Object> event = Stream.of(turn.self(), data.in(turn)).toList();
          note(Phase.EMIT, () -> emitted.add(event));
        });
  }
}
