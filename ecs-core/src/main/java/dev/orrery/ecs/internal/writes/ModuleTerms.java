package dev.orrery.ecs.internal.writes;

import dev.orrery.ecs.Reference;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.Storage;
import java.util.Set;

/** Attaches a module's terms to a component, while the module is installed. */
public final class ModuleTerms {
  public final ModuleHooks hooks;

  private final Storage storage;
  private final Bundles bundles;
  private final PendingCommands pending;
  private final DyingEntities dying;
  private final Inheritance inheritance;

  ModuleTerms(
      Storage storage,
      ModuleHooks hooks,
      Bundles bundles,
      PendingCommands pending,
      DyingEntities dying,
      Inheritance inheritance) {
    this.storage = storage;
    this.hooks = hooks;
    this.bundles = bundles;
    this.pending = pending;
    this.dying = dying;
    this.inheritance = inheritance;
  }

  public void makeReadOnly(ComponentHandle<?> handle) {
    handle.definition().readOnly = true;
    bundles.termsChanged();
  }

  /** The hooks of a component, which is guarded from now on. */
  public Hooks guard(ComponentHandle<?> handle) {
    Hooks attached = hooks.guard(handle.definition(), handle.binding);
    bundles.termsChanged();
    return attached;
  }

  public void makeInherited(ComponentHandle<?> handle) {
    Definition definition = handle.definition();
    if (definition.type.kind != Type.Kind.TAG) {
      throw WorldException.invalid(
          "Cannot let families inherit " + definition.name + ": it has values. Use a tag.");
    }
    inheritance.add(definition);
    guard(handle).reactions.add((entity, value, old) -> inheritance.passOn(entity.id()));
  }

  public ReferenceIndex addReference(
      ComponentHandle<?> handle, String field, Set<Reference.Option> options) {
    Hooks attached = guard(handle);
    ReferenceIndex reference =
        new ReferenceIndex(
            storage, dying, handle.definition(), attached.references, field, options);
    boolean offers = attached.references.stream().anyMatch(ReferenceIndex::joinsFamily);
    attached.references.add(reference);
    hooks.references.add(reference);
    if (reference.joinsFamily() && !offers) {
      attached.reactions.add((entity, value, old) -> inheritance.offer(entity.id()));
    }
    return reference;
  }

  public UniqueIndex makeUnique(ComponentHandle<?> handle) {
    Hooks attached = guard(handle);
    if (attached.unique == null) {
      attached.unique = new UniqueIndex(storage.undo, pending, handle.definition());
    }
    return attached.unique;
  }
}
