package dev.orrery.cluster.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.actor.typed.ActorRefResolver;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.apache.pekko.serialization.JSerializer;
import org.jspecify.annotations.Nullable;

/**
 * The Pekko serializer for {@link Slot.Visit}, the only message of ours that crosses the network.
 * Not API.
 */
public final class VisitSerializer extends JSerializer {
  private final ActorRefResolver resolver;

  /** Creates the serializer. Pekko calls this by reflection. */
  public VisitSerializer(ExtendedActorSystem system) {
    resolver = ActorRefResolver.get(Adapter.toTyped(system));
  }

  @Override
  public int identifier() {
    return 0x4F525259;
  }

  @Override
  public boolean includeManifest() {
    return false;
  }

  @Override
  public byte[] toBinary(Object message) {
    Slot.Visit visit = (Slot.Visit) message;
    return (visit.slot()
            + " "
            + visit.newWorld()
            + " "
            + resolver.toSerializationFormat(visit.replyTo()))
        .getBytes(UTF_8);
  }

  @Override
  public Object fromBinaryJava(byte[] bytes, @Nullable Class<?> manifest) {
    String[] parts = new String(bytes, UTF_8).split(" ", 3);
    return new Slot.Visit(Integer.parseInt(parts[0]), parts[1], resolver.resolveActorRef(parts[2]));
  }
}
