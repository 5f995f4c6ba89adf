package dev.orrery.ecs.internal.values;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import kotlin.metadata.Attributes;
import kotlin.metadata.KmClass;
import kotlin.metadata.KmClassifier;
import kotlin.metadata.KmType;
import kotlin.metadata.KmValueParameter;
import kotlin.metadata.jvm.KotlinClassMetadata;

/**
 * Reads what only Kotlin's metadata says of a class: which fields may be null, which collections
 * can be changed, and which arguments have defaults. The library for that is optional, so nothing
 * else may name its classes.
 */
final class KotlinClasses {
  private static final Set<String> READ_ONLY =
      Set.of("kotlin/collections/List", "kotlin/collections/Set", "kotlin/collections/Map");

  private KotlinClasses() {}

  static ClassShape shapeOf(Class<?> type) throws ReflectiveOperationException, NotData {
    KmClass source =
        KotlinClassMetadata.readLenient(type.getAnnotation(kotlin.Metadata.class))
                instanceof KotlinClassMetadata.Class known
            ? known.getKmClass()
            : null;
    if (source == null || !Attributes.isData(source)) {
      throw new NotData(
          type.getSimpleName()
              + " is no data class. Make it one, or name a DataConverter for it in @AsData");
    }
    List<KmValueParameter> parameters =
        source.getConstructors().stream()
            .filter(constructor -> !Attributes.isSecondary(constructor))
            .flatMap(constructor -> constructor.getValueParameters().stream())
            .toList();
    checkHoldsOnly(type, parameters.stream().map(KmValueParameter::getName).toList());
    List<ClassShape.Part> parts = new ArrayList<>();
    List<Class<?>> classes = new ArrayList<>();
    for (KmValueParameter parameter : parameters) {
      Field field = type.getDeclaredField(parameter.getName());
      field.setAccessible(true);
      classes.add(field.getType());
      parts.add(
          new ClassShape.Part(
              parameter.getName(),
              refine(DeclaredType.of(field.getAnnotatedType(), field), parameter.getType()),
              MethodHandles.lookup().unreflectGetter(field),
              Attributes.getDeclaresDefaultValue(parameter)));
    }
    Constructor<?> constructor = constructor(type, classes);
    if (parts.stream().noneMatch(ClassShape.Part::hasDefault)) {
      return new ClassShape(constructor, parts, null);
    }
    classes.addAll(
        Collections.nCopies((parts.size() + Integer.SIZE - 1) / Integer.SIZE, int.class));
    classes.add(kotlin.jvm.internal.DefaultConstructorMarker.class);
    return new ClassShape(constructor, parts, constructor(type, classes));
  }

  private static Constructor<?> constructor(Class<?> type, List<Class<?>> parameters)
      throws NoSuchMethodException {
    Constructor<?> constructor = type.getDeclaredConstructor(parameters.toArray(Class<?>[]::new));
    constructor.setAccessible(true);
    return constructor;
  }

  /** A copy that is made from the constructor's arguments would lose any other state. */
  private static void checkHoldsOnly(Class<?> type, List<String> parameters) throws NotData {
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        if (Modifier.isStatic(field.getModifiers())) {
          continue;
        }
        String name = type.getSimpleName() + "." + field.getName();
        if (!Modifier.isFinal(field.getModifiers())) {
          throw new NotData(name + " is a var. Make it a val, and write a copy to change it");
        } else if (owner != type || !parameters.contains(field.getName())) {
          throw new NotData(
              name
                  + " is no parameter of the constructor. Make it one, or give it a getter in place of a value");
        }
      }
    }
  }

  private static DeclaredType refine(DeclaredType java, KmType kotlin) {
    String name = kotlin.getClassifier() instanceof KmClassifier.Class known ? known.getName() : "";
    boolean valueClass =
        !name.startsWith("kotlin/")
            && !name.replace('.', '$').replace('/', '.').equals(java.raw().getName());
    List<DeclaredType> arguments = new ArrayList<>(java.arguments());
    for (int i = 0;
        !valueClass && i < Math.min(arguments.size(), kotlin.getArguments().size());
        i++) {
      KmType argument = kotlin.getArguments().get(i).getType();
      arguments.set(i, argument == null ? arguments.get(i) : refine(arguments.get(i), argument));
    }
    // The field of a value class has the type that it wraps, which may be nullable in its turn.
    DeclaredType.Nulls nulls =
        Attributes.isNullable(kotlin)
            ? DeclaredType.Nulls.ALLOWED
            : valueClass ? java.nulls() : DeclaredType.Nulls.NEVER;
    return new DeclaredType(java.raw(), arguments, nulls, READ_ONLY.contains(name));
  }
}
