package dev.orrery.spec.internal.data;

import dev.orrery.ecs.WorldException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.core.json.JsonWriteFeature;

/**
 * A lossless JSON codec for data that Orrery stores and reads back. It writes a tree as ASCII text
 * that parses to an equal tree. Unlike strict JSON, it writes NaN and Infinity without quotes, so
 * that they do not come back as strings.
 */
public final class ExactJson {
  private static final int MAX_DEPTH = 1024;
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
          .disable(JsonWriteFeature.WRITE_NAN_AS_STRINGS)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .streamWriteConstraints(
              StreamWriteConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_DEPTH)
                  .maxNumberLength(2048)
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .build())
          .build();

  private ExactJson() {}

  /** The tree as text. */
  public static String write(@Nullable Object tree) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = FACTORY.createGenerator(ObjectWriteContext.empty(), text)) {
      Json.write(json, tree);
    }
    return text.toString();
  }

  /** Parses text that {@link #write} produced, and throws if it is malformed. */
  public static Node read(String text) {
    try (JsonParser json = FACTORY.createParser(ObjectReadContext.empty(), text)) {
      return Node.root(value(json, json.nextToken()));
    } catch (JacksonException e) {
      throw WorldException.invalid("Stored JSON is damaged: " + e.getOriginalMessage());
    }
  }

  private static @Nullable Object value(JsonParser json, @Nullable JsonToken token) {
    if (token == null) {
      throw WorldException.invalid("Stored JSON is damaged: it ends too early.");
    }
    return switch (token) {
      case START_OBJECT -> members(json);
      case START_ARRAY -> elements(json);
      case VALUE_STRING -> json.getString();
      case VALUE_NUMBER_FLOAT -> json.getDoubleValue();
      case VALUE_NUMBER_INT -> whole(json);
      case VALUE_TRUE, VALUE_FALSE -> json.getBooleanValue();
      default -> null;
    };
  }

  private static Number whole(JsonParser json) {
    if (json.getNumberType() == JsonParser.NumberType.BIG_INTEGER) {
      return json.getBigIntegerValue();
    }
    return json.getLongValue();
  }

  private static Object members(JsonParser json) {
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    for (String name = json.nextName(); name != null; name = json.nextName()) {
      members.put(name, value(json, json.nextToken()));
    }
    return members;
  }

  private static Object elements(JsonParser json) {
    List<@Nullable Object> elements = new ArrayList<>();
    for (JsonToken next = json.nextToken(); next != JsonToken.END_ARRAY; next = json.nextToken()) {
      elements.add(value(json, next));
    }
    return elements;
  }
}
