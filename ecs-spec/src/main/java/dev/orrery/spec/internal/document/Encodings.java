package dev.orrery.spec.internal.document;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Detects a document's character encoding and decodes it. Invalid bytes cause an error, and are
 * never silently replaced.
 */
final class Encodings {
  private static final char MARK = 0xFEFF;
  private static final char REPLACEMENT = 0xFFFD;
  private static final Charset UTF_32BE = Charset.forName("UTF-32BE");
  private static final Charset UTF_32LE = Charset.forName("UTF-32LE");

  private Encodings() {}

  static String decode(byte[] body, @Nullable Charset named) {
    Charset charset = detect(body, named);
    String text = new String(body, charset);
    // The lenient decoder is faster, and leaves U+FFFD for invalid bytes. Only then is the strict
    // one needed.
    if (text.indexOf(REPLACEMENT) >= 0) {
      checkBytes(body, charset, text.length());
    }
    return withoutMark(text);
  }

  static String withoutMark(String text) {
    int start = 0;
    while (start < text.length() && text.charAt(start) == MARK) {
      start++;
    }
    return text.substring(start);
  }

  static boolean isBlank(byte[] body) {
    // Nearly every body starts with a visible character, which avoids decoding it.
    for (byte b : body) {
      if (b > ' ') {
        return false;
      }
    }
    return withoutMark(new String(body, detect(body, null))).chars().allMatch(Characters::isSpace);
  }

  static long utf8Length(String text) {
    long bytes = text.length();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c >= 0x80) {
        bytes += c < 0x800 || Character.isSurrogate(c) ? 1 : 2;
      }
    }
    return bytes;
  }

  // No document contains U+0000 and nearly all begin with ASCII, so the zero bytes reveal the code
  // unit width and the byte order.
  private static Charset detect(byte[] body, @Nullable Charset named) {
    int first = byteAt(body, 0);
    int second = byteAt(body, 1);
    if (first == 0xEF && second == 0xBB && byteAt(body, 2) == 0xBF) {
      return StandardCharsets.UTF_8;
    }
    if (first == 0 && second == 0) {
      return UTF_32BE;
    }
    if (byteAt(body, 2) == 0 && byteAt(body, 3) == 0) {
      return UTF_32LE;
    }
    if ((first == 0xFE && second == 0xFF) || (first == 0 && second > 0)) {
      return StandardCharsets.UTF_16BE;
    }
    if ((first == 0xFF && second == 0xFE) || second == 0) {
      return StandardCharsets.UTF_16LE;
    }
    return named == null ? StandardCharsets.UTF_8 : named;
  }

  private static int byteAt(byte[] body, int index) {
    return index < body.length ? body[index] & 0xFF : -1;
  }

  private static void checkBytes(byte[] body, Charset charset, int chars) {
    ByteBuffer in = ByteBuffer.wrap(body);
    CharBuffer out = CharBuffer.allocate(chars);
    if (!charset.newDecoder().decode(in, out, true).isError()) {
      return;
    }
    String before = withoutMark(out.flip().toString());
    String problem =
        byteAt(body, 0) == 0x1F && byteAt(body, 1) == 0x8B
            ? "it is compressed with gzip. Unpack it, and send the text as UTF-8."
            : String.format(
                Locale.ROOT,
                "the byte 0x%02X is not valid %s here. Save the file as UTF-8.",
                byteAt(body, in.position()),
                charset.name());
    throw new SourceText("body", before).malformed(before.length(), "", problem);
  }
}
