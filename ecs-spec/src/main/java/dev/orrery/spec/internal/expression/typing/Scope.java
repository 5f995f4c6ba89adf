package dev.orrery.spec.internal.expression.typing;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.codegen.LocatedExpr;
import dev.orrery.spec.internal.expression.codegen.Pipeline;
import dev.orrery.spec.internal.expression.codegen.Val;
import dev.orrery.spec.internal.expression.runtime.Ordering;
import dev.orrery.spec.internal.expression.runtime.Program;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.expression.syntax.ExpressionException;
import dev.orrery.spec.internal.expression.syntax.Syntax;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A lexical scope, which maps names to variables and lets, and the entry point of the type checker.
 * A scope is immutable: adding a variable returns a new one.
 *
 * <p>Methods that take an {@link Expression} check a whole expression, and report errors with its
 * position in the document. Those that take a {@link Syntax} check a subexpression.
 */
public final class Scope {
  private static final int MAX_NESTING = 32;

  /**
   * Limits the type checker's recursion. The parser keeps any single expression below this, so only
   * inlined functions can reach it.
   */
  private static final int MAX_DEPTH = 400;

  private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]{0,63}");

  public final Unit unit;
  private final Map<String, Expr> variables;

  Scope(Unit unit, Map<String, Expr> variables) {
    this.unit = unit;
    this.variables = variables;
  }

  /**
   * Returns the name, or throws if it is not valid for a variable, a let, an argument or a probe.
   */
  public static String checkName(String name) {
    if (!NAME.matcher(name).matches()
        || Set.of("self", "true", "false", "null", "in").contains(name)) {
      throw WorldException.invalid(
          "Cannot use that name: use up to 64 ASCII letters, digits and _, no digit first, and no keyword.");
    }
    return name;
  }

  /** Returns the unit that this scope belongs to. */
  public Unit unit() {
    return unit;
  }

  /** This scope with {@code index}, which {@link Program#setIndex} sets. */
  public Scope indexed() {
    return with(
        "index",
        new Expr(Sort.INT, (code, ifNull) -> Val.of(Sort.INT, code.get("index", long.class))));
  }

  /** This scope with one more variable. */
  public Scope with(String name, FieldVariable variable) {
    return with(name, variable.expr);
  }

  public Scope with(String name, Expr variable) {
    Map<String, Expr> more = new TreeMap<>(variables);
    more.put(name, variable);
    return new Scope(unit, more);
  }

  /** Type-checks an expression of any sort. */
  public Term any(Expression expression) {
    return admitting(expression, () -> unit.term(type(expression.syntax)));
  }

  /**
   * Type-checks an expression that must fit this sort. An int is widened where a float is wanted.
   */
  public Term of(Sort wanted, Expression expression) {
    return admitting(expression, () -> unit.term(fit(expression.syntax, wanted)));
  }

  /** Type-checks an expression whose sort must pass a test. */
  public Term matching(String what, Predicate<Sort> test, Expression expression) {
    return admitting(expression, () -> unit.term(expect(expression.syntax, what, test)));
  }

  /** Type-checks an expression that is used as an ordering key. */
  public Term ordered(Expression expression) {
    return matching(Ordering.ORDERED, Ordering::orders, expression);
  }

  /** Type-checks an expression whose value is assigned to something of this type. */
  public Term valueFor(Type type, Expression expression) {
    return type.getKind() == Type.Kind.JSON
        ? matching("a value without vectors or entities", Sort::isJson, expression)
        : of(Sort.of(type), expression);
  }

  /** Resolves a path as the target of an assignment, or throws if it is not writable. */
  public Target target(Expression path) {
    return admitting(
        path,
        () ->
            new Target(
                unit,
                writable(
                    path.syntax,
                    path.syntax instanceof Syntax.Name name
                        ? name(name, false)
                        : type(path.syntax))));
  }

  /** Resolves a path as a cell of a layer, or returns null if it is not one. */
  public @Nullable LayerCell layerCell(Expression path) {
    return this.<@Nullable LayerCell>admitting(path, () -> LayerCell.of(this, path.syntax));
  }

  /**
   * Resolves a path as a component, or a field of one, of an entity that has not been spawned yet.
   */
  public Target targetInNew(Expression path) {
    return admitting(
        path,
        () ->
            new Target(
                unit,
                writable(
                    path.syntax, unit.reads.selectPath(Expr.nullOf(Sort.ENTITY), path.syntax))));
  }

  private static LocatedExpr writable(Syntax at, Expr expr) {
    if (!(expr instanceof LocatedExpr located)) {
      String hint =
          at instanceof Syntax.Name name
              ? " For the component, write self." + name.name() + "."
              : "";
      throw new ExpressionException(
          at, "Expected a component, a field of one, or res.name: this cannot be written." + hint);
    }
    if (located.accessor != null && located.accessor.isReadOnly()) {
      throw new ExpressionException(
          at, located.path.get(0) + " is read-only, as the world keeps it up to date.");
    }
    return located;
  }

  public Expr fit(Syntax syntax, Sort wanted) {
    Expr expr =
        wanted.equals(Sort.FLOAT) ? unit.conversions.jsonAsNumber(type(syntax)) : type(syntax);
    if (!wanted.equals(wanted.join(expr.sort))) {
      String hint =
          wanted.is(Sort.Kind.STRING) && syntax instanceof Syntax.Name name
              ? ExpressionException.quoteAdvice(name.name())
              : Advice.instead(wanted, expr.sort);
      throw new ExpressionException(
          syntax,
          "Expected %s, but this is %s.%s"
              .formatted(wanted.describe(), expr.sort.describe(), hint));
    }
    return unit.conversions.widen(expr, wanted);
  }

  public Expr expect(Syntax syntax, String what, Predicate<Sort> test) {
    Expr expr = type(syntax);
    boolean wantsNumber = !test.test(expr.sort) && test.test(Sort.FLOAT);
    return check(syntax, wantsNumber ? unit.conversions.jsonAsNumber(expr) : expr, what, test);
  }

  public static Expr check(Syntax syntax, Expr expr, String what, Predicate<Sort> test) {
    if (!test.test(expr.sort)) {
      throw new ExpressionException(
          syntax,
          "Expected "
              + what
              + ", but this is "
              + expr.sort.describe()
              + "."
              + Advice.notA(what, expr.sort));
    }
    return expr;
  }

  /**
   * Type-checks a subexpression that must be a bool. The error for any other sort suggests the most
   * common fixes.
   */
  public Expr condition(Syntax syntax) {
    Expr expr = type(syntax);
    if (!expr.sort.is(Sort.Kind.BOOL) && !expr.sort.is(Sort.Kind.NULL)) {
      throw new ExpressionException(
          syntax,
          "Expected a bool, but this is "
              + expr.sort.describe()
              + ". Compare it, or use has(...).");
    }
    return unit.conversions.widen(expr, Sort.BOOL);
  }

  /** Type-checks the condition of a rule or a filter. */
  public Term condition(Expression expression) {
    return admitting(expression, () -> unit.term(condition(expression.syntax)));
  }

  <T extends @Nullable Object> T admitting(Expression expression, Supplier<T> typing) {
    unit.context.bounds().admit(expression);
    unit.typed += expression.toString().length();
    Expression outer = unit.typing;
    unit.typing = expression;
    try {
      Traps.comment(unit, expression.toString());
      return expression.explaining(typing);
    } finally {
      unit.typing = outer;
    }
  }

  public Expr type(Syntax syntax) {
    if (unit.depth >= MAX_DEPTH) {
      throw new ExpressionException(
          syntax, "With its functions, the expression nests too deep. Split it with let.");
    }
    unit.depth++;
    try {
      return typeByKind(syntax);
    } finally {
      unit.depth--;
    }
  }

  private Expr typeByKind(Syntax syntax) {
    Expr expr;
    int shuffles = unit.shuffles;
    if (syntax instanceof Syntax.Literal literal) {
      expr = literal(literal.value());
    } else if (syntax instanceof Syntax.Name name) {
      expr = name(name, true);
    } else if (syntax instanceof Syntax.Select select) {
      expr = select(select);
    } else if (syntax instanceof Syntax.ListOf list) {
      expr = unit.context.builtIns.typeList(this, list);
    } else {
      expr = call((Syntax.Call) syntax);
    }
    // A list that is made from a shuffled one is in random order too.
    expr.shuffled |= unit.shuffles != shuffles && expr.sort.is(Sort.Kind.LIST);
    unit.shuffles += expr.shuffled ? 1 : 0;
    if (expr.sort.nesting() > MAX_NESTING) {
      throw new ExpressionException(
          syntax, "Lists may nest " + MAX_NESTING + " levels deep. Flatten them.");
    }
    if (expr.sort.kind().parts.contains(Object.class)) {
      unit.buildsValues = true;
      unit.uses.orderly++;
    }
    return expr;
  }

  /**
   * Type-checks a call. One that scans all entities, and depends neither on the turn nor on an
   * enclosing lambda's variable, is computed once and cached for all turns.
   */
  private Expr call(Syntax.Call syntax) {
    Uses uses = unit.uses;
    int outer = uses.outermost;
    int lambdas = uses.lambdas;
    int scans = uses.scans;
    uses.outermost = Integer.MAX_VALUE;
    LayerCell cell = LayerCell.of(this, syntax);
    Expr expr = cell != null ? cell.read() : unit.context.builtIns.type(new Call(this, syntax));
    boolean common =
        uses.outermost >= lambdas
            && uses.scans != scans
            && (unit.self != null || unit.here != null);
    uses.dependOn(outer);
    if (common && expr instanceof Pipeline list) {
      list.common = true;
    }
    // A list is not cached. It stays a pipeline, so that later stages can stop early.
    boolean kept = common && syntax.target() != null && !expr.sort.is(Sort.Kind.LIST);
    return kept ? unit.common(expr) : expr;
  }

  public static Expr literal(@Nullable Object value) {
    if (value == null) {
      return Expr.NULL;
    }
    Sort sort =
        value instanceof Boolean
            ? Sort.BOOL
            : value instanceof Long ? Sort.INT : value instanceof Double ? Sort.FLOAT : Sort.STRING;
    return new Expr(
        sort, (code, ifNull) -> Val.of(sort, code.constant(value, sort.kind().parts.get(0))));
  }

  /** Whether a variable or a let has this name. */
  public boolean isBound(String name) {
    return variables.containsKey(name);
  }

  private Expr name(Syntax.Name syntax, boolean mayBeText) {
    String name = syntax.name();
    Expr variable = variables.get(name);
    if (variable == null) {
      return unit.reads.name(syntax, List.copyOf(variables.keySet()), mayBeText);
    } else if (variable instanceof Lets.Reference let) {
      return let.use(syntax);
    } else if (variable instanceof FieldVariable.Use kept) {
      kept.mention();
    } else if (name.equals("index") && !(variable instanceof Lambda.Variable)) {
      Traps.hiddenComponent(unit, name);
    }
    unit.uses.dependOn(variable instanceof Lambda.Variable own ? own.mention() : Uses.TURN);
    return variable;
  }

  private Expr select(Syntax.Select syntax) {
    if (syntax.operand() instanceof Syntax.Name root && !isBound(root.name())) {
      Expr member = unit.reads.memberOfBuiltIn(root.name(), syntax);
      return member != null ? member : unit.reads.select(name(root, false), syntax.field(), syntax);
    }
    return unit.reads.select(type(syntax.operand()), syntax.field(), syntax);
  }
}
