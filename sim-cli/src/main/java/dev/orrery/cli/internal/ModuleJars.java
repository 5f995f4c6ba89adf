package dev.orrery.cli.internal;

import dev.orrery.ecs.WorldModule;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import picocli.CommandLine.Option;

/** The {@code --module} option, a picocli mixin that loads {@link WorldModule}s from jars. */
final class ModuleJars {
  @Option(
      names = "--module",
      paramLabel = "JAR",
      description =
          "A jar of Java modules that specs may ask for. Repeat it for more, and for the libraries that they need.")
  private List<Path> jars = new ArrayList<>();

  List<WorldModule> load() throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path jar : jars) {
      if (!Files.exists(jar)) {
        throw new Refusal(jar + ": There is no such jar.");
      }
      urls.add(jar.toUri().toURL());
    }
    if (urls.isEmpty()) {
      return List.of();
    }
    try {
      // The loader stays open, since a module may load more classes while it runs.
      List<WorldModule> modules =
          ServiceLoader.load(
                  WorldModule.class,
                  new URLClassLoader(urls.toArray(URL[]::new), getClass().getClassLoader()))
              .stream()
              .map(ServiceLoader.Provider::get)
              .toList();
      if (modules.isEmpty()) {
        throw new Refusal(
            jars.get(0)
                + ": It offers no module. Name the module's class in the jar's file META-INF/services/"
                + WorldModule.class.getName()
                + ".");
      }
      return modules;
    } catch (ServiceConfigurationError e) {
      throw new Refusal("Cannot load a module: " + e.getMessage());
    }
  }
}
