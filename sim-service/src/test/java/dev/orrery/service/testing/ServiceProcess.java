package dev.orrery.service.testing;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.internal.app.OrreryApplication;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The service as a real process with a heap of 512 MiB, which a test may kill and start again. */
public final class ServiceProcess implements AutoCloseable {
  private static final Pattern READY = Pattern.compile("ready at http://127.0.0.1:(\\d+)/");

  private final Path folder;
  private final List<String> wrapper;
  private final Class<?> main;
  private Child child;
  private Client api;

  public ServiceProcess(Path folder) {
    this(folder, List.of(), OrreryApplication.class);
  }

  /** One that runs this class, by way of a command such as {@code nsenter}. */
  public ServiceProcess(Path folder, List<String> wrapper, Class<?> main) {
    this.folder = folder;
    this.wrapper = wrapper;
    this.main = main;
  }

  /** Kills it if it runs, and starts it with these properties. It does not wait. */
  public Child launch(String... properties) throws IOException {
    close();
    List<String> command = new ArrayList<>(wrapper);
    command.addAll(Child.javaCommand("-Xmx512m", main.getName(), "--server.port=0"));
    // The tests' own settings would give each start a new store.
    if (Stream.of(properties)
        .noneMatch(property -> property.startsWith("orrery.store.directory"))) {
      command.add("--orrery.store.directory=data");
    }
    Stream.of(properties).forEach(property -> command.add("--" + property));
    child = new Child(folder, command.toArray(String[]::new));
    return child;
  }

  /** The same, and waits until it is ready. */
  public Client start(String... properties) throws IOException {
    launch(properties);
    eventually(() -> assertThat(!child.isAlive() || READY.matcher(output()).find()).isTrue());
    Matcher ready = READY.matcher(output());
    assertThat(ready.find()).as(output()).isTrue();
    api = new Client(Integer.parseInt(ready.group(1)), "");
    return api;
  }

  public Client client() {
    return api;
  }

  public String output() throws IOException {
    return child.output();
  }

  /** Sends SIGTERM, and waits for the end. */
  public void stop() {
    child.terminate();
    child.awaitExit();
  }

  /** The heap that is in use after a full collection. */
  public long liveMegabytes() throws IOException {
    String histogram =
        Child.run(folder, Child.tool("jcmd"), String.valueOf(child.pid()), "GC.class_histogram")
            .strip();
    return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1)) >> 20;
  }

  /** Does kill -9. */
  @Override
  public void close() {
    if (child != null) {
      child.close();
    }
  }
}
