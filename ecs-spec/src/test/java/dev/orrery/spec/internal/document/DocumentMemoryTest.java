package dev.orrery.spec.internal.document;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentMemoryTest {
  private static final DocumentLimits LIMITS = new DocumentLimits(4 << 20, 8, 100, 100_000);

  @ParameterizedTest
  @ValueSource(strings = {"{}", "1", "\"text\"", "{a: 1}"})
  void aSmallBodyOfManyValuesIsRefusedBeforeItFillsTheHeap(String value) {
    String few = "[" + (value + ", ").repeat(499) + value + "]";
    assertThat((List<?>) Documents.read(few, Format.YAML, LIMITS)).hasSize(500);
    String many = "[" + (value + ", ").repeat(5000) + value + "]";
    assertThatThrownBy(() -> Documents.read(many, Format.YAML, LIMITS))
        .hasMessageContaining("more values than there is memory for");
  }

  @Test
  void anEndlessYamlScalarIsRefusedBeforeItsEnd() {
    assertThatThrownBy(() -> Documents.read("a: '" + "x".repeat(2 << 20), Format.YAML, LIMITS))
        .hasMessageContaining("longer than the limit of 100 characters");
  }
}
