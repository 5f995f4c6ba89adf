package dev.orrery.ecs.model;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.WorldException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Draws random steps. All chance is spent when a step is made, so it can run many times. */
final class Scripts {
  static final List<String> NAMES =
      List.of("hp", "pos", "frozen", "link", "speed", "stats", "parent");
  static final List<String> KEYS = List.of("a", "b", "c");
  private static final int MAX_DEPTH = 3;

  private enum Where {
    OUTSIDE,
    ATOMIC,
    SYSTEM,
    COMMAND,
    QUERY
  }

  private final Random random;
  private final Model model;
  private int observers;

  Scripts(long seed, Model model) {
    this.random = new Random(seed);
    this.model = model;
  }

  Consumer<Subject> next() {
    return step(Where.OUTSIDE, 0);
  }

  private Consumer<Subject> step(Where where, int depth) {
    long id = id();
    boolean flag = random.nextBoolean();
    int choice = random.nextInt(depth < MAX_DEPTH ? 28 : 16);
    if (choice < 3) {
      return spawn(flag);
    } else if (choice < 5) {
      return noting(subject -> subject.despawn(id));
    } else if (choice < 12) {
      String name = pick(NAMES);
      Object value = random.nextInt(4) == 0 ? null : value(name);
      return doing(subject -> subject.set(id, name, value, flag));
    } else if (choice < 13) {
      Map<String, Object> fields = stats();
      return doing(subject -> subject.patchStats(id, fields));
    } else if (choice < 15) {
      return subject -> subject.heal(flag);
    } else if (choice < 16 && (where == Where.OUTSIDE || where == Where.ATOMIC)) {
      return doing(Subject::deleteSpeed);
    } else if (choice == 16 || choice == 17) {
      Consumer<Subject> body = steps(Where.QUERY, depth);
      return subject -> subject.inChunk(id, () -> body.accept(subject));
    } else if (choice == 18) {
      Consumer<Subject> body = steps(Where.QUERY, depth);
      return subject -> subject.inQuery(() -> body.accept(subject));
    } else if (choice == 19) {
      return deferred(id, depth);
    } else if (choice >= 20 && choice < 23 && where != Where.QUERY) {
      return atomic(where, depth);
    } else if (choice == 23 && where != Where.QUERY) {
      Subject.Interest interest = interest(flag);
      return subject -> subject.observe(interest);
    } else if (choice >= 24 && where == Where.OUTSIDE) {
      return betweenTicks(depth);
    }
    return step(where, depth);
  }

  private Consumer<Subject> spawn(boolean typed) {
    Map<String, Object> components = new LinkedHashMap<>();
    some(3).forEach(name -> components.put(name, value(name)));
    String key = random.nextInt(4) == 0 ? pick(KEYS) : null;
    int count = key == null ? 1 + random.nextInt(3) : 1;
    return noting(subject -> subject.spawn(count, key, components, typed));
  }

  private Consumer<Subject> deferred(long id, int depth) {
    Consumer<Subject> body = steps(Where.COMMAND, depth);
    long other = id();
    Object hp = value("hp");
    // The last write is refused if that entity is dead, and takes the others with it.
    Consumer<Subject> work = body.andThen(subject -> subject.set(other, "hp", hp, true));
    return doing(subject -> subject.defer(id, () -> work.accept(subject)));
  }

  private Consumer<Subject> atomic(Where where, int depth) {
    boolean fails = random.nextInt(3) > 0;
    boolean raw = random.nextBoolean();
    Consumer<Subject> steps = steps(where == Where.COMMAND ? where : Where.ATOMIC, depth);
    Consumer<Subject> body = fails ? steps.andThen(subject -> subject.failMidway(raw)) : steps;
    return doing(subject -> subject.atomically(() -> body.accept(subject), fails));
  }

  private Consumer<Subject> betweenTicks(int depth) {
    int choice = random.nextInt(10);
    if (choice == 0) {
      int observer = random.nextInt(observers + 1);
      return subject -> subject.close(observer);
    } else if (choice < 4) {
      return Subject::flush;
    }
    Consumer<Subject> body = steps(Where.SYSTEM, depth);
    return doing(
        subject ->
            subject.tick(
                () -> {
                  body.accept(subject);
                  if (choice == 4) {
                    throw new Subject.Injected();
                  }
                }));
  }

  private Consumer<Subject> steps(Where where, int depth) {
    List<Consumer<Subject>> steps =
        Stream.generate(() -> step(where, depth + 1)).limit(random.nextInt(8)).toList();
    return subject -> steps.forEach(step -> step.accept(subject));
  }

  private Subject.Interest interest(boolean mirror) {
    List<String> with = some(7);
    List<String> chosen = Stream.concat(some(3).stream(), Stream.of(pick(NAMES))).toList();
    List<String> watched = random.nextInt(3) == 0 ? chosen : with.isEmpty() ? null : with;
    return new Subject.Interest(observers++, with, some(12), watched, mirror);
  }

  /** Mostly one of a few living entities, so that steps meet; sometimes a dead or unborn one. */
  private long id() {
    List<Long> living = new ArrayList<>(model.state.entities.keySet());
    int choice = random.nextInt(8);
    if (living.isEmpty() || choice == 0) {
      return Math.max(1, model.state.nextId + 2 - random.nextInt(6));
    }
    return pick(choice < 4 ? living : living.subList(0, Math.min(3, living.size())));
  }

  private Object value(String name) {
    return switch (name) {
      case "hp" -> Map.of("value", (long) random.nextInt(4));
      case "pos" -> new Vec2(pick(List.of(0.0, -0.0, Double.NaN)), random.nextInt(2));
      case "link" -> Map.of("to", new Entity(id()), "all", List.of(new Entity(id())));
      case "speed" -> pick(List.of(0.0, 1.0, "", "fast"));
      case "stats" -> stats();
      case "parent" -> new Entity(id());
      default -> Map.of();
    };
  }

  private Map<String, Object> stats() {
    return Map.of("f" + random.nextInt(12), 1.0 + random.nextInt(2));
  }

  private List<String> some(int oneIn) {
    return NAMES.stream().filter(name -> random.nextInt(oneIn) == 0).toList();
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static Consumer<Subject> doing(Consumer<Subject> action) {
    return noting(
        subject -> {
          action.accept(subject);
          return "done";
        });
  }

  private static Consumer<Subject> noting(Function<Subject, Object> action) {
    return subject -> {
      try {
        subject.note(action.apply(subject));
      } catch (WorldException refusal) {
        subject.note(refusal.getKind());
      } catch (Subject.Injected injected) {
        subject.note("failed");
      }
    };
  }
}
