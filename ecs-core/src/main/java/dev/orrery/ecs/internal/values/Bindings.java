package dev.orrery.ecs.internal.values;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.WorldException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Puts the method handles of a {@link Binding} together from those of its parts. */
public final class Bindings {
  private static final MethodHandle PRESENT =
      find(Bindings.class, "present", Object.class, String.class, Object.class);
  private static final MethodHandle NON_NULL =
      find(Objects.class, "nonNull", boolean.class, Object.class);
  private static final MethodHandle APPLY =
      find(Bindings.class, "apply", Object.class, UnaryOperator.class, Object.class);
  private static final MethodHandle VARIANT =
      find(Bindings.class, "variant", Object.class, Class.class, Object.class);
  private static final MethodHandle EITHER =
      find(Bindings.class, "either", Object.class, Object.class, Object.class);

  /** A field of a struct, and the handle that takes it from the whole. */
  record Member(String name, Binding binding, MethodHandle getter) {}

  private Bindings() {}

  /** A value that is one leaf. The handles convert between it and what the leaf's array holds. */
  static Binding leaf(ValueType type, Class<?> javaClass, MethodHandle make, MethodHandle take) {
    Class<?> stored = type.width.element;
    if (!stored.isPrimitive()) {
      // An explicit cast to an interface checks nothing.
      return new Binding(
          type,
          make.asType(methodType(javaClass, stored)),
          List.of(take.asType(methodType(stored, javaClass))));
    }
    return new Binding(
        type,
        MethodHandles.explicitCastArguments(make, methodType(javaClass, stored)),
        List.of(MethodHandles.explicitCastArguments(take, methodType(stored, javaClass))));
  }

  static Binding opaque(Class<?> javaClass) {
    MethodHandle same = MethodHandles.identity(javaClass);
    return leaf(ValueType.OBJECT, javaClass, same, same);
  }

  /** An immutable object that is its own plain form. */
  static Binding asItIs(ValueType type, Class<?> javaClass) {
    MethodHandle same = MethodHandles.identity(javaClass);
    return leaf(type, javaClass, same, same);
  }

  static Binding constant(Object only) {
    return new Binding(ValueType.TAG, MethodHandles.constant(Object.class, only), List.of());
  }

  /** A class whose values are converted to and from those of another. */
  static Binding converted(
      Binding inner,
      Class<?> javaClass,
      UnaryOperator<Object> toInner,
      UnaryOperator<Object> fromInner) {
    MethodHandle back =
        APPLY.bindTo(fromInner).asType(methodType(javaClass, inner.make.type().returnType()));
    return new Binding(
        inner.type,
        MethodHandles.filterReturnValue(inner.make, back),
        inner.take.stream()
            .map(
                take ->
                    chain(APPLY.bindTo(toInner).asType(methodType(Object.class, javaClass)), take))
            .toList());
  }

  /** The same binding, which refuses null with an error that names this place. */
  static Binding required(Binding binding, String place) {
    List<MethodHandle> take = new ArrayList<>();
    for (MethodHandle inner : binding.take) {
      Class<?> type = inner.type().parameterType(0);
      take.add(
          type.isPrimitive()
              ? inner
              : chain(PRESENT.bindTo(place).asType(methodType(type, type)), inner));
    }
    return new Binding(binding.type, binding.make, take);
  }

  /** The same binding for a value that may be null. */
  static Binding optional(Binding binding) {
    ValueType type = binding.type.orNull();
    if (!type.optional) {
      return binding;
    }
    int leaves = binding.take.size();
    List<Class<?>> widths = binding.make.type().parameterList();
    MethodHandle there = MethodHandles.dropArguments(binding.make, leaves, boolean.class);
    MethodHandle make =
        MethodHandles.guardWithTest(
            MethodHandles.dropArguments(MethodHandles.identity(boolean.class), 0, widths),
            there,
            MethodHandles.empty(there.type()));
    Object[] missing = Leaves.rowOf(type, null);
    List<MethodHandle> take = new ArrayList<>();
    for (int i = 0; i < leaves; i++) {
      MethodHandle inner = binding.take.get(i).asType(methodType(widths.get(i), Object.class));
      MethodHandle blank =
          MethodHandles.constant(widths.get(i), java.lang.reflect.Array.get(missing[i], 0));
      take.add(
          MethodHandles.guardWithTest(
              NON_NULL, inner, MethodHandles.dropArguments(blank, 0, Object.class)));
    }
    take.add(NON_NULL);
    return new Binding(type, make, take);
  }

  /** A value that a handle makes from its members. */
  static Binding struct(ValueType struct, MethodHandle constructor, List<Member> members) {
    MethodHandle make = constructor;
    MethodHandle[] take = new MethodHandle[struct.leaves.length];
    int[] leafOfArgument = new int[take.length];
    int argument = 0;
    for (int i = 0; i < members.size(); i++) {
      Member member = members.get(i);
      MethodHandle part = member.binding.make;
      make =
          MethodHandles.collectArguments(
              make,
              argument,
              part.asType(part.type().changeReturnType(constructor.type().parameterType(i))));
      int leaf = requireNonNull(struct.field(member.name)).offset();
      for (MethodHandle inner : member.binding.take) {
        take[leaf] = chain(member.getter, inner);
        leafOfArgument[argument++] = leaf++;
      }
    }
    Class<?>[] widths =
        Arrays.stream(struct.leaves).map(leaf -> leaf.width.element).toArray(Class<?>[]::new);
    make =
        MethodHandles.permuteArguments(
            make, methodType(constructor.type().returnType(), widths), leafOfArgument);
    return new Binding(struct, make, List.of(take));
  }

  /** A value of one of these classes, each of which is a variant under its own name. */
  static Binding oneOf(ValueType type, Map<Class<?>, Binding> variants) {
    List<Member> members = new ArrayList<>();
    MethodHandle first = null;
    for (Map.Entry<Class<?>, Binding> variant : variants.entrySet()) {
      members.add(
          new Member(
              Names.of(variant.getKey()),
              optional(variant.getValue()),
              VARIANT.bindTo(variant.getKey())));
      first =
          first == null
              ? MethodHandles.identity(Object.class)
              : MethodHandles.collectArguments(EITHER, 0, first);
    }
    return struct(type, requireNonNull(first), members);
  }

  /** One handle applied to the result of another. */
  private static MethodHandle chain(MethodHandle first, MethodHandle second) {
    return MethodHandles.filterReturnValue(
        first.asType(first.type().changeReturnType(second.type().parameterType(0))), second);
  }

  static MethodHandle find(Class<?> in, String name, Class<?> result, Class<?>... args) {
    try {
      return MethodHandles.lookup().findStatic(in, name, methodType(result, args));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }

  public static Object present(String place, @Nullable Object value) {
    if (value == null) {
      throw WorldException.invalid(
          "Cannot store null as "
              + place
              + ". Use an empty value, remove the component, or mark the field as nullable.");
    }
    return value;
  }

  // The rest are reached through method handles.

  static Object apply(UnaryOperator<Object> function, Object value) {
    return function.apply(value);
  }

  static @Nullable Object variant(Class<?> type, Object value) {
    return type.isInstance(value) ? value : null;
  }

  static @Nullable Object either(@Nullable Object first, @Nullable Object second) {
    return first != null ? first : second;
  }
}
