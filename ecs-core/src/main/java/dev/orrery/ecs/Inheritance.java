package dev.orrery.ecs;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;

/**
 * Spreads inherited tags over families. Each call goes one step: the tag that it writes is hooked,
 * so the worklist takes the next.
 */
final class Inheritance {
  private final Engine engine;
  private final List<Definition> tags = new ArrayList<>();

  Inheritance(Engine engine) {
    this.engine = engine;
  }

  void add(Definition tag) {
    tags.add(tag);
  }

  /** Offers the tags to all that is tied to this entity. */
  void passOn(long target) {
    for (Reference reference : engine.families.references) {
      if (reference.joinsFamily()) {
        for (long holder : reference.holderIds(target)) {
          offer(holder);
        }
      }
    }
  }

  /** Gives the entity each tag whose holders it would be copied with. */
  void offer(long id) {
    for (Definition tag : tags) {
      LongPredicate tagged = member -> member != 0 && engine.column(member, tag) != null;
      for (Reference reference : engine.families.references) {
        if (reference.brings(id, tagged) && !tagged.test(id)) {
          engine.writer.write(id, List.of(Write.plain(tag, tag.type, Values.TAG)));
        }
      }
    }
  }
}
