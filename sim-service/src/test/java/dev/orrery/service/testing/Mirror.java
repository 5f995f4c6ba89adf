package dev.orrery.service.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What a client knows from events. It refuses one that comes out of turn. */
public final class Mirror {
  private final Map<Long, Tree> entities = new TreeMap<>();

  /** The components by id of a query's reply. */
  public static Map<Long, Tree> of(Tree page) {
    page.has("{next: null}");
    return page.at("entities").elements().stream()
        .collect(Collectors.toMap(entity -> entity.whole("id"), entity -> entity.at("components")));
  }

  public Map<Long, Tree> entities() {
    return entities;
  }

  public void apply(Received event) {
    Tree data = event.data();
    switch (event.name()) {
      case "reset" -> entities.clear();
      case "add" -> assertThat(entities.put(data.whole("id"), data.at("components"))).isNull();
      case "change" ->
          assertThat(entities.put(data.whole("id"), data.at("components"))).isNotNull();
      case "remove" -> assertThat(entities.remove(data.whole("id"))).isNotNull();
      default -> assertThat(event.name()).isEqualTo("sync");
    }
  }

  /** Applies events up to the first sync at which this entity is known. */
  public void followUntil(EventStream stream, long entity) {
    while (!entities.containsKey(entity)) {
      stream.batch().forEach(this::apply);
    }
  }
}
