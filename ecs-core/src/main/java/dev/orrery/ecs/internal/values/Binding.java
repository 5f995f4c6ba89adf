package dev.orrery.ecs.internal.values;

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
public final class Binding {
  private static final ClassValue<Binding> BINDINGS =
      new ClassValue<>() {
        @Override
        protected Binding computeValue(Class<?> type) {
          Class<?> declared = declaredClass(type);
          return declared == type ? new Binder().bindComponent(type) : of(declared);
        }
      };

  /** Holds any object as it is. */
  public static final Binding OPAQUE = Bindings.opaque(Object.class);

  public final ValueType type;

  /** Takes one argument for each leaf, in the leaf's width, and returns the value. */
  final MethodHandle make;

  /** For each leaf, takes the value and returns that leaf. */
  public final List<MethodHandle> take;

  // Racy on purpose: a codec has no state, so two threads may each make one.
  private @Nullable Codec codec;

  public final Traits traits;

  /**
   * Makes the subclass of {@code Store} for this binding, once there is one. Racy like the codec.
   */
  public @Nullable Constructor<?> storeConstructor;

  /**
   * What else is known of the class of a component.
   *
   * @param validating whether making a value runs code that may refuse it
   * @param onceOpaque whether release 1.0 held any part of it as an opaque object that is data now
   * @param onceAnObject whether that part is a whole Kotlin class that does not declare itself data
   * @param whyOpaque which part of it has no form as data, and the way out; null if none
   */
  public record Traits(
      boolean validating, boolean onceOpaque, boolean onceAnObject, @Nullable String whyOpaque) {
    static final Traits NONE = new Traits(false, false, false, null);
  }

  Binding(ValueType type, MethodHandle make, List<MethodHandle> take) {
    this(type, make, take, Traits.NONE);
  }

  Binding(ValueType type, MethodHandle make, List<MethodHandle> take, Traits traits) {
    this.traits = traits;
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

  /** The same with handles that give and take an {@code Object}, as generated code needs them. */
  Binding erased(Traits known) {
    return new Binding(
        type,
        make.asType(make.type().changeReturnType(Object.class)),
        take.stream()
            .map(leaf -> leaf.asType(leaf.type().changeParameterType(0, Object.class)))
            .toList(),
        known);
  }

  public Codec codec() {
    Codec known = codec;
    if (known == null) {
      known = Codec.generate(erased(traits));
      codec = known;
    }
    return known;
  }

  public @Nullable Object toPlain(@Nullable Object value) {
    Object[] row = Leaves.allocate(type, 1);
    codec().write(row, 0, value);
    return Values.read(type, row, 0);
  }

  public @Nullable Object fromPlain(@Nullable Object plain) {
    return codec().read(Leaves.rowOf(type, plain), 0);
  }
}
