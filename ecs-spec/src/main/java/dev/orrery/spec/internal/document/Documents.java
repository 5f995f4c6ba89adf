package dev.orrery.spec.internal.document;

import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * Parses JSON, JSON Lines and YAML documents into trees of plain Java values.
 *
 * <p>A tree is made of {@code LinkedHashMap<String, Object>}, {@code ArrayList}, {@code String},
 * {@code Boolean}, null and numbers. A number written without a fraction or an exponent is a {@code
 * Long}, or a {@code BigInteger} past 64 bits. Any other is a {@code Double}, except that a whole
 * value past 2<sup>53</sup>, where doubles begin to skip whole numbers, is a {@code Long} if it
 * fits one. A tree must not be changed, because YAML aliases share their nodes.
 */
public final class Documents {
  private Documents() {}

  /**
   * Reads a body from its bytes.
   *
   * @param charset the one that the sender names, or null for UTF-8. A byte-order mark wins, and
   *     UTF-16 and UTF-32 are detected without one.
   * @throws DocumentException if the body is empty, does not parse or is past a limit
   */
  public static @Nullable Object read(
      byte[] body, Format format, @Nullable Charset charset, DocumentLimits limits) {
    checkSize(body.length, limits);
    return parse(Encodings.decode(body, charset), format, limits);
  }

  /**
   * Parses a document from text. The size limit applies to its length in UTF-8.
   *
   * @throws DocumentException if the body is empty, does not parse or exceeds a limit
   */
  public static @Nullable Object read(String text, Format format, DocumentLimits limits) {
    checkSize(Encodings.utf8Length(text), limits);
    return parse(Encodings.withoutMark(text), format, limits);
  }

  /**
   * The text of a body, decoded as {@link #read(byte[], Format, Charset, DocumentLimits)} does.
   *
   * @throws DocumentException if the bytes are no text
   */
  public static String decode(byte[] body, @Nullable Charset charset) {
    return Encodings.decode(body, charset);
  }

  /** Whether the body holds nothing but a byte-order mark and white space. */
  public static boolean isBlank(byte[] body) {
    return Encodings.isBlank(body);
  }

  private static void checkSize(long bytes, DocumentLimits limits) {
    if (bytes > limits.maxBytes()) {
      throw new SourceText("body", "")
          .pastLimit(
              0,
              "",
              "it has "
                  + bytes
                  + " bytes, and the limit is "
                  + limits.maxBytes()
                  + ". Send it in smaller parts.");
    }
  }

  private static @Nullable Object parse(String text, Format format, DocumentLimits limits) {
    TextKind appearance = TextKind.of(text);
    if (appearance == TextKind.EMPTY) {
      throw new SourceText("body", text).empty();
    }
    int start = TextKind.skipBlanks(text, 0);
    if (text.startsWith("```", start)) {
      throw new SourceText("body", text)
          .malformed(
              start,
              "",
              "it is inside a Markdown code fence. Remove the lines that begin with ```.");
    }
    return switch (format) {
      case JSON -> JsonReader.read(text, limits);
      case JSON_LINES -> JsonReader.readLines(text, limits);
      case YAML ->
          appearance == TextKind.YAML
              ? YamlReader.read(text, limits)
              : jsonOrElseYaml(text, limits);
      case UNKNOWN ->
          switch (appearance) {
            case JSON -> JsonReader.read(text, limits);
            case EITHER -> jsonOrElseYaml(text, limits);
            default -> YamlReader.read(text, limits);
          };
    };
  }

  // Try JSON first. JSON is meant to be valid YAML, but a YAML parser is slower, reads a // comment
  // as text, and rejects some of JSON's layouts, long keys and characters.
  private static @Nullable Object jsonOrElseYaml(String text, DocumentLimits limits) {
    try {
      return JsonReader.readOne(text, limits);
    } catch (DocumentException notJson) {
      if (notJson.isPastLimit()) {
        throw notJson;
      }
      return YamlReader.read(text, limits);
    }
  }
}
