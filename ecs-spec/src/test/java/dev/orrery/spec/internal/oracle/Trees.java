package dev.orrery.spec.internal.oracle;

import static dev.orrery.spec.internal.oracle.Meaning.arithmetic;
import static dev.orrery.spec.internal.oracle.Meaning.axis;
import static dev.orrery.spec.internal.oracle.Meaning.equal;
import static dev.orrery.spec.internal.oracle.Meaning.isTrue;
import static dev.orrery.spec.internal.oracle.Meaning.less;
import static dev.orrery.spec.internal.oracle.Meaning.real;
import static dev.orrery.spec.internal.oracle.Model.GEOMETRY;
import static dev.orrery.spec.internal.oracle.Tree.strict;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.Vec3;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Makes random well-typed expressions. A sort is its name, with a * in front for each list. */
final class Trees {
  static final List<String> SORTS =
      List.of(
          "bool",
          "int",
          "float",
          "string",
          "vec2",
          "vec3",
          "entity",
          "*int",
          "*float",
          "*entity",
          "*string",
          "*vec2",
          "**entity",
          "**int");

  /** The sort of each path that can be read from an entity. */
  static final Map<String, String> PATHS =
      new TreeMap<>(
          Map.ofEntries(
              Map.entry("b", "bool"),
              Map.entry("tag", "bool"),
              Map.entry("n", "int"),
              Map.entry("st.a", "int"),
              Map.entry("f", "float"),
              Map.entry("st.w", "float"),
              Map.entry("position.y", "float"),
              Map.entry("s", "string"),
              Map.entry("position", "vec2"),
              Map.entry("v", "vec3"),
              Map.entry("t", "entity"),
              Map.entry("xs", "*int"),
              Map.entry("es", "*entity")));

  static final Tree SELF = new Tree("self", Tree.Turn::self);

  private static final Map<String, DoubleUnaryOperator> FUNCTIONS =
      new TreeMap<>(
          Map.ofEntries(
              Map.entry("sqrt", StrictMath::sqrt),
              Map.entry("exp", StrictMath::exp),
              Map.entry("log", StrictMath::log),
              Map.entry("log10", StrictMath::log10),
              Map.entry("sin", StrictMath::sin),
              Map.entry("cos", StrictMath::cos),
              Map.entry("tan", StrictMath::tan),
              Map.entry("tanh", StrictMath::tanh),
              Map.entry("asin", StrictMath::asin),
              Map.entry("acos", StrictMath::acos),
              Map.entry("degrees", Math::toDegrees),
              Map.entry("radians", Math::toRadians),
              Map.entry("float", x -> x)));
  private static final Map<String, RoundingMode> ROUNDINGS =
      new TreeMap<>(
          Map.of(
              "floor",
              RoundingMode.FLOOR,
              "ceil",
              RoundingMode.CEILING,
              "round",
              RoundingMode.HALF_UP,
              "int",
              RoundingMode.DOWN));

  private record Name(String sort, Tree tree) {}

  /** An element of a list, and what a lambda gave for it. */
  private record Pair(Object element, Object value) {}

  /** The text of each let. */
  final Map<String, Object> lets = new TreeMap<>();

  /** The definition of each function that a tree calls. */
  final Map<String, Object> functions = new TreeMap<>();

  private final Random random;
  private final List<Name> names = new ArrayList<>();
  private int depth;

  Trees(Random random) {
    this.random = random;
  }

  void addLets(int count) {
    for (int i = count; i > 0; i--) {
      String sort = any(SORTS);
      Tree value = of(sort, 2);
      lets.put("let" + i, value.text());
      names.add(new Name(sort, new Tree("let" + i, value::in)));
    }
  }

  /** Makes something while a variable is known. Its name may hide nothing that is in use. */
  <T> T knowing(String sort, Function<String, T> make) {
    String name = "o" + names.size();
    names.add(new Name(sort, new Tree(name, turn -> turn.variables().get(name))));
    T made = make.apply(name);
    names.remove(names.size() - 1);
    return made;
  }

  Tree of(String sort, int levels) {
    depth = levels + 1;
    return of(sort);
  }

  private Tree of(String sort) {
    depth--;
    Tree tree =
        depth <= 0 || random.nextInt(8) == 0
            ? leaf(sort)
            : random.nextInt(4) == 0 ? generic(sort) : special(sort);
    depth++;
    return tree;
  }

  private <T> T any(List<T> choices) {
    return Model.any(random, choices);
  }

  private String any(String... choices) {
    return any(List.of(choices));
  }

  @SafeVarargs
  private Tree oneOf(Supplier<Tree>... choices) {
    return choices[random.nextInt(choices.length)].get();
  }

  private Tree number() {
    return of(any("int", "float"));
  }

  private Tree small() {
    return of("int").then("($ % 6 - 1)", n -> Math.floorMod((Long) n, 6L) - 1);
  }

  private static Tree constant(String text, Object value) {
    return new Tree(text, turn -> value);
  }

  private Tree leaf(String sort) {
    List<Name> known = names.stream().filter(name -> name.sort.equals(sort)).toList();
    if (!known.isEmpty() && random.nextInt(3) > 0) {
      return any(known).tree;
    }
    return PATHS.containsValue(sort) && random.nextBoolean() ? read(SELF, sort) : literal(sort);
  }

  private Tree literal(String sort) {
    return switch (sort) {
      case "bool" -> oneOf(() -> constant("true", true), () -> constant("false", false));
      case "int" ->
          random.nextInt(4) > 0
              ? numeral(any(Model.INTS))
              : oneOf(() -> resource("n"), () -> new Tree("tick", turn -> turn.model().tick));
      case "float" ->
          random.nextInt(4) > 0
              ? numeral(any(Model.FLOATS))
              : oneOf(
                  () -> resource("f"),
                  () -> constant("dt", 0.25),
                  () -> constant("pi", Math.PI),
                  () -> new Tree("time", turn -> turn.model().tick * 0.25));
      case "string" -> quoted(any(Model.STRINGS));
      case "vec2" ->
          leaf("int").and("vec2($, $)", leaf("float"), (x, y) -> new Vec2(real(x), real(y)));
      case "vec3" -> leaf("float").then("vec3(1, 2, $)", z -> new Vec3(1, 2, real(z)));
      case "entity" ->
          oneOf(() -> SELF, () -> resource("t"), () -> byKey(quoted("k" + random.nextInt(8))));
      default ->
          sort.equals("*entity")
              ? entities()
              : list(leaf(sort.substring(1)), leaf(sort.substring(1)));
    };
  }

  private static Tree numeral(Number number) {
    String text = number.toString().replace("NaN", "0 / 0").replace("Infinity", "1 / 0");
    return constant("(" + text + ")", number);
  }

  private static Tree quoted(String text) {
    return constant("'" + text + "'", text);
  }

  private static Tree resource(String name) {
    return new Tree("res." + name, turn -> turn.model().living(turn.model().resources.get(name)));
  }

  private static Tree byKey(Tree key) {
    return strict(
        "entity($)",
        (turn, v) -> first(turn.model().where(e -> v.get(0).equals(turn.model().keys.get(e)))),
        key);
  }

  private Tree entities() {
    String name = any(Model.COMPONENTS);
    return new Tree(
        "entities(" + name + ")", turn -> turn.model().where(e -> turn.model().has(e, name)));
  }

  private static Tree list(Tree... elements) {
    return Tree.of(
        "[" + "$, ".repeat(elements.length - 1) + "$]",
        turn -> Stream.of(elements).map(tree -> tree.in(turn)).filter(Objects::nonNull).toList(),
        elements);
  }

  private Tree read(Tree owner, String sort) {
    String path = any(PATHS.keySet().stream().filter(key -> PATHS.get(key).equals(sort)).toList());
    String[] steps = path.split("\\.", -1);
    Tree component =
        strict("$." + steps[0], (turn, v) -> turn.model().read(v.get(0), steps[0]), owner);
    Tree whole =
        steps.length == 1
            ? component
            : component.then(
                "$." + steps[1],
                value ->
                    value instanceof Map<?, ?> struct
                        ? struct.get(steps[1])
                        : (Object) axis(value, 1));
    return owner.equals(SELF) && random.nextBoolean() ? new Tree(path, whole::in) : whole;
  }

  /** An operand that joins with one of this sort: the same, a narrower one, null or []. */
  private Tree joining(String sort) {
    return switch (random.nextInt(6)) {
      case 0 -> constant("null", null);
      case 1 -> sort.startsWith("*") ? constant("[]", List.of()) : of(sort);
      case 2 ->
          of(sort.replace("float", "int"))
              .then("$", v -> sort.endsWith("float") ? Meaning.widened(v) : v);
      default -> of(sort);
    };
  }

  /** What can give a value of any sort. */
  private Tree generic(String sort) {
    return oneOf(
        () -> {
          Tree test = of("bool");
          Tree yes = joining(sort);
          Tree no = of(sort);
          return Tree.of(
              "($ ? $ : $)", turn -> (test.holds(turn) ? yes : no).in(turn), test, yes, no);
        },
        () -> {
          Tree a = joining(sort);
          Tree b = of(sort);
          return Tree.of(
              "coalesce($, $)", turn -> a.in(turn) != null ? a.in(turn) : b.in(turn), a, b);
        },
        () -> PATHS.containsValue(sort) ? read(of("entity"), sort) : leaf(sort),
        () -> of("*" + sort).then("$.first()", list -> first((List<?>) list)),
        () ->
            of("*" + sort)
                .and(
                    "$[$]",
                    small(),
                    (list, i) ->
                        (Long) i < 0
                            ? null
                            : first(((List<?>) list).stream().skip((Long) i).toList())),
        () ->
            of("*" + sort)
                .then(
                    "$.last()", list -> ((List<?>) list).stream().reduce((a, b) -> b).orElse(null)),
        () -> fold(sort),
        () -> callOfFunction(sort),
        () -> best(sort, "minBy", Meaning.ASCENDING),
        () -> best(sort, "maxBy", Meaning.ASCENDING.reversed()));
  }

  private Tree fold(String sort) {
    String element = any("int", "entity", "vec2");
    Tree list = of("*" + element);
    Tree start = of(sort);
    return knowing(
        sort,
        result ->
            knowing(
                element,
                name -> {
                  Tree next = of(sort);
                  return strict(
                      "$.fold(" + result + ", $, " + name + ", " + next.text() + ")",
                      (turn, v) -> {
                        Object soFar = v.get(1);
                        for (Object each : (List<?>) v.get(0)) {
                          soFar =
                              Objects.requireNonNullElse(
                                  next.in(turn.with(result, soFar).with(name, each)), soFar);
                        }
                        return soFar;
                      },
                      list,
                      start);
                }));
  }

  /** Its body knows only its argument and self. */
  private Tree callOfFunction(String sort) {
    String parameter = any("int", "float", "entity", "vec2", "*entity", "*int");
    Tree argument = of(parameter);
    List<Name> outer = List.copyOf(names);
    names.clear();
    Tree body = knowing(parameter, name -> of(sort));
    names.addAll(outer);
    String name = "function" + functions.size();
    functions.put(
        name,
        Map.of(
            "args",
            Map.of("o0", parameter.replaceAll("\\*(.*)", "list<$1>")),
            "value",
            body.text()));
    return Tree.of(name + "($)", turn -> body.in(turn.with("o0", argument.in(turn))), argument);
  }

  private static Object first(List<?> list) {
    return list.isEmpty() ? null : list.get(0);
  }

  private Tree lambda(
      String element, String method, String body, Function<Stream<Pair>, Object> result) {
    Tree list = of("*" + element);
    return knowing(
        element,
        name -> {
          Tree value = of(body);
          return Tree.of(
              "$." + method + "(" + name + ", $)",
              turn ->
                  list.in(turn) instanceof List<?> elements
                      ? result.apply(
                          elements.stream().map(e -> new Pair(e, value.in(turn.with(name, e)))))
                      : null,
              list,
              value);
        });
  }

  private static Comparator<Pair> by(Comparator<Object> order) {
    return Comparator.comparing(Pair::value, order)
        .thenComparingLong(pair -> pair.element instanceof Entity e ? e.id() : 0);
  }

  private Tree best(String sort, String method, Comparator<Object> order) {
    return lambda(
        sort,
        method,
        any("int", "float", "string"),
        pairs ->
            first(
                pairs
                    .filter(p -> p.value != null && !Meaning.isNaN(p.value))
                    .sorted(by(order))
                    .map(Pair::element)
                    .toList()));
  }

  private Tree reduce(String method, String sort, Function<List<Object>, Object> result) {
    return lambda(
        any("entity", "entity", "int", "float", "vec2", "*entity"),
        method,
        sort,
        pairs -> result.apply(pairs.map(Pair::value).filter(Objects::nonNull).toList()));
  }

  private static Object sum(List<Object> values, String sort) {
    Object zero =
        Map.of("int", 0L, "float", 0.0, "vec2", new Vec2(0, 0), "vec3", new Vec3(0, 0, 0))
            .get(sort);
    return values.stream().reduce(zero, (a, b) -> arithmetic("+", a, b));
  }

  private Tree average(String sort) {
    return reduce(
        "avg",
        sort,
        values ->
            values.isEmpty()
                ? null
                : arithmetic(
                    "/", sum(values, sort.replace("int", "float")), (double) values.size()));
  }

  private Tree special(String sort) {
    return switch (sort) {
      case "bool" -> bool();
      case "int" -> random.nextBoolean() ? numeric(sort) : whole();
      case "float" -> random.nextBoolean() ? numeric(sort) : fraction();
      case "vec2", "vec3" -> vector(sort);
      case "string" ->
          oneOf(
              () -> of(sort).and("($ + $)", of(sort), (a, b) -> a + (String) b),
              () -> of(any("int", "float", "bool", "string")).then("string($)", Meaning::text),
              () ->
                  strict(
                      "$.key",
                      (turn, v) -> turn.model().keys.get((Entity) v.get(0)),
                      of("entity")));
      case "entity" ->
          oneOf(
              () -> generic(sort),
              () -> generic(sort),
              () -> byKey(of("string")),
              () ->
                  strict(
                      "entity($)",
                      (turn, v) -> turn.model().living(new Entity((Long) v.get(0))),
                      of("int")));
      default ->
          sort.equals("*entity") && random.nextBoolean() ? search() : listOf(sort.substring(1));
    };
  }

  private Tree comparison(String operator, String sort, BiFunction<Object, Object, Object> test) {
    return of(sort)
        .and("($ " + operator + " $)", of(any(sort, sort.replace("float", "int"))), test)
        .orFalse();
  }

  private Tree bool() {
    String ordered = any("int", "float", "string");
    String sort = any(SORTS);
    return oneOf(
        () -> comparison("<", ordered, Meaning::less),
        () -> comparison(">", ordered, (a, b) -> less(b, a)),
        () -> comparison("<=", ordered, (a, b) -> less(a, b) || equal(a, b)),
        () -> comparison(">=", ordered, (a, b) -> less(b, a) || equal(a, b)),
        () -> comparison("==", sort, Meaning::equal),
        () -> comparison("!=", sort, (a, b) -> !equal(a, b)),
        () ->
            of("bool")
                .orFalse()
                .and("($ && $)", of("bool").orFalse(), (a, b) -> isTrue(a) && isTrue(b)),
        () ->
            of("bool")
                .orFalse()
                .and("($ || $)", of("bool").orFalse(), (a, b) -> isTrue(a) || isTrue(b)),
        () -> of("bool").orFalse().then("(!$)", a -> !isTrue(a)),
        () -> of(sort).then("($ != null)", a -> true).orFalse(),
        () ->
            of(sort)
                .then("(null == $)", a -> true)
                .orFalse()
                .then("$", present -> !isTrue(present)),
        () -> {
          Tree value = of(sort);
          return value.then("has($)", a -> !value.text().endsWith("tag") || isTrue(a)).orFalse();
        },
        () ->
            of(sort)
                .and(
                    "($ in $)",
                    of("*" + sort.replace("float", any("int", "float"))),
                    (a, list) -> ((List<?>) list).stream().anyMatch(b -> equal(a, b)))
                .orFalse(),
        () ->
            of("string")
                .and("$.contains($)", of("string"), (a, b) -> ((String) a).contains((String) b)),
        () ->
            of("string")
                .and(
                    "$.startsWith($)", of("string"), (a, b) -> ((String) a).startsWith((String) b)),
        () ->
            of("string")
                .and("$.endsWith($)", of("string"), (a, b) -> ((String) a).endsWith((String) b)),
        () -> lambda(sort, "exists", "bool", pairs -> pairs.anyMatch(p -> isTrue(p.value))),
        () -> lambda(sort, "all", "bool", pairs -> pairs.allMatch(p -> isTrue(p.value))));
  }

  /** What ints and floats have alike. */
  private Tree numeric(String sort) {
    String operator = any("+", "-", "*", "%");
    String extreme = any("min", "max");
    String other = any("int", sort);
    return oneOf(
        () ->
            of(sort).and("($ " + operator + " $)", of(other), (a, b) -> arithmetic(operator, a, b)),
        () ->
            of(other).and("($ " + operator + " $)", of(sort), (a, b) -> arithmetic(operator, a, b)),
        () -> of(sort).then("(-($))", a -> arithmetic("*", a, -1L)),
        () ->
            of(sort)
                .then(
                    "sign($)",
                    a ->
                        a instanceof Long n
                            ? (Object) (long) Long.signum(n)
                            : (Object) Math.signum(real(a))),
        () ->
            of(sort)
                .then(
                    "abs($)",
                    a ->
                        a instanceof Long n
                            ? (Object) (n < 0 ? -n : n)
                            : (Object) Math.abs(real(a))),
        () ->
            strict(
                extreme + "($, $, $)",
                (turn, v) -> v.stream().reduce((a, b) -> arithmetic(extreme, a, b)).orElseThrow(),
                of(other),
                of(sort),
                of(other)),
        () ->
            strict(
                "clamp($, $, $)",
                (turn, v) -> Meaning.clamp(v.get(0), v.get(1), v.get(2)),
                of(other),
                of(other),
                of(sort)),
        () -> reduce("sum", sort, values -> sum(values, sort)),
        () ->
            reduce(
                extreme,
                sort,
                values ->
                    values.stream().reduce((a, b) -> arithmetic(extreme, a, b)).orElse(null)));
  }

  private Tree whole() {
    String rounding = any(List.copyOf(ROUNDINGS.keySet()));
    return oneOf(
        () -> number().then(rounding + "($)", a -> Meaning.whole(a, ROUNDINGS.get(rounding))),
        () -> of("float").then(rounding + "($)", a -> Meaning.whole(a, ROUNDINGS.get(rounding))),
        () -> of("*" + any(SORTS)).then("$.size()", list -> (long) ((List<?>) list).size()),
        () -> of("string").then("$.size()", text -> ((String) text).codePoints().count()),
        () -> number().and("div($, $)", number(), Meaning::quotient),
        () -> {
          String sort = any("int", "float", "entity", "string");
          return of("*" + sort).and("$.indexOf($)", of(sort), Meaning::indexOf);
        },
        () -> of("entity").then("$.id", entity -> ((Entity) entity).id()),
        () -> strict("$.depth()", (turn, v) -> turn.model().depth(v.get(0)), of("entity")));
  }

  private Tree fraction() {
    String function = any(List.copyOf(FUNCTIONS.keySet()));
    String vector = any("vec2", "vec3");
    return oneOf(
        () -> number().then(function + "($)", a -> FUNCTIONS.get(function).applyAsDouble(real(a))),
        () -> number().and("($ / $)", number(), (a, b) -> real(a) / real(b)),
        () -> number().and("pow($, $)", number(), (a, b) -> StrictMath.pow(real(a), real(b))),
        () -> number().and("atan2($, $)", number(), (a, b) -> StrictMath.atan2(real(a), real(b))),
        () -> lerp(any("int", "float")),
        () ->
            strict(
                "heat[$]",
                (turn, v) ->
                    Model.cellAt(v.get(0)) == null
                        ? null
                        : turn.model().heat[Model.cellAt(v.get(0))],
                of("vec2")),
        () -> reduce("median", any("int", "float"), values -> Meaning.quantile(values, 0.5)),
        () ->
            of("*float")
                .and(
                    "$.quantile($)",
                    number(),
                    (values, share) -> Meaning.quantile((List<?>) values, real(share))),
        () -> reduce("stddev", any("int", "float"), Meaning::deviation),
        () -> average(any("int", "float")),
        () -> of(vector).then("length($)", Meaning::length),
        () -> of(vector).then("$.x", v -> axis(v, 0)),
        () -> of("vec3").then("$.z", v -> axis(v, 2)),
        () -> of(vector).and("dot($, $)", of(vector), Meaning::dot),
        () ->
            of("vec2")
                .and(
                    "distance($, $)", of("vec2"), (a, b) -> GEOMETRY.distance((Vec2) a, (Vec2) b)));
  }

  private Tree lerp(String sort) {
    return strict(
        "lerp($, $, $)",
        (turn, v) -> Meaning.byAxis(v.get(0), v.get(1), (a, b) -> a + (b - a) * real(v.get(2))),
        of(sort),
        of(sort),
        number());
  }

  private Tree vector(String sort) {
    String sign = any("+", "-");
    String scale = any("*", "/");
    boolean flat = sort.equals("vec2");
    return oneOf(
        () -> of(sort).and("($ " + sign + " $)", of(sort), (a, b) -> arithmetic(sign, a, b)),
        () -> of(sort).and("($ " + scale + " $)", number(), (a, b) -> arithmetic(scale, a, b)),
        () -> number().and("($ * $)", of(sort), (a, b) -> arithmetic("*", a, b)),
        () -> of(sort).then("(-$)", a -> arithmetic("*", a, -1L)),
        () ->
            of(sort)
                .then(
                    "normalize($)",
                    v ->
                        Meaning.byAxis(
                            v, Meaning.length(v), (a, length) -> length == 0 ? 0 : a / length)),
        () ->
            strict(
                "clamp($, $, $)",
                (turn, v) -> Meaning.clamp(v.get(0), v.get(1), v.get(2)),
                of(sort),
                of(sort),
                of(any(sort, "float"))),
        () -> lerp(sort),
        () ->
            flat
                ? of(sort)
                    .and(
                        "rotate($, $)",
                        number(),
                        (v, angle) -> Meaning.rotated((Vec2) v, real(angle)))
                : lerp(sort),
        () -> average(sort),
        () -> reduce("sum", sort, values -> sum(values, sort)),
        () ->
            of(sort)
                .then(
                    "confine($)",
                    v -> flat ? GEOMETRY.confine((Vec2) v) : GEOMETRY.confine((Vec3) v)),
        () ->
            of(sort)
                .and(
                    "offset($, $)",
                    of(sort),
                    (a, b) ->
                        flat
                            ? GEOMETRY.offset((Vec2) a, (Vec2) b)
                            : GEOMETRY.offset((Vec3) a, (Vec3) b)),
        () ->
            strict(
                "toward($, $, $)",
                (turn, v) ->
                    flat
                        ? GEOMETRY.toward((Vec2) v.get(0), (Vec2) v.get(1), real(v.get(2)))
                        : GEOMETRY.toward((Vec3) v.get(0), (Vec3) v.get(1), real(v.get(2))),
                of(sort),
                of(sort),
                number()));
  }

  private Tree search() {
    String name = any(Model.COMPONENTS);
    boolean with = random.nextBoolean();
    return oneOf(
        () ->
            strict(
                "near($)",
                (turn, v) ->
                    turn.model().read(turn.self(), "position") instanceof Vec2 at
                        ? turn.model().near(turn.self(), at, real(v.get(0)))
                        : null,
                number()),
        () ->
            strict(
                "near($, $)",
                (turn, v) -> turn.model().near(turn.self(), v.get(0), real(v.get(1))),
                of("vec2"),
                number()),
        () ->
            strict(
                "$." + (with ? "with(" : "without(") + name + ")",
                (turn, v) ->
                    ((List<?>) v.get(0))
                        .stream().filter(e -> turn.model().has(e, name) == with).toList(),
                of("*entity")),
        () ->
            oneOf(
                () ->
                    strict(
                        "$.neighbours('g')",
                        (turn, v) -> turn.model().neighbours(v.get(0)),
                        of("entity")),
                () -> new Tree("children()", turn -> turn.model().children(turn.self())),
                () ->
                    strict(
                        "$.descendants()",
                        (turn, v) -> turn.model().descendants(v.get(0)),
                        of("entity")),
                () ->
                    strict(
                        "$.outgoing('g')",
                        (turn, v) -> turn.model().relationsAt(0, v.get(0)),
                        of("entity")),
                () -> new Tree("incoming('g')", turn -> turn.model().relationsAt(1, turn.self()))));
  }

  private Tree listOf(String element) {
    String sort = "*" + element;
    return oneOf(
        () -> list(joining(element), of(element), joining(element)),
        () ->
            element.equals("int")
                ? small().then("range($)", n -> LongStream.range(0, (Long) n).boxed().toList())
                : list(of(element)),
        () ->
            of(sort)
                .and(
                    "($ + $)",
                    of(sort),
                    (a, b) -> Stream.of(a, b).flatMap(list -> ((List<?>) list).stream()).toList()),
        () ->
            of(sort)
                .and(
                    "$.take($)",
                    small(),
                    (list, n) -> ((List<?>) list).stream().limit(Math.max(0, (Long) n)).toList()),
        () ->
            of(sort)
                .and(
                    "$.drop($)",
                    small(),
                    (list, n) -> ((List<?>) list).stream().skip(Math.max(0, (Long) n)).toList()),
        () ->
            lambda(
                element,
                "filter",
                "bool",
                pairs -> pairs.filter(p -> isTrue(p.value)).map(Pair::element).toList()),
        () -> reduce("map", element, values -> values),
        () ->
            reduce(
                "flatMap",
                sort,
                lists -> lists.stream().flatMap(list -> ((List<?>) list).stream()).toList()),
        () -> of(sort).then("$.distinct()", list -> Meaning.distinct((List<?>) list)),
        () ->
            element.equals("vec2")
                ? of(element)
                    .and(
                        "cells($, $)",
                        random.nextBoolean() ? constant("1", 1L) : number(),
                        (at, radius) -> Model.cellsAround(at, real(radius)))
                : of(sort),
        () ->
            lambda(
                element,
                "sortBy",
                any("int", "float", "string", "bool", "entity"),
                pairs -> pairs.sorted(by(Meaning.ASCENDING)).map(Pair::element).toList()));
  }
}
