package dev.orrery.spec.internal.document;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Short ways to read a body and to write the tree that it should give. */
final class Bodies {
  private Bodies() {}

  static Object read(String text, Format format) {
    return Documents.read(text, format, DocumentLimits.DEFAULT);
  }

  static DocumentException refusal(String text, Format format) {
    return refusal(text, format, DocumentLimits.DEFAULT);
  }

  static DocumentException refusal(String text, Format format, DocumentLimits limits) {
    DocumentException refusal =
        catchThrowableOfType(DocumentException.class, () -> Documents.read(text, format, limits));
    assertThat(refusal).as("the refusal of %s", text).isNotNull();
    assertPlainWords(refusal);
    return refusal;
  }

  static void assertPlainWords(DocumentException refusal) {
    assertThat(refusal.getMessage())
        .contains("at line " + refusal.getLine() + ", column " + refusal.getColumn() + ": ")
        .doesNotContain("java.", "Exception", "jackson", "Feature", "\n")
        .endsWith(".")
        .hasSizeLessThan(400);
  }

  static Map<String, Object> map(Object... keysAndValues) {
    Map<String, Object> map = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      map.put((String) keysAndValues[i], keysAndValues[i + 1]);
    }
    return map;
  }

  static List<Object> list(Object... items) {
    return Arrays.asList(items);
  }
}
