package dev.orrery.spec.internal.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import java.util.Arrays;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The ETags of entities, by which a write can ask that its entity has not changed. */
public final class EntityTags {
  private EntityTags() {}

  /** The refusal of a write whose entity has changed. */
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

  /** That of an entity as a reply shows it. */
  public static String of(@Nullable Object shown) {
    Map<String, @Nullable Object> entity = Node.root(shown).map();
    String text = Json.toText(Arrays.asList(entity.get("id"), entity.get("components")));
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
  }
}
