package dev.orrery.service.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A process of a test, whose output goes to a file. It does not outlive the test. */
public final class Child implements AutoCloseable {
  private final Path output;
  private final Process process;

  public Child(Path folder, String... command) throws IOException {
    output = Files.createTempFile(folder, "output", ".txt");
    process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
  }

  /** A JVM with this one's class path. */
  public static Child java(Path folder, String... arguments) throws IOException {
    return new Child(folder, javaCommand(arguments).toArray(String[]::new));
  }

  public static List<String> javaCommand(String... arguments) {
    Stream<String> launch =
        Stream.of(
            tool("java"), "-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path"));
    return Stream.concat(launch, Stream.of(arguments)).toList();
  }

  /** The path of one of this JDK's programs. */
  public static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  /** Runs a command, which must succeed, and returns its output. */
  public static String run(Path folder, String... command) throws IOException {
    try (Child child = new Child(folder, command)) {
      assertThat(child.awaitExit()).as(child.output()).isZero();
      return child.output();
    }
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public String output() throws IOException {
    return Files.readString(output);
  }

  /** Sends SIGTERM. */
  public void terminate() {
    process.destroy();
  }

  /** Sends a signal, such as STOP. */
  public void signal(String name) throws IOException {
    Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start();
    assertThat(kill.onExit().join().exitValue()).isZero();
  }

  public int awaitExit() {
    return process
        .onExit()
        .orTimeout(Waiting.PATIENCE.toSeconds(), TimeUnit.SECONDS)
        .join()
        .exitValue();
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
  }
}
