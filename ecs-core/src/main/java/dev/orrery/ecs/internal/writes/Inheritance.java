package dev.orrery.ecs.internal.writes;

import dev.orrery.ecs.internal.storage.ComponentValue;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;

/**
 * Spreads inherited tags over families. Each call goes one step: the tag that it writes has a
 * reaction, which takes the next.
 */
public final class Inheritance {
  private final Storage storage;
  private final List<ReferenceIndex> references;
  private final Writer writer;
  private final List<Definition> tags = new ArrayList<>();

  public Inheritance(Storage storage, ModuleHooks hooks, Writer writer) {
    this.storage = storage;
    this.references = hooks.references;
    this.writer = writer;
  }

  public void add(Definition tag) {
    tags.add(tag);
  }

  /** Offers the tags to all that is tied to this entity. */
  public void passOn(long target) {
    for (ReferenceIndex reference : references) {
      if (reference.joinsFamily()) {
        for (long holder : reference.holderIds(target)) {
          offer(holder);
        }
      }
    }
  }

  /** Gives the entity each tag whose holders it would be copied with. */
  public void offer(long id) {
    for (Definition tag : tags) {
      LongPredicate tagged = member -> member != 0 && storage.column(member, tag) != null;
      for (ReferenceIndex reference : references) {
        if (reference.brings(id, tagged) && !tagged.test(id)) {
          writer.write(id, List.of(ComponentValue.zero(tag)));
        }
      }
    }
  }
}
