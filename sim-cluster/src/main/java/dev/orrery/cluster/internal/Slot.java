package dev.orrery.cluster.internal;

import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.sharding.typed.ShardingMessageExtractor;

/**
 * The Pekko sharded entity (an actor) that represents one slot, which is a group of worlds chosen
 * by the hash of their names. The node on which the actor lives runs those worlds. The actor tells
 * the {@link SlotReconciler} when it starts and when it must hand over.
 */
final class Slot {
  private Slot() {}

  sealed interface Message {}

  /**
   * A message that asks for the URL of the slot's node. It starts the slot if no node runs it yet.
   *
   * @param newWorld a world that the node should load before replying, or empty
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

  /** Maps each slot to its own Pekko shard. */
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
