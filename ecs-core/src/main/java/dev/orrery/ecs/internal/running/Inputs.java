package dev.orrery.ecs.internal.running;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.SystemFailedException;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.values.Binding;
import dev.orrery.ecs.internal.values.Bindings;
import dev.orrery.ecs.internal.values.Coercion;
import dev.orrery.ecs.internal.values.Names;
import dev.orrery.ecs.internal.values.Place;
import dev.orrery.ecs.internal.values.Values;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The values that systems read from outside the world, and whether its past is being replayed. */
public final class Inputs {
  /** One input. */
  public record Source(String name, Binding binding, Supplier<?> supplier) {}

  /** Whether a host is doing again what it has done before. */
  public boolean replaying;

  private final Coercion coercion;
  private final Map<String, Source> sources = new HashMap<>();

  /** In plain form: what the tick under way, or else the last, has read. */
  private final Map<String, Object> values = new TreeMap<>();

  private Map<String, ?> recorded = Map.of();
  private boolean inTick;

  /** What a source has thrown in this tick. A replay cannot repeat that, so the tick must fail. */
  private @Nullable SystemFailedException failure;

  private long tick;

  public Inputs(Coercion coercion) {
    this.coercion = coercion;
  }

  public Source declare(String name, Class<?> type, Supplier<?> supplier) {
    Names.checkName("input", name);
    Binding binding = Binding.of(type);
    if (binding.type.isOpaque() || binding.type.holdsEntities()) {
      throw WorldException.invalid(
          "Cannot use %s as the input '%s': %s."
              .formatted(
                  type.getSimpleName(),
                  name,
                  Objects.requireNonNullElse(
                      binding.traits.whyOpaque(), "it refers to an entity. Use the entity's key")));
    }
    Source source = new Source(name, binding, supplier);
    if (sources.putIfAbsent(name, source) != null) {
      throw WorldException.conflict(
          "Cannot declare the input '" + name + "' twice. Use another name.");
    }
    return source;
  }

  /** The value in this tick. It passes through its plain form, as one that is replayed does. */
  public synchronized Object get(Source source) {
    if (!inTick) {
      throw new IllegalStateException(
          "Cannot read the input '" + source.name + "' between ticks. Read it in a system.");
    }
    Object plain = values.get(source.name);
    if (plain == null) {
      plain =
          requireNonNull(
              recorded.containsKey(source.name)
                  ? coercion.coerce(
                      source.binding.type, recorded.get(source.name), null, Place.of(source.name))
                  : ask(source));
      values.put(source.name, plain);
    }
    return requireNonNull(source.binding.fromPlain(plain));
  }

  private @Nullable Object ask(Source source) {
    if (failure != null) {
      throw failure;
    }
    try {
      return source.binding.toPlain(
          Bindings.present("the input " + source.name, source.supplier.get()));
    } catch (Throwable thrown) { // Kotlin throws checked exceptions unannounced.
      failure = SystemFailedException.threw("Input", source.name, tick, thrown);
      throw failure;
    }
  }

  /** The failure of an input in the last tick, even if a system has caught it. */
  @Nullable SystemFailedException failure() {
    return failure;
  }

  /** Makes the next tick read these values, which are written as in JSON, and not ask for them. */
  public void replay(Map<String, ?> recorded) {
    this.recorded = recorded;
  }

  /** What the last tick has read, in a form that JSON keeps exactly. */
  public Map<String, Object> lastRead() {
    Map<String, Object> read = new TreeMap<>(values);
    read.replaceAll(
        (name, plain) ->
            requireNonNull(
                Values.mapScalars(
                    requireNonNull(sources.get(name)).binding.type,
                    plain,
                    (scalar, part) -> part.toString())));
    return read;
  }

  void beginTick(long number) {
    tick = number;
    failure = null;
    values.clear();
    inTick = true;
  }

  void endTick() {
    inTick = false;
    recorded = Map.of();
  }
}
