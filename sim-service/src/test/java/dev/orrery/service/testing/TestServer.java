package dev.orrery.service.testing;

import dev.orrery.ecs.WorldModule;
import dev.orrery.service.internal.app.OrreryApplication;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/** The real application on a free port, with {@link Fuses} as a bean. */
public final class TestServer implements AutoCloseable {
  private final ConfigurableApplicationContext context;

  /** Starts it with these properties, each {@code name=value}. */
  public TestServer(String... properties) {
    this(new Fuses(), properties);
  }

  /** The same, with this module in place of that. */
  public TestServer(WorldModule module, String... properties) {
    context =
        OrreryApplication.builder()
            .initializers(
                (GenericApplicationContext beans) ->
                    beans.registerBean(WorldModule.class, () -> module))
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

  public String property(String name) {
    return context.getEnvironment().getRequiredProperty(name);
  }

  /** Every route of a controller, such as {@code GET /api/worlds/{world}/rules}. */
  public Set<String> routes() {
    Set<String> routes = new TreeSet<>();
    RequestMappingHandlerMapping mappings =
        context.getBean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class);
    for (RequestMappingInfo mapping : mappings.getHandlerMethods().keySet()) {
      Set<RequestMethod> methods = mapping.getMethodsCondition().getMethods();
      for (Object method : methods.isEmpty() ? Set.of("ANY") : methods) {
        mapping.getPatternValues().stream()
            .flatMap(TestServer::spellOut)
            .forEach(path -> routes.add(method + " " + path));
      }
    }
    return routes;
  }

  private static Stream<String> spellOut(String pattern) {
    Matcher choice = Pattern.compile("\\{\\w+:([\\w|]+)}").matcher(pattern);
    return choice.find()
        ? Stream.of(choice.group(1).split("\\|")).map(choice::replaceFirst)
        : Stream.of(pattern);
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
