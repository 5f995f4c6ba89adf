package dev.orrery.spec.internal.expression.typing;

import dev.orrery.ecs.Type;
import dev.orrery.spec.internal.expression.runtime.Sort;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Hints that are appended to error messages to suggest a fix for common errors. Each hint begins
 * with a space, or is empty.
 */
public final class Advice {
  /**
   * Mathematical functions. Their names are often one letter away from a different function, so a
   * spelling suggestion would mislead.
   */
  private static final Set<String> MATHEMATICS =
      Set.of(
          "sin", "cos", "tan", "tanh", "asin", "acos", "atan2", "log", "log10", "exp", "pow",
          "sqrt", "sign", "div");

  private Advice() {}

  /**
   * Whether a known function may be suggested for an unknown name. A mathematical function is
   * suggested only if the name has exactly the same letters.
   */
  static boolean maySuggest(String known, String unknown) {
    return !MATHEMATICS.contains(known)
        || Arrays.equals(
            known.chars().sorted().toArray(),
            unknown.toLowerCase(Locale.ROOT).chars().sorted().toArray());
  }

  /** Returns a hint for a keyword or constant from another language. */
  static String forWord(String word) {
    return switch (word) {
      case "True", "False", "TRUE", "FALSE" -> " Write true or false.";
      case "None", "nil", "undefined" -> " Write null.";
      case "Math", "math" -> " Functions stand alone, as in sqrt(x).";
      case "this" -> " Write self.";
      default -> "";
    };
  }

  /** Returns a hint for a function name from another language. */
  static String habit(String function) {
    return switch (function) {
      case "not" -> " Write ! for not.";
      case "len", "length", "count" -> " Count a list or a string with .size().";
      case "any", "some" -> " Write list.exists(o, condition).";
      case "every" -> " Write list.all(o, condition).";
      case "mean", "average" -> " Write list.avg(o, value).";
      case "where" -> " Write list.filter(o, condition).";
      case "sort", "sorted" -> " Write list.sortBy(o, key).";
      case "atan" -> " Write atan2(x, 1).";
      case "sqr" -> " Write sqrt(x) for the root, or x * x for the square.";
      case "ln" -> " Write log(x).";
      case "log2" -> " Write log(x) / log(2).";
      case "mod" -> " Write a % b.";
      case "reduce" -> " Write list.fold(result, start, o, next).";
      case "randomCell" -> " Write cells().pick().";
      case "neighbors" -> " Write neighbours.";
      case "str", "toString" -> " Write string(x).";
      default -> "";
    };
  }

  /** Returns a hint for a value that cannot be used as it is, although a part of it perhaps can. */
  public static String about(Sort got) {
    Type struct = got.struct();
    if (got.is(Sort.Kind.MAP)) {
      return " Name an entry, as in m['key'], or use keys() or values().";
    } else if (struct != null) {
      return " Name one of its fields: " + String.join(", ", struct.getFields().keySet()) + ".";
    }
    return switch (got.kind()) {
      case ENTITY -> " Name a component of it, as in self.position, or its id or key.";
      case JSON ->
          " Declare a type for it, such as list<float>; a resource as {type: vec2, value: [1, 2]}.";
      default -> "";
    };
  }

  /** Returns a hint for a value that does not fit the description of what was expected. */
  static String notA(String what, Sort got) {
    return got.is(Sort.Kind.BOOL) && what.contains("number")
        ? " Write b ? 1 : 0, or count with filter(o, b).size()."
        : about(got);
  }

  /** Returns a hint for a call with the wrong number of arguments. */
  static String forArity(String usage) {
    return usage.startsWith("range(")
        ? " To begin at a, write range(n).drop(a)."
        : usage.matches("(sum|avg|min|max)\\(o, .*")
            ? " For a list of numbers, write " + usage.substring(0, 3) + "(n, n)."
            : "";
  }

  /** Returns a hint for a value of one sort where another is expected. */
  static String instead(Sort wanted, Sort got) {
    if (wanted.is(Sort.Kind.INT) && got.is(Sort.Kind.FLOAT)) {
      return " Use round, floor or int, or declare what it reads as an int; a resource as {type: int, value: 1}.";
    } else if (wanted.isVector() && (got.is(Sort.Kind.LIST) || got.isNumber())) {
      return wanted.is(Sort.Kind.VEC2) ? " Write vec2(x, y)." : " Write vec3(x, y, z).";
    } else if (wanted.is(Sort.Kind.ENTITY) && (got.is(Sort.Kind.STRING) || got.isNumber())) {
      return " Write entity('key') or entity(id).";
    } else if (wanted.equals(got.element())) {
      return " Choose one with first(), pick() or minBy(o, key).";
    }
    return wanted.is(Sort.Kind.STRUCT) ? " Set it field by field." : about(got);
  }

  /** Returns a hint for two operands that an operator does not accept. */
  public static String between(Sort a, Sort b) {
    for (Sort side : List.of(a, b)) {
      if (!about(side).isEmpty()) {
        return about(side);
      }
    }
    return a.isVector() == b.isVector() ? "" : instead(a.isVector() ? a : b, a.isVector() ? b : a);
  }

  /** Returns a hint for a field access on a value that has no fields. */
  static String noField(Sort sort, String name, FunctionTable builtIns) {
    if (!sort.is(Sort.Kind.LIST) && !sort.is(Sort.Kind.STRING)) {
      return about(sort);
    } else if (builtIns.isMethod(sort, name)) {
      return " A function needs brackets: " + name + "().";
    }
    return habit(name).isEmpty() && sort.is(Sort.Kind.LIST)
        ? " Write first().%s, or map(o, o.%s).".formatted(name, name)
        : habit(name);
  }
}
