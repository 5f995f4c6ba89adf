package dev.orrery.service.internal.testing;

import dev.orrery.service.internal.PausedStart;
import dev.orrery.service.test.OrreryTest;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.beans.factory.support.DefaultSingletonBeanRegistry;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.util.FileSystemUtils;

/**
 * Gives each Spring test context a temporary store directory, and binds its server to the loopback
 * address by default.
 */
final class TestDefaults implements ContextCustomizerFactory {
  @Override
  public ContextCustomizer createContextCustomizer(
      Class<?> test, List<ContextConfigurationAttributes> attributes) {
    return new Customizer(TestContextAnnotationUtils.hasAnnotation(test, OrreryTest.class));
  }

  /**
   * Applies the defaults. It is a record because Spring shares a context only among tests whose
   * customizers are equal.
   */
  private record Customizer(boolean stepped) implements ContextCustomizer {
    @Override
    public void customizeContext(
        ConfigurableApplicationContext context, MergedContextConfiguration test) {
      MutablePropertySources settings = context.getEnvironment().getPropertySources();
      // The store makes this folder, so a test that has no store leaves nothing behind.
      Path folder =
          Path.of(System.getProperty("java.io.tmpdir"), "orrery-test-" + UUID.randomUUID());
      settings.addLast(
          new MapPropertySource(
              "Orrery's defaults for tests",
              Map.of("server.address", "127.0.0.1", "orrery.store.directory", folder.toString())));
      // Beans are destroyed in reverse order, so this comes after the store has closed.
      ((DefaultSingletonBeanRegistry) context.getBeanFactory())
          .registerDisposableBean(
              "orreryTestFolder", () -> FileSystemUtils.deleteRecursively(folder));
      if (stepped) {
        settings.addFirst(
            new MapPropertySource("@OrreryTest", Map.of("orrery.store.enabled", false)));
        context.getBeanFactory().registerSingleton("orreryPausedStart", new PausedStart());
      }
    }
  }
}
