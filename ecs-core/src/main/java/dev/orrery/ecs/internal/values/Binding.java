package dev.orrery.ecs.internal.values;

import java.lang.invoke.MethodHandle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a Java class maps to the leaves of a type. It holds nothing of any world.
 *
 * <p>The mapping is a set of method handles: one that makes a value from its leaves, and one for
 * each leaf that takes it from a value. Generated code holds them as constants, so the JIT compiler
 * sees through them and never allocates the record.
 */
public final class Binding {
  private static final ClassValue<Binding> BINDINGS =
      new ClassValue<>() {
        @Override
        protected Binding computeValue(Class<?> type) {
          Class<?> declared = declaredClass(type);
          return declared == type ? new Binder().bindComponent(type) : of(declared);
        }
      };

  public final ValueType type;

  /** Takes one argument for each leaf, in the leaf's width, and returns the value. */
  final MethodHandle make;

  /** For each leaf, takes the value and returns that leaf. */
  public final List<MethodHandle> take;

  // Racy on purpose: a codec has no state, so two threads may each make one.
  private @Nullable Codec codec;

  /** Whether making a value runs code that may refuse it. */
  public final boolean validating;

  Binding(ValueType type, MethodHandle make, List<MethodHandle> take) {
    this(type, make, take, false);
  }

  Binding(ValueType type, MethodHandle make, List<MethodHandle> take, boolean validating) {
    this.validating = validating;
    this.type = type;
    this.make = make;
    this.take = take;
  }

  public static Binding of(Class<?> javaClass) {
    return BINDINGS.get(javaClass);
  }

  /** The class itself; or the enum, for the subclass that a constant with a body has. */
  public static Class<?> declaredClass(Class<?> type) {
    Class<?> parent = type.getSuperclass();
    return parent != null && parent.isEnum() ? parent : type;
  }

  public Codec codec() {
    Codec known = codec;
    if (known == null) {
      known = Codec.generate(this);
      codec = known;
    }
    return known;
  }

  public @Nullable Object toPlain(Object value) {
    Object[] row = Leaves.allocate(type, 1);
    codec().write(row, 0, value);
    return Values.read(type, row, 0);
  }

  public @Nullable Object fromPlain(@Nullable Object plain) {
    Object[] row = Leaves.allocate(type, 1);
    Values.write(type, row, 0, plain);
    return codec().read(row, 0);
  }
}
