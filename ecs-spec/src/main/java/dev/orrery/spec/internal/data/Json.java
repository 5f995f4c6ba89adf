package dev.orrery.spec.internal.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Emitted;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.EntityState;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.Vec3;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.SerializableString;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.io.SerializedString;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonpCharacterEscapes;

/**
 * Writes trees of maps and lists, and component values, as strict JSON on one line. An {@link
 * EntityState} is written as {@code {id, key, components}}.
 */
public final class Json {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
          .streamWriteConstraints(StreamWriteConstraints.builder().maxNestingDepth(1024).build())
          .rootValueSeparator("")
          .build();

  private static final JsonFactory FOR_LINES =
      FACTORY.rebuild().characterEscapes(new LineBreakEscapes()).build();

  private Json() {}

  private static final class LineBreakEscapes extends JsonpCharacterEscapes {
    private static final long serialVersionUID = 1;
    private static final SerializedString NEXT_LINE = new SerializedString("\\u0085");

    @Override
    public @Nullable SerializableString getEscapeSequence(int character) {
      return character == 0x85 ? NEXT_LINE : super.getEscapeSequence(character);
    }
  }

  /** Builds an ordered map from alternating names and values. Values may be null. */
  public static Map<String, @Nullable Object> object(@Nullable Object... namesAndValues) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      object.put((String) requireNonNull(namesAndValues[i]), namesAndValues[i + 1]);
    }
    return object;
  }

  /**
   * Whether a component or resource is visible to clients. Opaque Java objects are not, nor are
   * internal names, which begin with an underscore.
   */
  public static boolean shows(String name, @Nullable Type type) {
    return type != null && !type.isOpaque() && !name.startsWith("_");
  }

  /**
   * Returns a generator that neither flushes nor closes the stream. It also escapes U+0085, U+2028
   * and U+2029, which some clients treat as line breaks.
   */
  public static JsonGenerator lineGenerator(OutputStream out) {
    return FOR_LINES.createGenerator(ObjectWriteContext.empty(), out);
  }

  /** The value as text. */
  public static String toText(@Nullable Object value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    write(bytes, value);
    return bytes.toString(UTF_8);
  }

  /** Writes the value in UTF-8. */
  public static void write(OutputStream out, @Nullable Object value) {
    try (JsonGenerator json = FACTORY.createGenerator(ObjectWriteContext.empty(), out)) {
      write(json, value);
    }
  }

  /** Writes the value. Numbers that JSON lacks become "NaN", "Infinity" and "-Infinity". */
  public static void write(JsonGenerator json, @Nullable Object value) {
    if (value == null) {
      json.writeNull();
    } else if (value instanceof Double number) {
      json.writeNumber(number);
    } else if (value instanceof String text) {
      json.writeString(text);
    } else if (value instanceof Long || value instanceof Integer) {
      json.writeNumber(((Number) value).longValue());
    } else if (value instanceof Number number) {
      json.writeNumber(number.toString());
    } else if (value instanceof Boolean flag) {
      json.writeBoolean(flag);
    } else if (value instanceof Entity entity) {
      json.writeNumber(entity.id());
    } else if (value instanceof Instant || value instanceof Duration || value instanceof UUID) {
      json.writeString(value.toString());
    } else if (value instanceof Iterable<?> elements) {
      json.writeStartArray();
      elements.forEach(element -> write(json, element));
      json.writeEndArray();
    } else {
      json.writeStartObject();
      writeMembers(json, value);
      json.writeEndObject();
    }
  }

  private static void writeMembers(JsonGenerator json, Object value) {
    if (value instanceof Vec2 v) {
      json.writeNumberProperty("x", v.x()).writeNumberProperty("y", v.y());
    } else if (value instanceof Vec3 v) {
      json.writeNumberProperty("x", v.x()).writeNumberProperty("y", v.y());
      json.writeNumberProperty("z", v.z());
    } else {
      Map<?, ?> members = value instanceof EntityState state ? entity(state) : (Map<?, ?>) value;
      members.forEach((name, member) -> write(json.writeName((String) name), member));
    }
  }

  /** An entity as {@code {id, key, components}}, without the key if it has none. */
  public static Map<String, @Nullable Object> entity(EntityState state) {
    Map<String, @Nullable Object> entity = object("id", state.getEntity());
    if (state.getKey() != null) {
      entity.put("key", state.getKey());
    }
    entity.put("components", components(state));
    return entity;
  }

  /** An emitted event as streams and replies show it. */
  public static Map<String, @Nullable Object> emitted(long tick, Emitted emitted) {
    Map<String, @Nullable Object> shown =
        object(
            "tick",
            tick,
            "event",
            emitted.getEvent(),
            "source",
            emitted.getSource(),
            "data",
            emitted.getData());
    if (emitted.isForAll() || !emitted.getRecipients().isEmpty()) {
      shown.put("to", emitted.isForAll() ? "all" : emitted.getRecipients());
    }
    return shown;
  }

  /** Returns an emitted event as a player receives it, without its source and its recipients. */
  public static Map<String, @Nullable Object> heard(long tick, Emitted emitted) {
    return object("tick", tick, "event", emitted.getEvent(), "data", emitted.getData());
  }

  /** Returns an entity's visible components, by name. */
  public static Map<String, @Nullable Object> components(EntityState state) {
    Map<String, @Nullable Object> components = new LinkedHashMap<>();
    for (String name : state.getNames()) {
      if (shows(name, state.typeOf(name))) {
        components.put(name, state.getOrNull(name));
      }
    }
    return components;
  }
}
