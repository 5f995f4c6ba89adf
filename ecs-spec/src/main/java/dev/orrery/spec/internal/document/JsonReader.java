package dev.orrery.spec.internal.document;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/**
 * Parses JSON and JSON Lines with Jackson's streaming parser. It allows comments and trailing
 * commas.
 */
final class JsonReader {
  // TreeBuilder enforces the limits and interns the keys, so both are turned off in the parser.
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(
              JsonReadFeature.ALLOW_JAVA_COMMENTS,
              JsonReadFeature.ALLOW_YAML_COMMENTS,
              JsonReadFeature.ALLOW_TRAILING_COMMA)
          .disable(TokenStreamFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(Integer.MAX_VALUE)
                  .maxNumberLength(Integer.MAX_VALUE)
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .build())
          .build();

  private enum Expect {
    ONE_VALUE,
    ONE_VALUE_OR_OBJECTS,
    OBJECTS,
    LINES
  }

  private final SourceText source;
  private final DocumentLimits limits;
  private final JsonParser parser;
  private final TreeBuilder tree;

  private JsonReader(SourceText source, DocumentLimits limits, JsonParser parser) {
    this.source = source;
    this.limits = limits;
    this.parser = parser;
    this.tree = new TreeBuilder(source, limits, () -> tokenOffset(parser));
  }

  /** Reads one value, or several objects as a list. */
  static @Nullable Object read(String text, DocumentLimits limits) {
    return parse(text, limits, Expect.ONE_VALUE_OR_OBJECTS);
  }

  static @Nullable Object readOne(String text, DocumentLimits limits) {
    return parse(text, limits, Expect.ONE_VALUE);
  }

  static @Nullable Object readLines(String text, DocumentLimits limits) {
    return parse(text, limits, Expect.LINES);
  }

  private static @Nullable Object parse(String text, DocumentLimits limits, Expect expect) {
    try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), text.toCharArray())) {
      return new JsonReader(new SourceText("JSON", text), limits, parser).document(expect);
    }
  }

  private @Nullable Object document(Expect expect) {
    try {
      if (parser.nextToken() == null) {
        throw source.empty();
      }
      return expect == Expect.LINES || expect == Expect.OBJECTS ? several(expect) : single(expect);
    } catch (JacksonException e) {
      // The parser reads a key and the start of its value in one step.
      if (parser.currentToken() == JsonToken.PROPERTY_NAME && tree.awaitsKey()) {
        tree.key(parser.currentName());
      }
      long at =
          (e.getLocation() == null ? parser.currentLocation() : e.getLocation()).getCharOffset();
      throw diagnosis()
          .explain(e.getOriginalMessage(), (int) Math.max(0, Math.min(at, source.text().length())));
    }
  }

  private @Nullable Object single(Expect expect) {
    value();
    JsonToken next = parser.nextToken();
    if (next == null) {
      return tree.root();
    }
    if (expect == Expect.ONE_VALUE_OR_OBJECTS
        && next == JsonToken.START_OBJECT
        && tree.root() instanceof Map) {
      // Parse again as a list. The first object is now one level deeper, so its depth must be
      // rechecked.
      return parse(source.text(), limits, Expect.OBJECTS);
    }
    throw diagnosis().trailing(tokenOffset(parser));
  }

  private Object several(Expect expect) {
    tree.beginList();
    int lastLine = 0;
    do {
      if (parser.currentToken() != JsonToken.START_OBJECT
          && (expect == Expect.OBJECTS || parser.currentTokenLocation().getLineNr() == lastLine)) {
        throw diagnosis().trailing(tokenOffset(parser));
      }
      value();
      lastLine = parser.currentTokenLocation().getLineNr();
    } while (parser.nextToken() != null);
    return tree.end();
  }

  /** Reads the value that begins at the current token, and stops on its last token. */
  private void value() {
    int depth = tree.depth();
    accept(parser.currentToken());
    while (tree.depth() > depth) {
      accept(parser.nextToken());
    }
  }

  private void accept(JsonToken token) {
    switch (token) {
      case START_OBJECT -> tree.beginMapping();
      case START_ARRAY -> tree.beginList();
      case END_OBJECT, END_ARRAY -> tree.add(tree.end());
      case PROPERTY_NAME -> tree.key(parser.currentName());
      case VALUE_STRING -> tree.add(tree.checked(parser.getString()));
      case VALUE_NUMBER_INT -> tree.add(NumberTypes.whole(parser.getString(), 10, tree));
      case VALUE_NUMBER_FLOAT -> tree.add(NumberTypes.fractional(parser.getString(), tree));
      case VALUE_TRUE -> tree.add(true);
      case VALUE_FALSE -> tree.add(false);
      case VALUE_NULL -> tree.add(null);
      default -> throw new IllegalStateException("JSON text has no token " + token);
    }
  }

  private JsonDiagnosis diagnosis() {
    return new JsonDiagnosis(source, tree, !parser.streamReadContext().inRoot());
  }

  private static int tokenOffset(JsonParser parser) {
    return (int) parser.currentTokenLocation().getCharOffset();
  }
}
