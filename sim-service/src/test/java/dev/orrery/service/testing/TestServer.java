package dev.orrery.service.testing;

import dev.orrery.service.app.OrreryApplication;
import java.util.stream.Stream;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

/** The real application on a free port, with {@link Fuses} as a bean. */
public final class TestServer implements AutoCloseable {
  private final ConfigurableApplicationContext context;

  /** Starts it with these properties, each {@code name=value}. */
  public TestServer(String... properties) {
    context =
        OrreryApplication.builder()
            .initializers(
                (GenericApplicationContext beans) -> beans.registerBean(Fuses.class, Fuses::new))
            .run(
                Stream.concat(Stream.of("server.port=0"), Stream.of(properties))
                    .map(property -> "--" + property)
                    .toArray(String[]::new));
  }

  public Client client() {
    return new Client(
        context.getEnvironment().getRequiredProperty("local.server.port", Integer.class), "");
  }

  public <T> T bean(Class<T> type) {
    return context.getBean(type);
  }

  public void deleteWorlds() {
    Client api = client();
    api.get("/api/worlds")
        .at("worlds")
        .elements()
        .forEach(world -> api.delete("/api/worlds/" + world.text("name")));
  }

  @Override
  public void close() {
    context.close();
  }
}
