package dev.orrery.spec.internal.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.orrery.ecs.WorldException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NodeTest {
  @Test
  void nothingGivesTheFallbackOrAnEmptyCollection() {
    Node absent = Node.root(Map.of()).get("a").get("b");
    assertThat(absent.whole(3, 0, 9)).isEqualTo(3);
    assertThat(absent.bool(true)).isTrue();
    assertThat(absent.elements()).isEmpty();
    assertThat(absent.path()).containsExactly("a", "b");
  }

  @Test
  void numbersAndBooleansMayBeTypedAsText() {
    assertThat(Node.root(" 7.0").whole(0, 0, 9)).isEqualTo(7);
    assertThat(Node.root("0.5").positive(1, 9)).isEqualTo(0.5);
    assertThat(Node.root("TRUE").bool(false)).isTrue();
  }

  @Test
  void whatIsNoWholeNumberWithinTheBoundsIsRefused() {
    for (Object wrong :
        List.of(1.5, -1L, 10L, Double.NaN, "1e999999999", "1e-999999999", true, List.of())) {
      assertThatThrownBy(() -> Node.root(wrong).whole(0, 0, 9))
          .hasMessageContaining("a whole number from 0 to 9");
    }
  }

  @Test
  void aNameThatIsNotFoundInADocumentIsInvalidAtItsPlace() {
    Node element = Node.root(Map.of("a", List.of(1L, 2L))).get("a").elements().get(1);
    WorldException refusal =
        catchThrowableOfType(
            WorldException.class,
            () ->
                element.perform(
                    () -> {
                      throw new WorldException(WorldException.Kind.NOT_FOUND, "Gone.")
                          .within(List.of("x"));
                    }));
    assertThat(refusal.getKind()).isEqualTo(WorldException.Kind.INVALID);
    assertThat(refusal.getPath()).containsExactly("a", "1", "x");
  }

  @Test
  void longTextIsCutBetweenCharacters() {
    assertThatThrownBy(() -> Node.root("🚀".repeat(99)).elements())
        .hasMessage("Expected a list, but got '" + "🚀".repeat(60) + "...'.");
  }
}
