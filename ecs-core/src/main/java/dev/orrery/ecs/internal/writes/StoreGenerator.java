package dev.orrery.ecs.internal.writes;

import static org.objectweb.asm.Opcodes.AALOAD;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFNULL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.L2I;
import static org.objectweb.asm.Opcodes.LLOAD;
import static org.objectweb.asm.Opcodes.RETURN;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.internal.storage.FieldArrays;
import dev.orrery.ecs.internal.storage.Locations;
import dev.orrery.ecs.internal.values.Assembler;
import dev.orrery.ecs.internal.values.Binding;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/**
 * Generates the subclass of {@code Store} for one {@link Binding}. A call of {@code get} or {@code
 * set} then has one receiver however many components there are, so the JIT compiler inlines it and
 * never allocates its record.
 */
public final class StoreGenerator {
  private static final String ENTITY = Entity.class.descriptorString();
  private static final int THIS = 0;

  private final Assembler assembler;
  private final Class<?> store;
  private final Binding binding;

  private StoreGenerator(MethodHandles.Lookup store, Binding binding) {
    this.assembler = new Assembler(store);
    this.store = store.lookupClass();
    this.binding = binding;
  }

  /**
   * The constructor of a new subclass, which takes a {@link ComponentHandle}.
   *
   * @param store the lookup of the class to extend, which keeps its handle in a field of that name
   */
  public static Constructor<?> generate(MethodHandles.Lookup store, Binding binding) {
    StoreGenerator generator = new StoreGenerator(store, binding);
    generator.writeGetter("get", "locate", true);
    generator.writeGetter("getOrNull", "locate", false);
    generator.writeGetter("find", "locateOrNowhere", false);
    generator.writeSetter();
    generator.writeSetLeaves();

    return generator.assembler.define(ComponentHandle.class);
  }

  private void writeGetter(String name, String locator, boolean required) {
    Assembler.Body body = assembler.method(name, "(" + ENTITY + ")" + Assembler.OBJECT, 2);
    MethodVisitor code = body.code;
    int id = idOfEntity(body);
    pushHandle(body);
    code.visitVarInsn(LLOAD, id);
    body.call(ComponentHandle.class, locator, long.class, long.class);
    int location = body.store(long.class);
    pushHandle(body);
    body.call(ComponentHandle.class, "fields", FieldArrays[].class);
    int fields = body.store(Object.class);

    Label missing = new Label();
    if (binding.take.isEmpty()) {
      pushHandle(body);
      code.visitVarInsn(LLOAD, location);
      body.call(ComponentHandle.class, "isTagged", boolean.class, long.class);
    } else {
      body.pushElement(fields, 0);
      code.visitVarInsn(LLOAD, location);
      body.call(FieldArrays.class, "contains", boolean.class, long.class);
    }
    code.visitJumpInsn(IFEQ, missing);
    pushValue(body, fields, location);
    require(body, required, id);
    code.visitInsn(ARETURN);
    code.visitLabel(missing);
    code.visitInsn(ACONST_NULL);
    require(body, required, id);
    body.end(ARETURN);
  }

  private void pushValue(Assembler.Body body, int fields, int location) {
    MethodVisitor code = body.code;
    code.visitVarInsn(LLOAD, location);
    code.visitInsn(L2I);
    int row = body.store(int.class);
    int[] arrays = new int[binding.take.size()];
    for (int leaf = 0; leaf < arrays.length; leaf++) {
      Class<?> element = binding.type.leaves[leaf].width.element;
      body.pushElement(fields, leaf);
      body.getField(FieldArrays.class, "arrays", Object[].class);
      code.visitTypeInsn(CHECKCAST, element.arrayType().arrayType().descriptorString());
      code.visitVarInsn(LLOAD, location);
      code.visitMethodInsn(INVOKESTATIC, Assembler.nameOf(Locations.class), "table", "(J)I", false);
      code.visitInsn(AALOAD);
      arrays[leaf] = body.store(Object.class);
    }
    body.makeValue(binding, arrays, row);
  }

  private void require(Assembler.Body body, boolean required, int id) {
    if (required) {
      int value = body.store(Object.class);
      pushHandle(body);
      body.code.visitVarInsn(ALOAD, value);
      body.code.visitVarInsn(LLOAD, id);
      body.call(ComponentHandle.class, "required", Object.class, Object.class, long.class);
    }
  }

  /**
   * Takes the value apart, and does no more. With the writer inlined into it, {@code set} would be
   * too large to be inlined in turn.
   */
  private void writeSetter() {
    int value = 2;
    Assembler.Body body =
        assembler.method("set", "(" + ENTITY + Assembler.OBJECT + ")V", value + 1);
    int id = idOfEntity(body);
    pushHandle(body);
    body.code.visitVarInsn(ALOAD, value);
    body.call(ComponentHandle.class, "present", Object.class, Object.class);
    int[] leaves = body.takeLeaves(binding, body.store(Object.class));
    body.code.visitVarInsn(ALOAD, THIS);
    body.code.visitVarInsn(LLOAD, id);
    body.pushLeaves(binding, leaves);
    body.callOwn("setLeaves", setLeavesDescriptor());
    body.end(RETURN);
  }

  /** Does what {@link ComponentHandle#set} does, for a value that comes as its leaves. */
  private void writeSetLeaves() {
    int id = 1;
    int[] leaves = new int[binding.take.size()];
    int slot = id + 2;
    for (int i = 0; i < leaves.length; i++) {
      leaves[i] = slot;
      slot += Assembler.slotsOf(binding.type.leaves[i].width.element);
    }
    Assembler.Body body = assembler.method("setLeaves", setLeavesDescriptor(), slot);
    MethodVisitor code = body.code;
    body.preventInlining();
    pushHandle(body);
    code.visitVarInsn(LLOAD, id);
    body.call(ComponentHandle.class, "beginSet", Destination.class, long.class);
    int destination = body.store(Object.class);
    Label postponed = new Label();
    code.visitVarInsn(ALOAD, destination);
    code.visitJumpInsn(IFNULL, postponed);

    code.visitVarInsn(ALOAD, destination);
    body.getField(Destination.class, "row", int.class);
    int row = body.store(int.class);
    code.visitVarInsn(ALOAD, destination);
    body.getField(Destination.class, "arrays", Object[][].class);
    body.pushElement(body.store(Object.class), 0);
    body.storeLeaves(binding, body.hoistArrays(binding, body.store(Object.class)), row, leaves);
    pushHandle(body);
    code.visitVarInsn(LLOAD, id);
    body.call(ComponentHandle.class, "finishSet", void.class, long.class);
    code.visitInsn(RETURN);

    code.visitLabel(postponed);
    pushHandle(body);
    code.visitVarInsn(LLOAD, id);
    body.makeValue(binding, leaves);
    body.call(ComponentHandle.class, "set", void.class, long.class, Object.class);
    body.end(RETURN);
  }

  private String setLeavesDescriptor() {
    return Arrays.stream(binding.type.leaves)
        .map(leaf -> leaf.width.element.descriptorString())
        .collect(Collectors.joining("", "(J", ")V"));
  }

  private static int idOfEntity(Assembler.Body body) {
    body.code.visitVarInsn(ALOAD, 1);
    body.call(Entity.class, "id", long.class);
    return body.store(long.class);
  }

  private void pushHandle(Assembler.Body body) {
    body.code.visitVarInsn(ALOAD, THIS);
    body.getField(store, "handle", ComponentHandle.class);
  }
}
