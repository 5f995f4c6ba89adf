package dev.orrery.ecs.internal.values;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.Vec3;
import dev.orrery.ecs.WorldException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Takes a Java class apart by reflection to make its {@link Binding}. */
public final class Binder {
  /** A method handle takes 255 argument slots at most, and a double needs two. */
  private static final int MAX_LEAVES = 120;

  private static final Map<Class<?>, ValueType> PRIMITIVES =
      Map.of(
          boolean.class,
          ValueType.BOOL,
          byte.class,
          ValueType.integer(Byte.MIN_VALUE, Byte.MAX_VALUE),
          short.class,
          ValueType.integer(Short.MIN_VALUE, Short.MAX_VALUE),
          char.class,
          ValueType.integer(Character.MIN_VALUE, Character.MAX_VALUE),
          int.class,
          ValueType.integer(Integer.MIN_VALUE, Integer.MAX_VALUE),
          long.class,
          ValueType.INT,
          float.class,
          ValueType.NARROW_FLOAT,
          double.class,
          ValueType.FLOAT);

  /** List elements whose Java form is their plain form. */
  private static final Set<Class<?>> PLAIN =
      Set.of(
          Boolean.class,
          Long.class,
          Double.class,
          String.class,
          Entity.class,
          Vec2.class,
          Vec3.class);

  private static final MethodHandle ENTITY = find(Values.class, "entity", Entity.class, long.class);
  private static final MethodHandle ID = find(Values.class, "id", long.class, Entity.class);
  private static final MethodHandle ORDINAL = find(Binder.class, "ordinal", int.class, Enum.class);
  private static final MethodHandle PRESENT =
      find(Binder.class, "present", Object.class, String.class, Object.class);
  private static final MethodHandle CONVERT =
      find(Binder.class, "convert", List.class, UnaryOperator.class, List.class);

  /** The records that are being taken apart: one that holds itself cannot be flattened. */
  private final Set<Class<?>> open = new HashSet<>();

  private boolean validating;

  Binding bindComponent(Class<?> javaClass) {
    try {
      Object only = onlyInstance(javaClass);
      Binding binding =
          only != null
              ? new Binding(ValueType.TAG, MethodHandles.constant(Object.class, only), List.of())
              : bind(javaClass, javaClass.getSimpleName());
      return new Binding(
          binding.type,
          binding.make.asType(binding.make.type().changeReturnType(Object.class)),
          binding.take.stream()
              .map(take -> take.asType(take.type().changeParameterType(0, Object.class)))
              .toList(),
          validating);
    } catch (ReflectiveOperationException | java.lang.reflect.InaccessibleObjectException e) {
      throw WorldException.invalid(
          "Cannot use %s as a component: %s. Open its package to Orrery."
              .formatted(javaClass.getName(), e.getMessage()));
    }
  }

  /** The constant of a one-constant enum, or the instance of a Kotlin object without state. */
  private static @Nullable Object onlyInstance(Class<?> type) throws IllegalAccessException {
    if (type.isEnum()) {
      return type.getEnumConstants().length == 1 ? type.getEnumConstants()[0] : null;
    }
    java.lang.reflect.Field[] fields = type.getDeclaredFields();
    if (!Arrays.stream(fields).allMatch(field -> Modifier.isStatic(field.getModifiers()))) {
      return null;
    }
    for (java.lang.reflect.Field field : fields) {
      if (field.getName().equals("INSTANCE")
          && field.getType() == type
          && field.trySetAccessible()) {
        return field.get(null);
      }
    }
    return null;
  }

  /** A binding whose handles have the exact Java type, not yet erased to Object. */
  private Binding bind(java.lang.reflect.Type generic, String place)
      throws ReflectiveOperationException {
    Class<?> type = erase(generic);
    ValueType primitive = PRIMITIVES.get(methodType(type).unwrap().returnType());
    MethodHandle same = MethodHandles.identity(type);
    if (primitive != null) {
      MethodHandle unbox = same.asType(same.type().unwrap().changeParameterType(0, type));
      MethodHandle box = same.asType(same.type().unwrap().changeReturnType(type));
      return leaf(primitive, type, box, type.isPrimitive() ? unbox : required(unbox, place));
    } else if (type == String.class) {
      return leaf(ValueType.STRING, type, same, required(same, place));
    } else if (type == Entity.class) {
      return leaf(ValueType.ENTITY, type, ENTITY, ID);
    } else if (type.isEnum() && type.getEnumConstants().length > 0) {
      Object[] constants = type.getEnumConstants();
      List<String> names = Arrays.stream(constants).map(c -> ((Enum<?>) c).name()).toList();
      MethodHandle byOrdinal = MethodHandles.arrayElementGetter(Object[].class).bindTo(constants);
      return leaf(ValueType.oneOf(names), type, byOrdinal, required(ORDINAL, place));
    } else if (type == List.class && generic instanceof ParameterizedType list) {
      return list(list.getActualTypeArguments()[0], place);
    } else if (type.isRecord() && open.add(type)) {
      Binding binding = record(type);
      open.remove(type);
      return binding;
    }
    return leaf(ValueType.OBJECT, type, same, same);
  }

  private static Class<?> erase(java.lang.reflect.Type generic) {
    if (generic instanceof ParameterizedType parameterized) {
      return (Class<?>) parameterized.getRawType();
    }
    if (generic instanceof WildcardType wildcard) {
      return erase(wildcard.getUpperBounds()[0]);
    }
    return generic instanceof Class<?> type ? type : Object.class;
  }

  private static Binding leaf(
      ValueType type, Class<?> javaClass, MethodHandle make, MethodHandle take) {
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

  private Binding list(java.lang.reflect.Type generic, String place)
      throws ReflectiveOperationException {
    Binding exact = bind(generic, "an element of " + place);
    MethodHandle same = MethodHandles.identity(List.class);
    if (exact.type.isOpaque() || exact.type.kind == Type.Kind.TAG) {
      return leaf(ValueType.OBJECT, List.class, same, same);
    }
    boolean plain = PLAIN.contains(erase(generic));
    UnaryOperator<@Nullable Object> fromPlain = exact::fromPlain;
    UnaryOperator<@Nullable Object> toPlain =
        element -> {
          Object value = present("an element of " + place, element);
          return plain ? value : exact.toPlain(value);
        };
    return leaf(
        ValueType.list(exact.type),
        List.class,
        plain ? same : CONVERT.bindTo(fromPlain),
        required(CONVERT.bindTo(toPlain), place));
  }

  private Binding record(Class<?> type) throws ReflectiveOperationException {
    RecordComponent[] parts = type.getRecordComponents();
    Map<String, ValueType> fieldTypes = new LinkedHashMap<>();
    List<Binding> fields = new ArrayList<>();
    for (RecordComponent part : parts) {
      fields.add(bind(part.getGenericType(), type.getSimpleName() + "." + part.getName()));
      fieldTypes.put(part.getName(), fields.get(fields.size() - 1).type);
    }
    ValueType struct = ValueType.struct(fieldTypes);
    if (struct.leaves.length > MAX_LEAVES) {
      throw WorldException.invalid(
          "Cannot use %s as a component: it has more than %d fields in all. Split it."
              .formatted(type.getSimpleName(), MAX_LEAVES));
    }
    Constructor<?> constructor =
        type.getDeclaredConstructor(
            Arrays.stream(parts).map(RecordComponent::getType).toArray(Class<?>[]::new));
    constructor.setAccessible(true);
    validating |= !RecordConstructors.onlyAssigns(constructor);
    MethodHandle make = MethodHandles.lookup().unreflectConstructor(constructor);
    MethodHandle[] take = new MethodHandle[struct.leaves.length];
    int[] leafOfArgument = new int[take.length];
    int argument = 0;
    for (int i = 0; i < parts.length; i++) {
      Binding field = fields.get(i);
      MethodHandle makeField =
          field.make.asType(field.make.type().changeReturnType(parts[i].getType()));
      make = MethodHandles.collectArguments(make, argument, makeField);
      MethodHandle accessor = accessor(type, parts[i], field);
      int leaf = requireNonNull(struct.field(parts[i].getName())).offset();
      for (MethodHandle inner : field.take) {
        MethodType fitted = accessor.type().changeReturnType(inner.type().parameterType(0));
        take[leaf] = MethodHandles.filterReturnValue(accessor.asType(fitted), inner);
        leafOfArgument[argument++] = leaf++;
      }
    }
    Class<?>[] widths =
        Arrays.stream(struct.leaves).map(leaf -> leaf.width.element).toArray(Class<?>[]::new);
    make = MethodHandles.permuteArguments(make, methodType(type, widths), leafOfArgument);
    return new Binding(struct, make, List.of(take));
  }

  private static MethodHandle accessor(Class<?> type, RecordComponent part, Binding field)
      throws IllegalAccessException {
    Method method = part.getAccessor();
    method.setAccessible(true);
    MethodHandle accessor = MethodHandles.lookup().unreflect(method);
    if (!field.type.isComposite()) {
      return accessor;
    }
    String place = type.getSimpleName() + "." + part.getName();
    return MethodHandles.filterReturnValue(
        accessor, required(MethodHandles.identity(part.getType()), place));
  }

  /** The handle, with a check that its argument is not null. */
  private static MethodHandle required(MethodHandle handle, String place) {
    Class<?> type = handle.type().parameterType(0);
    return MethodHandles.filterReturnValue(
        PRESENT.bindTo(place).asType(methodType(type, type)), handle);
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
          "Cannot store null as " + place + ". Use an empty value, or remove the component.");
    }
    return value;
  }

  @SuppressWarnings("EnumOrdinal") // Ordinals stay in memory; every outside form uses the name.
  static int ordinal(Enum<?> constant) {
    return constant.ordinal();
  }

  static List<?> convert(UnaryOperator<@Nullable Object> conversion, List<?> elements) {
    return elements.stream().map(conversion).toList();
  }
}
