package dev.orrery.spec.internal.expression;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Group;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.access.FieldReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;

/**
 * Expressions that share a self, lets and variables, such as those of one rule. They are typed one
 * by one through a {@link Scope}, and then linked into one {@link Program}.
 */
public final class Unit {

  final Context context;
  final Conversions conversions;
  final Uses uses = new Uses();
  final Reads reads;

  /** Null if there is none. */
  final @Nullable Expr self;

  /** The components that {@code old} can read; null outside of a rule that observes. */
  @Nullable List<String> observed;

  /** The fields of {@code args}; null outside of a rule that has any. */
  @Nullable Map<String, Expr> arguments;

  final Map<String, ResourceCell> resources = new LinkedHashMap<>();
  final Lets lets = new Lets();

  /** What is read from self and could come straight from a chunk. */
  final List<Located> ownArrays = new ArrayList<>();

  /** Whether any expression deals in strings or lists, whose size is counted by the turn. */
  boolean buildsValues;

  private final List<Term> terms = new ArrayList<>();
  private int variableCount;
  private @Nullable Sweep sweep;
  private @Nullable Program program;

  /** A unit whose expressions run for an entity, or for none. */
  public Unit(Context context, boolean hasSelf) {
    this.context = context;
    this.conversions = new Conversions(context);
    this.reads = new Reads(this);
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
   * Gives {@code args} these fields, and returns the slot of each for {@link Program#setVariable}.
   */
  public Map<String, Integer> takeArguments(SortedMap<String, Type> types) {
    Map<String, Expr> fields = new TreeMap<>();
    Map<String, Integer> slots = new HashMap<>();
    types.forEach(
        (name, type) -> {
          fields.put(name, whileAlive(newVariable(Sort.of(type))));
          slots.put(name, lastSlot());
        });
    arguments = fields;
    return slots;
  }

  /** An entity that came as an argument may have died in an earlier turn. */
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

  /** Gives, once linked, a new random stream for each call: the next draw of the current turn. */
  public LongSupplier streams() {
    uses.random = true;
    return () -> program().draws.next();
  }

  Expr newVariable(Sort sort) {
    int slot = variableCount++;
    return conversions.unboxing(
        sort, (code, ifNull) -> code.call(Code.THIS, "variable", code.number(slot)));
  }

  int lastSlot() {
    return variableCount - 1;
  }

  /** Names expressions, which may use each other, and types them all. */
  public void let(Map<String, Expression> named) {
    lets.define(named, scope());
  }

  /** An expression that is the same in all turns, worked out once until the world changes. */
  Expr common(Expr value) {
    // Each thread would work it out, and so what is spent would depend on their number.
    uses.bindToThread();
    return lets.common(value);
  }

  /** A new search among a group. */
  Near near(Group group, boolean inOrder) {
    return new Near(context.world(), context.space.among(group), work(), inOrder);
  }

  /** The scope that has no variables yet. */
  public Scope scope() {
    return new Scope(this, Map.of(), -1);
  }

  /** The budget that its expressions spend. */
  public Work work() {
    return context.work();
  }

  /** What its expressions read so far. */
  public Uses uses() {
    return uses;
  }

  /** The numbers of self that its expressions name. */
  public List<FieldReader> ownReaders() {
    return ownArrays.stream().flatMap(place -> place.readers().stream()).distinct().toList();
  }

  Term term(Expr expr) {
    terms.add(new Term(this, expr, terms.size()));
    return terms.get(terms.size() - 1);
  }

  /** Begins the loop that runs a rule in place, over entities that have these components. */
  public Sweep sweep(List<String> required) {
    sweep = new Sweep(this, required);
    return sweep;
  }

  /** Whether anything in it depends on {@link Program#turn} being called for each entity. */
  boolean needsTurns() {
    return !lets.names().isEmpty() || uses.random || buildsValues;
  }

  /** Compiles all that has been typed. */
  public Program link() {
    try {
      Assembly assembly = new Assembly();
      lets.write(assembly);
      writeEntries(assembly);
      if (sweep != null && sweep.isPossible()) {
        sweep.write(assembly);
      }
      program = assembly.instantiate();
    } catch (MethodTooLargeException | ClassTooLargeException e) {
      throw new WorldException(
          WorldException.Kind.LIMIT,
          "This is too long to compile. Split it with let, or into several rules.");
    }
    program.wire(context.work(), List.copyOf(resources.values()), variableCount, uses.random);
    return program;
  }

  /** The program, once it is linked. */
  public Program program() {
    return requireNonNull(program);
  }

  /** Each expression is a method of its own, since the JIT compiler passes over huge methods. */
  private void writeEntries(Assembly assembly) {
    Code dispatch = new Code(assembly, "evaluate", "(I)Z", 2);
    Label[] cases = Stream.generate(Label::new).limit(terms.size()).toArray(Label[]::new);
    Label none = new Label();
    if (cases.length > 0) {
      dispatch.load(new Slot(1, int.class));
      dispatch.out.visitTableSwitchInsn(0, cases.length - 1, none, cases);
    }
    for (int i = 0; i < cases.length; i++) {
      Term term = terms.get(i);
      Code entry = new Code(assembly, "entry" + i, "()Z", 1);
      entry.returnFlag(entry.succeeds(ifNull -> term.emitEntry(entry, conversions, ifNull)));
      entry.end();
      dispatch.place(cases[i]);
      dispatch.load(Code.THIS);
      dispatch.out.visitMethodInsn(Opcodes.INVOKEVIRTUAL, Assembly.NAME, "entry" + i, "()Z", false);
      dispatch.out.visitInsn(Opcodes.IRETURN);
    }
    dispatch.place(none);
    dispatch.returnFlag(dispatch.number(false));
    dispatch.end();
  }
}
