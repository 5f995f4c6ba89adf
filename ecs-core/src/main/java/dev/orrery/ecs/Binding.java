package dev.orrery.ecs;

import java.lang.invoke.MethodHandle;
import java.lang.reflect.Constructor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a Java class maps to the leaves of a type. It holds nothing of any world.
 *
 * <p>The mapping is a set of method handles: one that makes a value from its leaves, and one for
 * each leaf that takes it from a value. Generated code holds them as constants, so the JIT compiler
 * sees through them and never allocates the record.
 */
final class Binding {
  private static final ClassValue<Binding> BINDINGS =
      new ClassValue<>() {
        @Override
        protected Binding computeValue(Class<?> type) {
          return new Binder().bindComponent(type);
        }
      };

  final Type type;

  /** Takes one argument for each leaf, in the leaf's width, and returns the value. */
  final MethodHandle make;

  /** For each leaf, takes the value and returns that leaf. */
  final List<MethodHandle> take;

  // Racy on purpose: a codec has no state, so two threads may each make one.
  private @Nullable Codec codec;
  private volatile @Nullable Constructor<?> store;

  /** Whether making a value runs code that may refuse it. */
  final boolean validating;

  Binding(Type type, MethodHandle make, List<MethodHandle> take) {
    this(type, make, take, false);
  }

  Binding(Type type, MethodHandle make, List<MethodHandle> take, boolean validating) {
    this.validating = validating;
    this.type = type;
    this.make = make;
    this.take = take;
  }

  static Binding of(Class<?> javaClass) {
    return BINDINGS.get(javaClass);
  }

  Codec codec() {
    Codec known = codec;
    if (known == null) {
      known = Codec.generate(this);
      codec = known;
    }
    return known;
  }

  /** Makes the handles of this class. */
  Constructor<?> store() {
    Constructor<?> known = store;
    if (known == null) {
      known = Stores.generate(this);
      store = known;
    }
    return known;
  }

  @Nullable Object toPlain(Object value) {
    Object[] row = Leaves.allocate(type, 1);
    codec().write(row, 0, value);
    return Values.read(type, row, 0);
  }

  @Nullable Object fromPlain(@Nullable Object plain) {
    Object[] row = Leaves.allocate(type, 1);
    Values.write(type, row, 0, plain);
    return codec().read(row, 0);
  }
}
