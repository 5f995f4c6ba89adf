package dev.orrery.spec.internal.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.ecs.WorldException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ExactJsonTest {
  @Test
  void everyKindOfValueComesBackAsItWas() {
    Object tree =
        Json.object(
            "z😀",
            Arrays.asList(
                null,
                true,
                1L,
                1.0,
                -0.0,
                1e19,
                0x1p53 + 2,
                Long.MIN_VALUE,
                BigInteger.TEN.pow(30)),
            "odd",
            List.of(
                Double.NaN,
                Double.NEGATIVE_INFINITY,
                Double.POSITIVE_INFINITY,
                "NaN",
                "\0\uDC00😀\n"),
            "",
            Map.of());
    String text = ExactJson.write(tree);
    assertThat(text).matches("[ -~]+");
    assertThat(ExactJson.read(text).value()).isEqualTo(tree);
    assertThat(ExactJson.read(text).map().keySet()).containsExactly("z😀", "odd", "");
  }

  @Test
  void damagedTextIsRefused() {
    for (String text : List.of("", "[1,", "{\"a\"", "[".repeat(5000))) {
      assertThatThrownBy(() -> ExactJson.read(text)).isInstanceOf(WorldException.class);
    }
  }
}
