package dev.orrery.spec.internal.expression.typing;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.access.FieldReader;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.codegen.Code;
import dev.orrery.spec.internal.expression.codegen.Conversions;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.codegen.Local;
import dev.orrery.spec.internal.expression.codegen.LocatedExpr;
import dev.orrery.spec.internal.expression.codegen.MethodSplitter;
import dev.orrery.spec.internal.expression.codegen.ProgramClass;
import dev.orrery.spec.internal.expression.codegen.Val;
import dev.orrery.spec.internal.expression.runtime.Program;
import dev.orrery.spec.internal.expression.runtime.ResourceCell;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.runtime.WorkBudget;
import dev.orrery.spec.internal.expression.syntax.Expression;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.LimitExceededException;
import org.objectweb.asm.MethodTooLargeException;

/**
 * A compilation unit: expressions that share a self, lets and variables, such as those of one rule,
 * and that are compiled into one class.
 *
 * <p>The expressions are type-checked one by one through a {@link Scope}. Then {@link #link}
 * generates the class and returns its instance, a {@link Program}. The program is evaluated in
 * <i>turns</i>, one for each entity or cell.
 */
public final class Unit {
  private static final int CHARACTERS_PER_VISIT = 64;

  /**
   * The most times that the class is generated. Each pass may split off more methods, and the last
   * pass is used as it is.
   */
  private static final int MOST_WRITINGS = 4;

  public final Context context;
  public final Conversions conversions;
  public final Uses uses = new Uses();
  public final ReadTyping reads;

  /** The expression {@code self}; null if the unit does not run for an entity. */
  public final @Nullable Expr self;

  /** The components that {@code old} can read; null outside of a rule that observes. */
  @Nullable List<String> observed;

  /** The fields of {@code args}; null outside of a rule that has any. */
  public @Nullable Map<String, Expr> arguments;

  public final Map<String, ResourceCell> resources = new LinkedHashMap<>();

  /** The cell whose turn it is; null unless the unit runs for cells. */
  @Nullable Expr here;

  /** Whether a loop is being unrolled, in which case loops nested in it are not. */
  public boolean unrolling;

  /**
   * Whether the expression being checked is evaluated for several entities or elements before any
   * of their effects is applied.
   */
  public boolean together;

  /** The expression that is being type-checked, and the current recursion depth within it. */
  public @Nullable Expression typing;

  int depth;

  /**
   * The user functions that are being inlined, and the total length in characters of all bodies
   * inlined so far.
   */
  final List<String> inlining = new ArrayList<>();

  long inlined;

  /** The total length in characters of all expressions checked so far. */
  long typed;

  /** How many shuffled lists have been typed. */
  int shuffles;

  /** How many folds have been typed a second time. */
  public int retyped;

  /** The name of the user function whose definition this unit checks, or null. */
  @Nullable String defining;

  private final List<Let> lets = new ArrayList<>();
  private Scope scope = new Scope(this, Map.of());
  private int names;

  /**
   * The fields of self that expressions name and that can be accessed directly in a chunk's arrays.
   */
  final List<LocatedExpr> ownArrays = new ArrayList<>();

  /**
   * Whether any expression handles strings, lists or other objects, whose size is charged to the
   * budget per turn.
   */
  boolean buildsValues;

  private final MethodSplitter splits;
  private final Map<String, Consumer<Code>> methods = new LinkedHashMap<>();
  private final List<Term> terms = new ArrayList<>();
  private int variableCount;
  private @Nullable InPlaceLoop inPlaceLoop;
  private @Nullable Program program;

  /**
   * Creates a unit whose expressions run for an entity if {@code hasSelf} is set, and otherwise for
   * none.
   */
  public Unit(Context context, boolean hasSelf) {
    this.context = context;
    this.conversions = new Conversions(context.world(), context.work());
    this.reads = new ReadTyping(this);
    this.splits = new MethodSplitter(context.bounds().methodBytes());
    this.self = hasSelf ? new Expr(Sort.ENTITY, (code, ifNull) -> self(code)) : null;
  }

  private static Val self(Code code) {
    return code.row != null
        ? code.row.self(code)
        : Val.of(Sort.ENTITY, code.get("self", long.class), code.get("location", long.class));
  }

  boolean isSelf(Expr expr) {
    return expr == self;
  }

  /** Lets {@code old} read these components. */
  public void observe(List<String> components) {
    observed = components;
  }

  /**
   * Declares the fields of {@code args}, and returns the index of each for {@link
   * Program#setVariable}.
   */
  public Map<String, Integer> takeArguments(SortedMap<String, Type> types) {
    Map<String, Expr> fields = new TreeMap<>();
    Map<String, Integer> slots = new HashMap<>();
    types.forEach(
        (name, type) -> {
          fields.put(name, whileAlive(newVariable(Sort.of(type))));
          slots.put(name, variableCount - 1);
        });
    arguments = fields;
    return slots;
  }

  /** Declares an entity variable, and returns its index for {@link Program#setVariable}. */
  public int takeEntity(String name, Runnable onUse) {
    Expr entity = whileAlive(newVariable(Sort.ENTITY));
    scope =
        scope.with(
            name,
            new Expr(
                Sort.ENTITY,
                (code, ifNull) -> {
                  onUse.run();
                  return entity.emit(code, ifNull);
                }));
    return variableCount - 1;
  }

  /**
   * Makes an entity argument read as null once it is dead, since an earlier turn may have despawned
   * it.
   */
  private static Expr whileAlive(Expr argument) {
    if (!argument.sort.is(Sort.Kind.ENTITY)) {
      return argument;
    }
    return new Expr(
        Sort.ENTITY,
        (code, ifNull) -> {
          Val entity = argument.emit(code, ifNull);
          Conversions.requireAlive(code, entity, ifNull);
          return entity;
        });
  }

  /**
   * Returns a supplier of new random streams, each of which is the next draw of the current turn.
   * It works only after linking.
   */
  public LongSupplier streams() {
    uses.random = true;
    return () -> program().draws.next();
  }

  private Expr newVariable(Sort sort) {
    int slot = variableCount++;
    return conversions.unboxing(
        sort, (code, ifNull) -> code.call(Code.THIS, "variable", code.number(slot)));
  }

  /**
   * Declares and type-checks the lets in the mapping at this node, which may refer to each other.
   */
  public void let(Node named) {
    scope = new Lets(this, "turn").define(named, scope);
  }

  /** Makes the unit run for cells, and declares {@code here} as the cell of the current turn. */
  public void runForCells() {
    here =
        new Expr(
            Sort.VEC2,
            (code, ifNull) -> LayerCell.point(code, context.lattice, code.get("cell", int.class)));
    scope = scope.with("here", here);
  }

  public Let add(Let let) {
    lets.add(let);
    return let;
  }

  /** A name for fields and methods that no other has. */
  public String newName(String prefix) {
    return prefix + names++;
  }

  /**
   * Reports a warning about the expression that is being checked, unless that is an inlined
   * function body.
   */
  void warn(String message) {
    if (typing != null && inlining.isEmpty()) {
      context.warnings().add(typing.node(), message);
    }
  }

  /**
   * Returns a cached form of an expression that is the same in all turns. It is recomputed only
   * after the world changes.
   */
  public Expr common(Expr value) {
    // Each thread would compute it separately, so the budget spent would depend on the number of
    // threads.
    uses.bindToThread();
    return add(new Let(newName("common"), "era", value, true, false)).use();
  }

  /** The scope that has its lets, and no other variables yet. */
  public Scope scope() {
    return scope;
  }

  /** Returns the work budget, in list elements, to charge for evaluating the whole unit once. */
  public long weight() {
    return 1 + typed / CHARACTERS_PER_VISIT;
  }

  /** Returns the context that the unit is compiled against. */
  public Context context() {
    return context;
  }

  /** The budget that its expressions spend. */
  public WorkBudget work() {
    return context.work();
  }

  /** What its expressions read so far. */
  public Uses uses() {
    return uses;
  }

  /** Returns readers for the primitive fields of self that the expressions name. */
  public List<FieldReader> ownReaders() {
    return ownArrays.stream().flatMap(place -> place.readers().stream()).distinct().toList();
  }

  public Term term(Expr expr) {
    terms.add(new Term(this, expr, terms.size()));
    return terms.get(terms.size() - 1);
  }

  /** Makes a step a method of its own, and returns the step that calls it. */
  public Step routine(Step body) {
    String name = newName("routine");
    methods.put(
        name,
        code -> {
          body.emit(code);
          code.returnFlag(code.number(true));
        });
    return Step.of(code -> code.callOwn(name));
  }

  /** Makes a step the body of {@link Program#act}, guarded by the condition if there is one. */
  public void actWith(@Nullable Term condition, Step body) {
    Expr test = condition == null ? null : condition.inline().expr;
    methods.put(
        "act",
        code ->
            code.returnFlag(
                code.succeeds(
                    no -> {
                      if (test != null) {
                        test.require(code, no);
                      }
                      body.emit(code);
                    })));
  }

  /** Emits code that boxes a value. */
  public Local box(Code code, Val value) {
    return conversions.box(code, value);
  }

  /** Creates the unit's in-place loop, over entities that have these components. */
  public InPlaceLoop inPlaceLoop(List<String> required) {
    inPlaceLoop = new InPlaceLoop(this, required);
    return inPlaceLoop;
  }

  /** Whether anything in it depends on {@link Program#turn} being called for each entity. */
  boolean needsTurns() {
    return !lets.isEmpty() || uses.random || buildsValues || splits.count() > 0;
  }

  /** Generates and instantiates the class for everything that has been type-checked. */
  public Program link() {
    try {
      program = assemble().instantiate();
    } catch (MethodTooLargeException | ClassTooLargeException | LimitExceededException e) {
      throw new WorldException(
          WorldException.Kind.LIMIT,
          "This is too long to compile. Split it with let, or into several rules.");
    }
    program.wire(context.work(), List.copyOf(resources.values()), variableCount, uses.random);
    return program;
  }

  private ProgramClass assemble() {
    for (int writing = 1; ; writing++) {
      int apart = splits.count();
      ProgramClass assembly = new ProgramClass(splits);
      lets.forEach(let -> let.write(assembly));
      methods.forEach(assembly::method);
      writeEntries(assembly);
      if (inPlaceLoop != null && inPlaceLoop.isPossible()) {
        inPlaceLoop.write(assembly);
      }
      if (splits.count() == apart || writing == MOST_WRITINGS) {
        return assembly;
      }
    }
  }

  /** The program, once it is linked. */
  public Program program() {
    return requireNonNull(program);
  }

  private void writeEntries(ProgramClass assembly) {
    Code dispatch = new Code(assembly, "evaluate", "(I)Z", 2);
    Local present = dispatch.variable(boolean.class);
    List<Runnable> cases = new ArrayList<>();
    for (Term term : terms) {
      String name = "entry" + cases.size();
      cases.add(
          term.isInline() ? () -> {} : () -> dispatch.assign(present, dispatch.callOwn(name)));
      if (!term.isInline()) {
        assembly.method(
            name, code -> code.returnFlag(code.succeeds(ifNull -> term.emitEntry(code, ifNull))));
      }
    }
    dispatch.choose(new Local(1, int.class), cases);
    dispatch.returnFlag(present);
    dispatch.end();
  }
}
