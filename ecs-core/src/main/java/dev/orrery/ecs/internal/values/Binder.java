package dev.orrery.ecs.internal.values;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.AsData;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes a Java class apart by reflection to make its {@link Binding}.
 *
 * <p>Release 1.0 held all but numbers, text, enums, entities, records and lists of these as opaque
 * objects. Programs may leave such an object null or change it in place, and must keep working. So
 * without {@link AsData}, it becomes data only if nothing in it can be changed, and then all that
 * Java lets be null in it is optional.
 */
final class Binder {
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

  private static final MethodHandle ENTITY =
      Bindings.find(Values.class, "entity", Entity.class, long.class);
  private static final MethodHandle SOME_ENTITY =
      Bindings.find(Binder.class, "someEntity", Entity.class, long.class);
  private static final MethodHandle ID =
      Bindings.find(Values.class, "id", long.class, Entity.class);
  private static final MethodHandle ORDINAL =
      Bindings.find(Binder.class, "ordinal", int.class, Enum.class);

  /** Where in a component a field lies. */
  private enum Zone {
    /** In records all the way down. A field that has no form as data is held as an object. */
    RECORD,
    /** In what was once held as an object, and still is if any part of it has no form as data. */
    ONCE_OPAQUE,
    /** In a class that is annotated, all of which must be data. */
    DECLARED
  }

  /** The classes that are being taken apart: one that holds itself cannot be flattened. */
  private final Set<Class<?>> open = new HashSet<>();

  private Converters converters = Converters.NONE;
  private boolean validating;
  private int onceOpaqueParts;
  private @Nullable String whyOpaque;

  Binding bindComponent(Class<?> javaClass) {
    try {
      Object only = onlyInstance(javaClass);
      Binding binding =
          only != null
              ? Bindings.constant(only)
              : bindOrKeep(DeclaredType.of(javaClass), javaClass.getSimpleName(), true);
      boolean onceAnObject =
          only == null
              && binding.type.isComposite()
              && !javaClass.isRecord()
              && !javaClass.isAnnotationPresent(AsData.class);
      return binding.erased(
          new Binding.Traits(validating, onceOpaqueParts > 0, onceAnObject, whyOpaque));
    } catch (ReflectiveOperationException | InaccessibleObjectException e) {
      throw WorldException.invalid(
          "Cannot use %s as a component: %s. Open its package to Orrery."
              .formatted(javaClass.getName(), e.getMessage()));
    }
  }

  /** The constant of a one-constant enum, or the instance of a Kotlin object without state. */
  static @Nullable Object onlyInstance(Class<?> type) throws IllegalAccessException {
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

  /** A component, or a field of its records: as data if it can be, and otherwise as an object. */
  private Binding bindOrKeep(DeclaredType declared, String place, boolean whole)
      throws ReflectiveOperationException {
    int before = onceOpaqueParts;
    try {
      return whole && declared.raw() == Entity.class
          ? Bindings.leaf(ValueType.ENTITY, Entity.class, ENTITY, ID)
          : bind(declared, place, Zone.RECORD);
    } catch (NotData | InaccessibleObjectException e) {
      if (e instanceof InaccessibleObjectException closed && declared.raw().isRecord()) {
        throw closed;
      }
      onceOpaqueParts = before;
      whyOpaque = whyOpaque != null ? whyOpaque : e.getMessage();
      return Bindings.opaque(declared.raw());
    }
  }

  /** A binding whose handles have the exact Java type, not yet erased to Object. */
  private Binding bind(DeclaredType declared, String place, Zone zone)
      throws ReflectiveOperationException, NotData {
    Class<?> type = declared.raw();
    if (type == Entity.class) {
      return Bindings.leaf(
          ValueType.ENTITY,
          type,
          declared.nulls() == DeclaredType.Nulls.NEVER ? SOME_ENTITY : ENTITY,
          ID);
    }
    Binding binding = simple(type);
    boolean onceOpaque = false;
    if (binding == null || converters.has(type)) {
      int before = onceOpaqueParts;
      binding =
          type.isAnnotationPresent(AsData.class)
              ? annotated(declared, place)
              : compound(declared, place, zone);
      onceOpaque = !type.isRecord() && (type != List.class || onceOpaqueParts > before);
      onceOpaqueParts += onceOpaque ? 1 : 0;
    }
    boolean mayHoldNull = zone == Zone.ONCE_OPAQUE || (zone == Zone.RECORD && onceOpaque);
    boolean optional =
        declared.nulls() == DeclaredType.Nulls.ALLOWED
            || (declared.nulls() == DeclaredType.Nulls.UNSAID && mayHoldNull);
    return optional ? Bindings.optional(binding) : Bindings.required(binding, place);
  }

  /** A number, a string or an enum; null for any other class. */
  private static @Nullable Binding simple(Class<?> type) {
    ValueType primitive = PRIMITIVES.get(MethodType.methodType(type).unwrap().returnType());
    if (primitive != null) {
      MethodHandle same = MethodHandles.identity(type);
      MethodHandle unbox = same.asType(same.type().unwrap().changeParameterType(0, type));
      return Bindings.leaf(
          primitive, type, same.asType(same.type().unwrap().changeReturnType(type)), unbox);
    } else if (type.isEnum() && type.getEnumConstants().length > 0) {
      Object[] constants = type.getEnumConstants();
      List<String> names = Arrays.stream(constants).map(c -> ((Enum<?>) c).name()).toList();
      MethodHandle byOrdinal = MethodHandles.arrayElementGetter(Object[].class).bindTo(constants);
      return Bindings.leaf(ValueType.enumOf(names), type, byOrdinal, ORDINAL);
    }
    return type == String.class ? Bindings.asItIs(ValueType.STRING, type) : null;
  }

  private Binding annotated(DeclaredType declared, String place)
      throws ReflectiveOperationException {
    Converters outer = converters;
    converters = outer.and(declared.raw().getAnnotation(AsData.class));
    try {
      return compound(declared, place, Zone.DECLARED);
    } catch (NotData e) {
      throw WorldException.invalid(
          "Cannot use %s as data: %s.".formatted(declared.raw().getSimpleName(), e.getMessage()));
    } finally {
      converters = outer;
    }
  }

  private Binding compound(DeclaredType declared, String place, Zone zone)
      throws ReflectiveOperationException, NotData {
    Class<?> type = declared.raw();
    Scalar scalar = Scalar.of(type);
    if (scalar != null && !converters.has(type)) {
      return Bindings.asItIs(scalar.type(), type);
    } else if (!converters.has(type)
        && (type == List.class || type == Set.class || type == Map.class || type.isArray())) {
      return collection(declared, place, zone);
    } else if (!open.add(type)) {
      throw new NotData(
          type.getSimpleName() + " holds itself. Use entities for the parts of a tree");
    }
    try {
      Zone inner = zone == Zone.RECORD && !type.isRecord() ? Zone.ONCE_OPAQUE : zone;
      if (converters.has(type)) {
        validating = true;
        return converters.convert(type, bind(converters.storedAs(type), place, Zone.DECLARED));
      }
      return type.isSealed() && Modifier.isAbstract(type.getModifiers())
          ? sealed(type, inner)
          : struct(type, inner);
    } finally {
      open.remove(type);
    }
  }

  private Binding collection(DeclaredType declared, String place, Zone zone)
      throws ReflectiveOperationException, NotData {
    Class<?> type = declared.raw();
    List<DeclaredType> arguments =
        type.isArray() ? List.of(DeclaredType.of(type.componentType())) : declared.arguments();
    if (arguments.isEmpty()
        || (type == Map.class && arguments.get(0).raw() != String.class)
        || (type.isArray() && !type.componentType().isPrimitive())) {
      throw new NotData(
          place
              + " is a collection that has no form as data. Use a List, a Set, a Map with String keys, or an array of primitives");
    }
    DeclaredType declaredElement = arguments.get(arguments.size() - 1);
    boolean alwaysCopied = type == List.class && zone == Zone.RECORD;
    String inside = "an element of " + place;
    int before = onceOpaqueParts;
    Binding element =
        bind(
            declaredElement,
            inside,
            zone == Zone.RECORD && !alwaysCopied ? Zone.ONCE_OPAQUE : zone);
    boolean keepsNoEntity =
        zone != Zone.DECLARED
            && !alwaysCopied
            && type != Map.class
            && element.type.kind == Type.Kind.ENTITY
            && declaredElement.nulls() != DeclaredType.Nulls.NEVER;
    if (element.type.isOpaque()) {
      throw new NotData(requireNonNull(whyOpaque));
    } else if (element.type.kind == Type.Kind.TAG) {
      throw new NotData(place + " holds tags. Use an int to count them");
    } else if (zone != Zone.DECLARED
        && !declared.readOnly()
        && !(alwaysCopied && onceOpaqueParts == before)) {
      throw new NotData(
          place
              + " could be changed in place. Annotate the component's class with @AsData to have it copied");
    } else if (keepsNoEntity) {
      throw new NotData(
          place + " may hold null, which a list of entities leaves out. Make it a list of Entity");
    }
    CollectionBindings bindings = new CollectionBindings(element, declaredElement.raw(), inside);
    return type == List.class
        ? bindings.list()
        : type == Set.class
            ? bindings.set()
            : type == Map.class ? bindings.map() : bindings.array();
  }

  private Binding sealed(Class<?> type, Zone zone) throws ReflectiveOperationException, NotData {
    Map<Class<?>, Binding> variants = new LinkedHashMap<>();
    Map<String, ValueType> types = new LinkedHashMap<>();
    for (Class<?> variant : variantsOf(type).distinct().toList()) {
      Object only = variant.isEnum() ? null : onlyInstance(variant);
      Binding binding =
          only != null
              ? Bindings.constant(only)
              : bind(DeclaredType.of(variant), variant.getSimpleName(), zone);
      variants.put(variant, binding);
      if (types.put(Names.of(variant), binding.type) != null) {
        throw new NotData(
            type.getSimpleName()
                + " has two variants named "
                + variant.getSimpleName()
                + ". Rename one");
      }
    }
    return Bindings.oneOf(checked(type, zone, () -> ValueType.oneOf(types)), variants);
  }

  private static Stream<Class<?>> variantsOf(Class<?> type) {
    return type.isSealed() && Modifier.isAbstract(type.getModifiers()) && !type.isEnum()
        ? Arrays.stream(type.getPermittedSubclasses()).flatMap(Binder::variantsOf)
        : Stream.of(type);
  }

  private Binding struct(Class<?> type, Zone zone) throws ReflectiveOperationException, NotData {
    ClassShape shape = ClassShape.of(type);
    Map<String, ValueType> types = new LinkedHashMap<>();
    List<Bindings.Member> members = new ArrayList<>();
    for (ClassShape.Part part : shape.parts()) {
      String place = type.getSimpleName() + "." + part.name();
      Binding binding =
          zone == Zone.RECORD
              ? bindOrKeep(part.type(), place, false)
              : bind(part.type(), place, zone);
      members.add(new Bindings.Member(part.name(), binding, part.getter()));
      types.put(part.name(), binding.type);
    }
    validating |= !RecordConstructors.onlyAssigns(shape.constructor());
    Binding binding =
        Bindings.struct(checked(type, zone, () -> ValueType.struct(types)), shape.maker(), members);
    // What a @JvmRecord leaves out has always been zero, and seeded runs must repeat.
    if (shape.withDefaults() == null || zone == Zone.RECORD) {
      return binding;
    }
    return new Binding(
        binding.type.withDefaults(new DefaultArguments(shape, members, binding)),
        binding.make,
        binding.take);
  }

  /** The type of a class, unless its names or its size rule that out. */
  private static ValueType checked(Class<?> type, Zone zone, Supplier<ValueType> typing)
      throws NotData {
    try {
      ValueType typed = typing.get();
      if (typed.leaves.length > MAX_LEAVES) {
        throw WorldException.invalid(
            "Cannot use %s as a component: it has more than %d fields in all. Split it."
                .formatted(type.getSimpleName(), MAX_LEAVES));
      }
      return typed;
    } catch (WorldException refusal) {
      if (zone != Zone.ONCE_OPAQUE) {
        throw refusal;
      }
      throw new NotData(refusal.getMessage().replaceFirst("\\.$", ""));
    }
  }

  // These two are reached through method handles.

  @SuppressWarnings("EnumOrdinal") // Ordinals stay in memory; every outside form uses the name.
  static int ordinal(Enum<?> constant) {
    return constant.ordinal();
  }

  /** Where Kotlin allows no null, a reference to nobody is to an entity that never lives. */
  static Entity someEntity(long id) {
    return new Entity(id);
  }
}
