package dev.orrery.benchmarks.service;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Starts the servers, and runs the parts that are named, or all. */
public final class ServiceBenchmark {
  private static final String SERVICE = "dev.orrery.service.internal.app.OrreryApplication";

  private static final String HEAP = "2g";

  /** The worlds come last, as they are left running. */
  private static final List<String> PARTS =
      List.of("read", "write", "streams", "filters", "players", "feed", "past", "bulk", "worlds");

  private final int port;
  private final String classpath;
  private final List<String> properties;
  private final Path folder = Files.createTempDirectory("orrery-benchmark");

  private ServiceBenchmark(int port, String classpath, List<String> properties) throws IOException {
    this.port = port;
    this.classpath = classpath;
    this.properties = properties;
  }

  /** Takes a port, the service's classpath, and then parts and properties of the service. */
  public static void main(String[] args) throws IOException, InterruptedException {
    List<String> rest = List.of(args).subList(2, args.length);
    List<String> parts = rest.stream().filter(word -> !word.startsWith("--")).toList();
    if (!PARTS.containsAll(parts)) {
      System.err.println("Name any of these parts, or none for all: " + String.join(", ", PARTS));
      System.exit(2);
    }
    List<String> properties = rest.stream().filter(word -> word.startsWith("--")).toList();
    ServiceBenchmark benchmark =
        new ServiceBenchmark(Integer.parseInt(args[0]), args[1], properties);
    Runtime.getRuntime().addShutdownHook(new Thread(benchmark::cleanUp));
    benchmark.run(parts.isEmpty() ? PARTS : parts);
  }

  private void run(List<String> parts) throws IOException, InterruptedException {
    try (Server service =
        service(port, HEAP, "--orrery.store.directory=" + folder.resolve("data"))) {
      if (parts.contains("read")) {
        try (Server bare =
            new Server(
                port + 1,
                HEAP,
                classpath,
                "benchmarks/src/bare/Bare.java",
                List.of("--server.tomcat.accept-count=1024"),
                folder.resolve("bare.log"))) {
          Requests.read(service, bare);
        }
      }
      if (parts.contains("write")) {
        try (Server unstored = service(port + 1, HEAP, "--orrery.store.enabled=false")) {
          Requests.write(service, unstored);
        }
      }
      if (parts.contains("streams")) {
        Subscribers.measure(service);
      }
      if (parts.contains("filters")) {
        try (Server small =
            service(port + 1, "1g", "--orrery.store.directory=" + folder.resolve("filters"))) {
          FiltersBenchmark.measure(small);
        }
      }
      if (parts.contains("players")) {
        PlayersBenchmark.measure(service);
      }
      if (parts.contains("feed")) {
        Twin.feed(service);
      }
      if (parts.contains("past")) {
        Twin.past(service);
      }
      if (parts.contains("bulk")) {
        BulkRoutes.measure(service);
      }
      if (parts.contains("worlds")) {
        ManyWorlds.measure(service);
      }
    }
  }

  private Server service(int at, String heap, String store)
      throws IOException, InterruptedException {
    List<String> all = new ArrayList<>(properties);
    all.add(store);
    // Without a URL of its own, it could pick up somebody's database from the environment.
    all.addAll(List.of("--orrery.store.url=", "--spring.datasource.url="));
    return new Server(at, heap, classpath, SERVICE, all, folder.resolve(at + ".log"));
  }

  /** Also after Ctrl-C, which no {@code finally} outlives. */
  private void cleanUp() {
    ProcessHandle.current()
        .children()
        .forEach(
            server -> {
              server.destroyForcibly();
              server.onExit().join();
            });
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
