package dev.orrery.service.internal.testing;

import dev.orrery.service.internal.memory.Lease;
import dev.orrery.service.internal.memory.MemoryAccount;
import dev.orrery.service.internal.worlds.Worlds;
import dev.orrery.service.test.OrreryTest;
import dev.orrery.spec.internal.model.SavedWorld;
import java.util.List;
import java.util.Map;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.test.context.TestExecutionListener;

/**
 * A test listener that resets the worlds before each method of an {@link OrreryTest}. It saves the
 * application's worlds before the first method, and restores them before each later one.
 */
final class FreshWorlds implements TestExecutionListener {
  private static final String BEAN = "orreryStartingWorlds";

  private record StartingWorlds(List<SavedWorld> saved) {}

  @Override
  public void beforeTestMethod(TestContext test) {
    if (!TestContextAnnotationUtils.hasAnnotation(test.getTestClass(), OrreryTest.class)) {
      return;
    }
    ConfigurableApplicationContext context =
        (ConfigurableApplicationContext) test.getApplicationContext();
    Worlds worlds = context.getBean(Worlds.class);
    if (context.containsBean(BEAN)) {
      worlds.names().forEach(name -> worlds.delete(name).join());
      context
          .getBean(StartingWorlds.class)
          .saved
          .forEach(saved -> worlds.restore(saved, saved.definition(Map.of()), false, null).join());
      return;
    }
    Lease lease = context.getBean(MemoryAccount.class).open();
    try {
      context
          .getBeanFactory()
          .registerSingleton(
              BEAN,
              new StartingWorlds(
                  worlds.names().stream()
                      .map(name -> worlds.save(name, null, lease).join())
                      .toList()));
    } finally {
      lease.close();
    }
  }
}
