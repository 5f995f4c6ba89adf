package dev.orrery.spec.internal.document;

import static dev.orrery.spec.internal.document.Bodies.map;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EncodingsTest {
  private static final Charset WINDOWS = Charset.forName("windows-1252");

  private static Object decode(byte[] body, Charset named) {
    return Documents.read(body, Format.UNKNOWN, named, DocumentLimits.DEFAULT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void unicodeIsDetectedWithOrWithoutAMark(Charset charset) {
    for (String text : List.of("{\"a\": \"ü😀\"}", "a: ü😀")) {
      assertThat(decode(text.getBytes(charset), null)).isEqualTo(map("a", "ü😀"));
      assertThat(decode(("\ufeff" + text).getBytes(charset), WINDOWS)).isEqualTo(map("a", "ü😀"));
    }
    assertThat(decode("7".getBytes(charset), null)).isEqualTo(7L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void onlyAMarkAndWhiteSpaceAreBlank(Charset charset) {
    for (String text : List.of("", "\ufeff", " \r\n\t", "\ufeff\n")) {
      assertThat(Documents.isBlank(text.getBytes(charset))).isTrue();
    }
    for (String text : List.of("0", " #", "\ufeff{}", "é", "\ufeff†")) {
      assertThat(Documents.isBlank(text.getBytes(charset))).isFalse();
    }
  }

  @Test
  void aNamedCharsetIsUsed() {
    assertThat(decode("a: 5 €".getBytes(WINDOWS), WINDOWS)).isEqualTo(map("a", "5 €"));
  }

  @Test
  void invalidBytesArePlacedAndNeverReplaced() {
    DocumentException refusal =
        catchThrowableOfType(
            DocumentException.class, () -> decode("a: 1\r\nb: Zürich".getBytes(WINDOWS), null));
    assertThat(refusal)
        .hasMessageContainingAll("line 2, column 5", "0xFC", "Save the file as UTF-8");
    assertThat(refusal.isPastLimit()).isFalse();
  }

  @Test
  void aCharacterCutInHalfIsRefused() {
    byte[] whole = "a: é".getBytes(StandardCharsets.UTF_16LE);
    assertThat(
            catchThrowableOfType(
                DocumentException.class, () -> decode(Arrays.copyOf(whole, 7), null)))
        .hasMessageContaining("line 1, column 4");
  }

  @Test
  void aReplacementCharacterThatWasSentIsKept() {
    assertThat(decode("\"\ufffd\"".getBytes(StandardCharsets.UTF_8), null)).isEqualTo("\ufffd");
  }
}
