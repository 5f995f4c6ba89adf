package dev.orrery.service.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.document.Documents;
import dev.orrery.spec.internal.document.Format;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** A JSON value in which 1.0 equals 1. What is expected of it is written as YAML. */
public record Tree(Object value) {
  private static final JsonMapper STRICT = JsonMapper.builder().build();

  public static Tree parse(String json) {
    return new Tree(normal(STRICT.readValue(json, Object.class)));
  }

  private static Object normal(Object value) {
    if (value instanceof Map<?, ?> map) {
      Map<Object, Object> members = new LinkedHashMap<>();
      map.forEach((name, member) -> members.put(name, normal(member)));
      return members;
    } else if (value instanceof List<?> list) {
      return list.stream().map(Tree::normal).toList();
    }
    boolean whole = value instanceof Integer || (value instanceof Double d && d == d.longValue());
    return whole ? (Object) ((Number) value).longValue() : value;
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  private static Object expected(String yaml, Object... arguments) {
    return normal(Documents.read(yaml.formatted(arguments), Format.YAML, DocumentLimits.DEFAULT));
  }

  /** The value at a path such as {@code entities/0/id}, which must be there. */
  public Tree at(String path) {
    Object found = value;
    for (String step : path.split("/", -1)) {
      if (found instanceof List<?> list) {
        found = list.get(Integer.parseInt(step));
      } else {
        assertThat(((Map<?, ?>) found).containsKey(step)).as("%s in %s", path, value).isTrue();
        found = ((Map<?, ?>) found).get(step);
      }
    }
    return new Tree(found);
  }

  public long whole(String path) {
    return (Long) at(path).value;
  }

  public double number(String path) {
    return ((Number) at(path).value).doubleValue();
  }

  public String text(String path) {
    return (String) at(path).value;
  }

  public List<Tree> elements() {
    return ((List<?>) value).stream().map(Tree::new).toList();
  }

  /** The list of what each element has at a path. */
  public Tree each(String path) {
    return new Tree(elements().stream().map(element -> element.at(path).value).toList());
  }

  /** Asserts the whole value. The arguments fill in {@code %s}. */
  public void is(String yaml, Object... arguments) {
    assertThat(value).isEqualTo(expected(yaml, arguments));
  }

  /** Asserts these members, whatever others there are. */
  public Tree has(String yaml, Object... arguments) {
    ((Map<?, ?>) expected(yaml, arguments))
        .forEach(
            (name, member) ->
                assertThat(at((String) name).value).as("%s of %s", name, value).isEqualTo(member));
    return this;
  }
}
