package dev.orrery.cluster.internal;

import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.sharding.typed.ShardingMessageExtractor;

/** The sharded entity. While it lives on a node, that node runs the worlds of its slot. */
final class Slot {
  private Slot() {}

  sealed interface Message {}

  /**
   * Asks for the URL of the slot's node, and starts the slot if it is nowhere.
   *
   * @param newWorld a world that the node is to load first, or empty
   */
  record Visit(int slot, String newWorld, ActorRef<String> replyTo) implements Message {}

  enum Signal implements Message {
    HAND_OVER,
    HANDED_OVER
  }

  static Behavior<Message> of(int slot, String url, SlotReconciler reconciler) {
    return Behaviors.setup(
        context -> {
          reconciler.open(slot);
          return Behaviors.receive(Message.class)
              .onMessage(
                  Visit.class,
                  visit -> {
                    if (visit.newWorld().isEmpty()) {
                      visit.replyTo().tell(url);
                    } else {
                      var unused =
                          reconciler
                              .welcome(visit.newWorld())
                              .thenRun(() -> visit.replyTo().tell(url));
                    }
                    return Behaviors.same();
                  })
              .onMessageEquals(
                  Signal.HAND_OVER,
                  () -> {
                    context.pipeToSelf(
                        reconciler.close(slot), (done, failure) -> Signal.HANDED_OVER);
                    return Behaviors.same();
                  })
              .onMessageEquals(Signal.HANDED_OVER, Behaviors::stopped)
              .onSignal(
                  PostStop.class,
                  stopped -> {
                    var unused = reconciler.close(slot);
                    return Behaviors.same();
                  })
              .build();
        });
  }

  /** Each slot is a shard of its own. */
  static final class Extractor extends ShardingMessageExtractor<Visit, Message> {
    @Override
    public String entityId(Visit visit) {
      return String.valueOf(visit.slot());
    }

    @Override
    public String shardId(String entityId) {
      return entityId;
    }

    @Override
    public Message unwrapMessage(Visit visit) {
      return visit;
    }
  }
}
