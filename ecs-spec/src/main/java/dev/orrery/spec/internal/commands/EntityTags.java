package dev.orrery.spec.internal.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import java.util.Arrays;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Computes the ETags of entities, which let a client make a write conditional on the entity being
 * unchanged.
 */
public final class EntityTags {
  private EntityTags() {}

  /** Thrown when a conditional write finds that its entity has changed. */
  public static final class Outdated extends RuntimeException {
    private static final long serialVersionUID = 1;

    Outdated() {
      super(
          "The entity has changed since it had that ETag. Read it again, and send its new ETag in If-Match.",
          null,
          false,
          false);
    }
  }

  /** Returns the ETag of an entity in its reply form. It is a hash of the id and the components. */
  public static String of(@Nullable Object shown) {
    Map<String, @Nullable Object> entity = Node.root(shown).map();
    String text = Json.toText(Arrays.asList(entity.get("id"), entity.get("components")));
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
  }
}
