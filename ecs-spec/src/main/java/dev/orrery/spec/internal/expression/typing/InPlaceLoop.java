package dev.orrery.spec.internal.expression.typing;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Chunk;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Group;
import dev.orrery.ecs.internal.access.Accessor;
import dev.orrery.spec.internal.expression.codegen.ArrayRow;
import dev.orrery.spec.internal.expression.codegen.Code;
import dev.orrery.spec.internal.expression.codegen.Local;
import dev.orrery.spec.internal.expression.codegen.LocatedExpr;
import dev.orrery.spec.internal.expression.codegen.ProgramClass;
import dev.orrery.spec.internal.expression.codegen.Val;
import dev.orrery.spec.internal.expression.runtime.Program;
import dev.orrery.spec.internal.expression.runtime.Sort;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;

/**
 * Compiles a sync rule into a single loop that updates component arrays directly, without queuing
 * effects. For example, {@code set: {hp: hp - 1}} becomes roughly {@code hp[i] = hp[i] - 1}.
 *
 * <p>In a sync rule, every entity must see the state from before the rule ran. Writing in place
 * preserves that only if the rule writes nothing but numbers, vectors and bools that self already
 * has, and reads none of those components from another entity. All values of a row are computed
 * before any of them is stored.
 */
public final class InPlaceLoop {
  /**
   * Limits the size of the loop. Its stores use the loop's locals, so they cannot be split into
   * other methods.
   */
  private static final int MAX_EFFECTS = 16;

  /**
   * The counts from one run.
   *
   * @param skipped how many effects were skipped because their value was null
   * @param lastSkipped the path of the last skipped effect; null if there was none
   */
  public record Tally(long matched, long skipped, @Nullable String lastSkipped) {}

  private record Effect(List<Term> conditions, LocatedExpr place, Term value, boolean increase) {}

  /**
   * The local that holds the result of each action's condition. A condition is evaluated once per
   * row, however many effects depend on it.
   */
  private final IdentityHashMap<Term, Local> tested = new IdentityHashMap<>();

  private final Unit unit;
  private final List<String> required;
  private final List<Effect> effects = new ArrayList<>();
  private final List<Leaf> lent = new ArrayList<>();
  private @Nullable Term where;
  private boolean possible = true;
  private boolean listing;

  InPlaceLoop(Unit unit, List<String> required) {
    this.unit = unit;
    this.required = required;
  }

  /** Restricts the loop to rows that pass this condition. */
  public void where(@Nullable Term condition) {
    where = condition;
  }

  /** Makes the loop collect the ids of passing rows, as {@link #matches} requires. */
  public void listMatches() {
    listing = true;
  }

  /** Returns the sorted ids of the group's members that pass the condition. */
  public long[] matches(Group group) {
    Program program = unit.program();
    try {
      group.longChunks(this::run);
      return program.matches.build().sorted().toArray();
    } finally {
      program.matches = LongStream.builder();
    }
  }

  /** Adds a set or an increase that happens if all the conditions hold. */
  public void add(List<Term> conditions, Target target, Term value, boolean increase) {
    LocatedExpr place = target.located;
    possible &= target.isOwn() && isHoistable(place) && !requireNonNull(place.accessor).isChecked();
    effects.add(new Effect(conditions, place, value, increase));
  }

  /** Records that the rule does something that an in-place loop cannot do. */
  public void ruleOut() {
    possible = false;
  }

  private boolean isHoistable(LocatedExpr place) {
    return place.isInArrays() && required.contains(place.path.get(0));
  }

  /**
   * Whether the rule can run in place. The answer is final only after the whole unit has been
   * type-checked.
   */
  public boolean isPossible() {
    return possible
        && effects.size() <= MAX_EFFECTS
        && effects.stream()
            .noneMatch(effect -> unit.uses.foreign.contains(effect.place.path.get(0)));
  }

  /** Whether the loop spends work budget, and so may exceed a limit and stop halfway. */
  public boolean spends() {
    return unit.buildsValues;
  }

  /** The components that it writes. */
  public String[] writtenComponents() {
    return effects.stream()
        .map(effect -> effect.place.path.get(0))
        .distinct()
        .toArray(String[]::new);
  }

  /**
   * Runs the loop over a group, with one copy of the same rule for each thread that the group may
   * use.
   */
  public static Tally run(Group group, List<InPlaceLoop> byThread) {
    for (InPlaceLoop inPlaceLoop : byThread) {
      Program program = inPlaceLoop.unit.program();
      program.matched = 0;
      program.skipped = 0;
      program.lastSkipper = 0;
    }
    group.longChunks(
        chunk -> byThread.get(byThread.size() == 1 ? 0 : chunk.getThread()).run(chunk));
    InPlaceLoop first = byThread.get(0);
    Program last = first.unit.program();
    long matched = 0;
    long skipped = 0;
    for (InPlaceLoop inPlaceLoop : byThread) {
      Program program = inPlaceLoop.unit.program();
      matched += program.matched;
      skipped += program.skipped;
      last = program.lastSkipper > last.lastSkipper ? program : last;
    }
    return new Tally(
        first.where == null ? group.count() : matched,
        skipped,
        skipped == 0 ? null : String.join(".", first.effects.get(last.lastSkipped).place.path));
  }

  private void run(Chunk chunk) {
    Object[] arrays = new Object[lent.size()];
    long location = chunk.location(chunk.getOffset());
    for (int i = 0; i < arrays.length; i++) {
      arrays[i] = lent.get(i).in(chunk, location, spends());
    }
    unit.program().runInPlace(chunk, arrays);
  }

  /**
   * The array of one scalar field. Getting it from the chunk is slow, and is needed only when the
   * write must be recorded, so otherwise it comes from the accessor.
   */
  private record Leaf(String path, Class<?> type, Accessor accessor, int field, boolean written) {
    Object in(Chunk chunk, long location, boolean searches) {
      if (!written || !(searches || accessor.isWatched(location))) {
        return accessor.arrayOf(location, field);
      }
      return type == double.class
          ? chunk.writeDoubles(path)
          : type == long.class ? chunk.writeLongs(path) : chunk.writeBooleans(path);
    }
  }

  /** The current row of the generated loop. */
  final class Row implements ArrayRow {
    private final Local chunk;
    private final Local index;
    private final Map<String, Local> arrays;

    private Row(Local chunk, Local index, Map<String, Local> arrays) {
      this.chunk = chunk;
      this.index = index;
      this.arrays = arrays;
    }

    @Override
    public Val self(Code code) {
      Local id = code.call(code.cast(code.call(chunk, "entity", index), Entity.class), "id");
      return Val.of(Sort.ENTITY, id, code.call(chunk, "location", index));
    }

    @Override
    public @Nullable Val read(Code code, LocatedExpr place) {
      if (!isHoistable(place)) {
        return null;
      }
      List<Local> parts = new ArrayList<>();
      for (String leaf : place.leaves()) {
        parts.add(code.element(requireNonNull(arrays.get(leaf)), index));
      }
      return new Val(place.sort, parts);
    }

    private void write(Code code, LocatedExpr place, Val value) {
      for (int i = 0; i < value.parts().size(); i++) {
        code.load(requireNonNull(arrays.get(place.leaves().get(i))));
        code.load(index);
        code.load(value.part(i));
        code.out.visitInsn(Code.opcode(value.part(i).type(), Opcodes.IASTORE));
      }
    }
  }

  public void write(ProgramClass assembly) {
    tested.clear();
    lent.clear();
    Set<String> written = new HashSet<>();
    effects.forEach(effect -> written.addAll(effect.place.leaves()));
    Map<String, Leaf> leaves = new LinkedHashMap<>();
    for (LocatedExpr place : unit.ownArrays) {
      for (int i = 0; isHoistable(place) && i < place.leaves().size(); i++) {
        String path = place.leaves().get(i);
        leaves.put(
            path,
            new Leaf(
                path,
                place.sort.kind().parts.get(0),
                requireNonNull(place.accessor),
                place.field() + i,
                written.contains(path)));
      }
    }
    lent.addAll(leaves.values());
    Code code =
        new Code(
            assembly,
            "runInPlace",
            MethodType.methodType(void.class, Chunk.class, Object[].class).descriptorString(),
            3);
    Local chunk = new Local(1, Chunk.class);
    Map<String, Local> arrays = new HashMap<>();
    leaves.forEach(
        (path, leaf) -> {
          Class<?> type = leaf.type;
          code.load(new Local(2, Object[].class));
          code.out.visitLdcInsn(arrays.size());
          code.out.visitInsn(Opcodes.AALOAD);
          code.castTop(type.arrayType());
          arrays.put(path, code.pop(type.arrayType()));
        });
    code.count(
        code.call(chunk, "getOffset"),
        code.call(chunk, "getEnd"),
        (index, next) -> writeRow(code, new Row(chunk, index, arrays), next));
    code.out.visitInsn(Opcodes.RETURN);
    code.end();
  }

  private void writeRow(Code code, Row row, Label next) {
    code.row = row;
    if (unit.needsTurns()) {
      Val self = row.self(code);
      code.call(Code.THIS, "turn", self.slot(), self.part(1));
    }
    if (where != null) {
      where.expr.require(code, next);
      code.call(Code.THIS, "countMatch");
    }
    if (listing) {
      code.call(Code.THIS, "noteMatch", row.self(code).slot());
    }
    List<Val> values = new ArrayList<>();
    List<Local> present = new ArrayList<>();
    for (int i = 0; i < effects.size(); i++) {
      values.add(code.variable(effects.get(i).place.sort));
      present.add(evaluate(code, i, values.get(i)));
    }
    for (boolean increases : new boolean[] {false, true}) {
      for (int i = 0; i < effects.size(); i++) {
        if (effects.get(i).increase == increases) {
          store(code, row, effects.get(i), values.get(i), present.get(i));
        }
      }
    }
  }

  /**
   * Emits code that computes an effect's value into these locals, and returns a flag that tells
   * whether to store it.
   */
  private Local evaluate(Code code, int number, Val into) {
    Effect effect = effects.get(number);
    Local allowed = code.number(true);
    for (Term condition : effect.conditions) {
      Local outer = allowed;
      allowed =
          tested.computeIfAbsent(
              condition,
              unused ->
                  code.succeeds(
                      no -> {
                        code.jumpUnless(outer, no);
                        condition.expr.require(code, no);
                      }));
    }
    Local happens = allowed;
    return code.succeeds(
        no -> {
          code.jumpUnless(happens, no);
          Label missing = new Label();
          Label got = new Label();
          code.assign(into, effect.value.expr.emit(code, missing));
          code.jump(got);
          code.place(missing);
          code.call(
              Code.THIS,
              "countSkip",
              code.number(number),
              requireNonNull(code.row).self(code).slot());
          code.jump(no);
          code.place(got);
        });
  }

  private static void store(Code code, Row row, Effect effect, Val value, Local present) {
    Label skip = new Label();
    code.jumpUnless(present, skip);
    LocatedExpr place = effect.place;
    row.write(
        code,
        place,
        effect.increase
            ? Val.byAxis(
                code, "add", place.sort, List.of(requireNonNull(row.read(code, place)), value))
            : value);
    code.place(skip);
  }
}
