package dev.orrery.api;

import static java.util.stream.Collectors.joining;

import dev.orrery.ecs.internal.Internal;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a class offers to other people's code, as one line for each fact that they can rely on. */
final class Signatures {
  private static final int SHOWN = Modifier.PROTECTED | Modifier.STATIC | Modifier.ABSTRACT;

  private Signatures() {}

  static List<String> of(Class<?> type) {
    List<String> lines = new ArrayList<>();
    if (!isOffered(type)) {
      return lines;
    }
    lines.add(kind(type) + variables(type.getTypeParameters()));
    Stream.concat(
            Stream.ofNullable(type.getGenericSuperclass()),
            Arrays.stream(type.getGenericInterfaces()))
        .filter(parent -> parent != Object.class && parent != Record.class)
        .forEach(parent -> lines.add("is " + parent.getTypeName()));
    Arrays.stream(type.getDeclaredFields())
        .filter(Signatures::isOffered)
        .forEach(f -> lines.add(f.getName() + ": " + name(f.getAnnotatedType()) + modifiers(f)));
    Arrays.stream(type.getDeclaredConstructors())
        .filter(Signatures::isOffered)
        .forEach(
            constructor -> lines.add("new" + parameters(constructor) + modifiers(constructor)));
    Arrays.stream(type.getDeclaredMethods())
        .filter(method -> isOffered(method) && !method.isBridge())
        .forEach(method -> lines.add(signature(method)));
    return lines.stream().map(line -> shorten(type.getName() + " " + line)).toList();
  }

  private static boolean isOffered(Class<?> type) {
    Class<?> outer = type.getEnclosingClass();
    return Modifier.isPublic(type.getModifiers())
        && !type.isAnnotationPresent(Internal.class)
        && !type.isAnonymousClass()
        && !type.isSynthetic()
        && (outer == null || isOffered(outer));
  }

  /** Of the names that compilers make, callers link only to those of Kotlin's default arguments. */
  private static <M extends Member & AnnotatedElement> boolean isOffered(M member) {
    return (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0
        && !member.isAnnotationPresent(Internal.class)
        && (member.getName().equals(member.getDeclaringClass().getName())
            || member.getName().matches("\\w+(\\$default)?"));
  }

  private static String kind(Class<?> type) {
    if (type.isInterface()) {
      return type.isSealed() ? "sealed interface" : "interface";
    } else if (type.isRecord() || type.isEnum()) {
      return type.isRecord() ? "record" : "enum";
    }
    return Modifier.isFinal(type.getModifiers()) ? "final class" : "class";
  }

  private static String signature(Method method) {
    return "%s%s%s: %s%s"
        .formatted(
            method.getName(),
            variables(method.getTypeParameters()),
            parameters(method),
            name(method.getAnnotatedReturnType()),
            modifiers(method));
  }

  private static String parameters(Executable executable) {
    String list = names(executable.getAnnotatedParameterTypes(), ", ");
    String thrown = names(executable.getAnnotatedExceptionTypes(), ", ");
    return "(%s)%s"
        .formatted(
            executable.isVarArgs() ? list.replaceFirst("\\[]$", "...") : list,
            thrown.isEmpty() ? "" : " throws " + thrown);
  }

  private static String variables(TypeVariable<?>[] variables) {
    return variables.length == 0
        ? ""
        : Arrays.stream(variables)
            .map(v -> v.getName() + " extends " + names(v.getAnnotatedBounds(), " & "))
            .map(variable -> variable.replaceFirst(" extends java.lang.Object$", ""))
            .collect(joining(", ", "<", ">"));
  }

  private static String names(AnnotatedType[] types, String separator) {
    return Arrays.stream(types).map(Signatures::name).collect(joining(separator));
  }

  private static String name(AnnotatedType type) {
    return type.getType().getTypeName() + (type.isAnnotationPresent(Nullable.class) ? "?" : "");
  }

  private static String modifiers(Member member) {
    // No class can be extended from outside, so only an interface promises what is abstract.
    int shown = member.getDeclaringClass().isInterface() ? SHOWN : SHOWN & ~Modifier.ABSTRACT;
    String words = Modifier.toString(member.getModifiers() & shown);
    return words.isEmpty() ? "" : ", " + words;
  }

  private static String shorten(String line) {
    return line.replaceAll(
        "\\b(dev\\.orrery|java\\.(lang|util(\\.function)?)|kotlin\\.jvm\\.functions)\\.", "");
  }
}
