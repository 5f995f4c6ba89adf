package dev.orrery.service;

import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.rules.Examples;
import dev.orrery.service.internal.store.UnpausedLifecycle;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.document.Documents;
import dev.orrery.spec.internal.model.Origin;
import dev.orrery.spec.internal.model.WorldDefinition;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.core.io.ResourceLoader;

/**
 * Creates the worlds declared under {@code orrery.worlds} at start-up, before any request is
 * served. A world that is already stored is kept, unless its declaration sets {@code replace}.
 */
final class DeclaredWorlds implements UnpausedLifecycle {
  private static final Logger log = LoggerFactory.getLogger(DeclaredWorlds.class);
  private static final String EXAMPLE = "example:";

  private final Map<String, WorldsProperties.Declared> declared;
  private final Calls calls;
  private final ResourceLoader files;
  private final Examples examples;
  private volatile boolean started;

  DeclaredWorlds(WorldsProperties settings, Calls calls, ResourceLoader files, Examples examples) {
    this.declared = settings.worlds();
    this.calls = calls;
    this.files = files;
    this.examples = examples;
  }

  @Override
  public void start() {
    calls.open();
    declared.forEach(
        (name, world) -> {
          if (world.replace() || !calls.names().contains(name)) {
            create(name, world);
          }
        });
    started = true;
  }

  private void create(String name, WorldsProperties.Declared world) {
    String setting = "orrery.worlds." + name;
    try {
      byte[] text = read(world.spec());
      Map<String, @Nullable Object> spec = new LinkedHashMap<>(calls.parse(text).map());
      spec.put("name", name);
      if (world.paused() != null) {
        spec.put("paused", world.paused());
      }
      if (world.seed() != null) {
        spec.put("seed", world.seed());
      }
      WorldDefinition definition =
          new WorldDefinition(
              Node.root(spec),
              world.resources(),
              Origin.of(Documents.decode(text, null), world.resources()));
      calls
          .await(worlds -> worlds.create(definition, world.replace(), null))
          .warnings()
          .forEach(warning -> log.warn("In {}: {}", setting, warning));
    } catch (IOException e) {
      throw new FailureAnalyzedException(
          "Cannot read the spec of %s: %s".formatted(setting, e.getMessage()),
          "Set " + setting + ".spec to classpath:PATH, file:PATH or example:NAME.");
    } catch (WorldException e) {
      String place = e.getPath().isEmpty() ? "" : ", at /" + String.join("/", e.getPath());
      throw new FailureAnalyzedException(
          "Cannot make %s from %s%s: %s".formatted(setting, world.spec(), place, e.getMessage()),
          "Correct the spec, or the settings under " + setting + ".");
    }
  }

  private byte[] read(@Nullable String location) throws IOException {
    if (location == null || location.isBlank()) {
      return "{}\n".getBytes(StandardCharsets.UTF_8);
    }
    return location.startsWith(EXAMPLE)
        ? examples.text(location.substring(EXAMPLE.length())).getBytes(StandardCharsets.UTF_8)
        : files.getResource(location).getContentAsByteArray();
  }

  /** Starts before the application's own lifecycle beans, which may use these worlds. */
  @Override
  public int getPhase() {
    return Integer.MIN_VALUE;
  }

  @Override
  public boolean isRunning() {
    return started;
  }

  @Override
  public void stop() {}
}
