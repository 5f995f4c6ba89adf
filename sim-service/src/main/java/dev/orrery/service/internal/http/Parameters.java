package dev.orrery.service.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.store.TableRows;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.model.FilterSpec;
import dev.orrery.spec.internal.model.GroupSpec;
import jakarta.servlet.http.HttpServletRequest;
import java.math.BigInteger;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Parses and validates the query parameters of a request. They are read from the URL only, because
 * the servlet container would also parse a body with curl's default content type as form
 * parameters.
 */
public final class Parameters {
  /** The names of the parameters that {@link #filter} reads. */
  public static final List<String> FILTER =
      List.of("with", "without", "where", "group", "includeInactive");

  /** The names of the parameters that {@link #range} reads. */
  public static final List<String> RANGE = List.of("from", "to", "entity");

  private static final int DEFAULT_LIMIT = 100;
  private static final int MAX_LIMIT = 10_000;
  private static final Pattern WHOLE = Pattern.compile("[+-]?[0-9]{1,30}");

  private final Map<String, List<String>> values = new LinkedHashMap<>();

  private Parameters(@Nullable String query) {
    for (String pair : query == null ? new String[0] : query.split("&", -1)) {
      String[] parts = pair.split("=", 2);
      if (!pair.isEmpty()) {
        values
            .computeIfAbsent(decode(parts[0]), name -> new ArrayList<>())
            .add(parts.length == 1 ? "" : decode(parts[1]));
      }
    }
  }

  /**
   * Parses the parameters, and rejects any whose name is not allowed. An allowed name that ends in
   * a dot is a prefix.
   */
  public static Parameters of(HttpServletRequest request, String... allowed) {
    return of(request, List.of(), allowed);
  }

  /** Parses the parameters, and rejects any whose name is in neither list. */
  public static Parameters of(HttpServletRequest request, List<String> shared, String... more) {
    List<String> allowed = Stream.concat(shared.stream(), Stream.of(more)).toList();
    Parameters parameters = new Parameters(request.getQueryString());
    String hint =
        String.valueOf(request.getQueryString()).contains("&&")
            ? " In a URL, & ends a parameter: write && as %26%26."
            : "";
    for (Map.Entry<String, List<String>> given : parameters.values.entrySet()) {
      String name = given.getKey();
      if (!allowed.contains(name) && !allowed.contains(name.substring(0, name.indexOf('.') + 1))) {
        String unknown =
            WorldException.unknown(WorldException.Kind.INVALID, "parameter", name, allowed)
                .getMessage();
        throw bad(unknown + (allowed.isEmpty() ? " This route takes none." : "") + hint);
      }
      if (!hint.isEmpty() && given.getValue().get(0).startsWith("=")) {
        throw bad("The value of the parameter " + name + " begins with =." + hint);
      }
    }
    return parameters;
  }

  /** URL-decodes part of a query string. */
  public static String decode(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException e) {
      throw bad("The URL has a % that two hex digits do not follow. Write a % itself as %25.");
    }
  }

  /** Returns the value of a parameter that may be given only once, or null if it is absent. */
  public @Nullable String text(String name) {
    List<String> given = values.get(name);
    if (given != null && given.size() > 1) {
      throw bad("The parameter " + name + " is given " + given.size() + " times. Give it once.");
    }
    return given == null ? null : given.get(0);
  }

  /** Returns the values of a comma-separated or repeated parameter, or null if it is absent. */
  public @Nullable List<String> list(String name) {
    List<String> given = values.get(name);
    return given == null
        ? null
        : given.stream()
            .flatMap(value -> Stream.of(value.split(",", -1)))
            .map(String::strip)
            .filter(value -> !value.isEmpty())
            .toList();
  }

  /**
   * Parses a parameter that may be given only once as an expression. Returns null if it is absent.
   */
  public @Nullable Expression expression(String name) {
    String text = text(name);
    return text == null ? null : parse(name, text);
  }

  /** The expressions of a parameter that may be given several times. */
  public List<Expression> expressions(String name) {
    return values.getOrDefault(name, List.of()).stream().map(text -> parse(name, text)).toList();
  }

  private static Expression parse(String name, String text) {
    try {
      return Expression.parse(Node.root(text));
    } catch (WorldException e) {
      String plus =
          text.matches("(?s)(?!.*\\b(and|or|not)\\b).*[\\w)] +[\\w(].*")
              ? " In a URL, + is a space: write %2B."
              : "";
      throw WorldException.invalid("In the parameter " + name + ": " + e.getMessage() + plus);
    }
  }

  /**
   * Returns a number above 0 and at most {@code max}, or the fallback if the parameter is absent.
   */
  public double positive(String name, double fallback, double max) {
    try {
      return Node.root(text(name)).positive(fallback, max);
    } catch (WorldException e) {
      throw bad("In the parameter " + name + ": " + e.getMessage());
    }
  }

  /** Returns a boolean parameter. It is false if absent, and true if given without a value. */
  public boolean flag(String name) {
    String text = text(name);
    if (text == null || text.equalsIgnoreCase("false")) {
      return false;
    }
    if (!text.isEmpty() && !text.equalsIgnoreCase("true")) {
      throw bad("The parameter " + name + " must be true or false.");
    }
    return true;
  }

  /** Returns an integer within the inclusive bounds, or the fallback if the parameter is absent. */
  public long whole(String name, long fallback, long min, long max) {
    String text = text(name);
    if (text == null) {
      return fallback;
    }
    String rule =
        "The parameter %s must be a whole number from %d to %d.".formatted(name, min, max);
    if (!WHOLE.matcher(text.strip()).matches()) {
      throw bad(rule);
    }
    BigInteger number = new BigInteger(text.strip());
    if (number.bitLength() > 63 || number.longValue() < min || number.longValue() > max) {
      throw new Problem(Problem.Kind.PAST_LIMIT, rule);
    }
    return number.longValue();
  }

  /** A tick, or null if none is given. */
  public @Nullable Long tick(String name) {
    return text(name) == null ? null : whole(name, 0, 0, Long.MAX_VALUE);
  }

  /**
   * Parses a repeatable parameter of the form {@code key:value}. Each is split at its first colon,
   * or at its last if {@code atLast} is true.
   */
  public Map<String, String> pairs(String name, boolean atLast, String example) {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (String text : values.getOrDefault(name, List.of())) {
      int colon = atLast ? text.lastIndexOf(':') : text.indexOf(':');
      if (colon < 0 || pairs.put(text.substring(0, colon), text.substring(colon + 1)) != null) {
        throw bad("Write each %s as in %1$s=%s, once for a column.".formatted(name, example));
      }
    }
    return pairs;
  }

  /** The id after which a page begins. */
  public long after() {
    return whole("after", 0, 0, Long.MAX_VALUE);
  }

  /** The size of a page. */
  public int limit() {
    return limit(DEFAULT_LIMIT);
  }

  /** Returns the page size, or the fallback if none is given. */
  public int limit(int fallback) {
    return (int) whole("limit", fallback, 0, MAX_LIMIT);
  }

  /** Returns the parameter's value, which must be one of these words, or null if it is absent. */
  public @Nullable String choice(String name, List<String> words) {
    String text = text(name);
    return text == null ? null : checkChoice(name, text, words);
  }

  /**
   * Returns the parameter's values, which must be among these words, or all the words if it is
   * absent or empty.
   */
  public List<String> choices(String name, List<String> words) {
    List<String> given = list(name);
    return given == null || given.isEmpty()
        ? words
        : given.stream().map(text -> checkChoice(name, text, words)).toList();
  }

  private static String checkChoice(String name, String text, List<String> words) {
    String word = text.toLowerCase(Locale.ROOT);
    if (!words.contains(word)) {
      throw bad(
          WorldException.unknown(WorldException.Kind.INVALID, "value of " + name, text, words)
              .getMessage());
    }
    return word;
  }

  /** Returns the parameters whose names start with the prefix, keyed by the rest of the name. */
  public Map<String, String> prefixed(String prefix) {
    Map<String, String> found = new LinkedHashMap<>();
    for (String name : values.keySet()) {
      if (name.startsWith(prefix)) {
        found.put(name.substring(prefix.length()), requireNonNull(text(name)));
      }
    }
    return found;
  }

  /** The filter that the parameters of {@link #FILTER} give. */
  public FilterSpec filter() {
    return filter(text("group"));
  }

  /** The filter that the parameters give, within this group. */
  public FilterSpec filter(@Nullable String group) {
    return new FilterSpec(
        new GroupSpec(names("with"), names("without"), expressions("where")),
        group,
        flag("includeInactive"));
  }

  /** The rows of a table that the parameters of {@link #RANGE} choose. */
  public TableRows.Range range() {
    return new TableRows.Range(
        whole("from", 0, 0, Long.MAX_VALUE),
        whole("to", Long.MAX_VALUE, 0, Long.MAX_VALUE),
        text("entity"));
  }

  /**
   * The expressions of a parameter that may be given several times, each as {@code
   * name:expression}.
   */
  public Map<String, Expression> namedExpressions(String name) {
    Map<String, Expression> named = new LinkedHashMap<>();
    for (String text : values.getOrDefault(name, List.of())) {
      String[] parts = text.split(":", 2);
      if (parts.length < 2
          || !parts[0].matches("[\\w.-]{1,64}")
          || named.put(parts[0], parse(name, parts[1])) != null) {
        throw bad(
            "Write each "
                + name
                + " as name:expression with a name of its own, such as "
                + name
                + "=speed:length(velocity).");
      }
    }
    return named;
  }

  /** Like {@link #list}, but returns an empty list if the parameter is absent. */
  public List<String> names(String name) {
    return Objects.requireNonNullElse(list(name), List.of());
  }

  private static Problem bad(String detail) {
    return new Problem(Problem.Kind.BAD_PARAMETER, detail);
  }
}
