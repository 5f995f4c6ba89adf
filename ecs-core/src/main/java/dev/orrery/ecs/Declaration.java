package dev.orrery.ecs;

import dev.orrery.ecs.internal.writes.ComponentHandle;
import dev.orrery.ecs.internal.writes.ModuleTerms;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A module's terms for one component. They hold on every way of writing it. One with a check, a
 * hook or an index cannot be written through {@link Chunk}.
 */
public final class Declaration<T> {
  /** Is told that a component was added, changed or removed. */
  public interface OnWrite<T> {
    /** Gets the value after and before the write; either is null if the component is missing. */
    void accept(Entity entity, @Nullable T value, @Nullable T old);
  }

  private final Installation installation;
  private final ModuleTerms terms;
  private final Store<T> store;

  Declaration(Installation installation, ModuleTerms terms, Store<T> store) {
    this.installation = installation;
    this.terms = terms;
    this.store = store;
  }

  /** The module's own handle: the only one that can write the component if it is read-only. */
  public Store<T> getStore() {
    return store;
  }

  /** Fields that a value written by name leaves out come from this one, and are not zero. */
  public Declaration<T> defaultValue(T value) {
    handle().definition().defaultValue = store.handle.binding.toPlain(value);
    return this;
  }

  /** Only {@link #getStore} writes it. A copy of an entity leaves it out. */
  public Declaration<T> readOnly() {
    terms.makeReadOnly(handle());
    return this;
  }

  /**
   * It is given when the entity is spawned, or within the same {@link World#atomically}, and can
   * neither change nor go.
   */
  public Declaration<T> fixedAtSpawn() {
    terms.guard(handle()).fixedAtSpawn = true;
    return this;
  }

  /** Its holders are left out of every query that does not require or include it. */
  public Declaration<T> hidden() {
    handle().definition().hidden = true;
    return this;
  }

  /**
   * This tag spreads from each holder over its whole {@link World#family}, and to all that joins
   * the family later, whichever module ties them. Leaving the family does not take it away.
   */
  public Declaration<T> inherited() {
    terms.makeInherited(handle());
    return this;
  }

  /** A query that requires this component also includes the holders of that hidden one. */
  public Declaration<T> reveals(Store<?> hidden) {
    handle().definition().reveals.add(hidden.handle.folded);
    return this;
  }

  /**
   * Tests each new value before anything changes. The check only reads, and refuses by throwing a
   * {@link WorldException}. When a spawn is checked, its entity may not be there yet.
   */
  @SuppressWarnings("unchecked") // Hooks decode with the codec of T.
  public Declaration<T> check(BiConsumer<Entity, T> check) {
    terms.guard(handle()).checks.add((BiConsumer<Entity, Object>) check);
    return this;
  }

  /**
   * Calls back as part of each write that changes the component, though not for a despawn. Hooks
   * that the callback's writes cause run after it returns; if one throws, all is undone. In a
   * system or an open query, every write of such a component is a command.
   */
  @SuppressWarnings("unchecked") // Hooks decode with the codec of T.
  public Declaration<T> onWrite(OnWrite<T> callback) {
    terms.guard(handle()).reactions.add(((OnWrite<Object>) callback)::accept);
    return this;
  }

  /**
   * Indexes an entity field by its target. A {@code long} field may stand for an entity of another
   * world, if it is given no option that ties the two.
   *
   * @param field the field's path; empty if the component is itself the entity
   */
  public Reference reference(String field, Reference.Option... options) {
    Set<Reference.Option> chosen = EnumSet.noneOf(Reference.Option.class);
    chosen.addAll(List.of(options));
    return installation.referenceOf(terms.addReference(handle(), field, chosen));
  }

  /** Indexes the component by its whole value, and refuses a value that another entity has. */
  public Unique<T> unique() {
    return installation.uniqueOf(terms.makeUnique(handle()));
  }

  private ComponentHandle<T> handle() {
    installation.checkOpen();
    return store.handle;
  }
}
