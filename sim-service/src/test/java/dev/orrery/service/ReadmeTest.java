package dev.orrery.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.orrery.service.testing.Child;
import dev.orrery.service.testing.ServiceTest;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the README's examples as they stand. */
class ReadmeTest extends ServiceTest {
  private static String block(String language, String holding) throws IOException {
    return Pattern.compile("```" + language + "\\R(.*?)```", Pattern.DOTALL)
        .matcher(Files.readString(Path.of("../README.md")))
        .results()
        .map(match -> match.group(1))
        .filter(code -> code.contains(holding))
        .findFirst()
        .orElseThrow();
  }

  /** The output of the shell block that holds this text. */
  private String run(Path folder, String holding) throws IOException {
    assumeTrue(File.separatorChar == '/', "The lines are for a POSIX shell");
    String lines = block("sh", holding).replace(":8080", ":" + api.port());
    try (Child shell = new Child(folder, "sh", "-ec", lines)) {
      assertThat(shell.awaitExit()).as(shell.output()).isZero();
      return shell.output();
    }
  }

  @Test
  void theCurlLinesShowAMovingEntityAndItsWorld(@TempDir Path folder) throws IOException {
    String output = run(folder, "name: demo");
    assertThat(output)
        .contains(
            "event: add",
            "event: change",
            "{\"worlds\":[{\"name\":\"demo\",\"status\":\"running\"");
    Matcher places =
        Pattern.compile("\"key\":\"ship\",\"components\":\\{\"position\":\\{\"x\":([0-9.]+)")
            .matcher(output);
    assertThat(places.results().map(match -> Double.valueOf(match.group(1))))
        .hasSizeGreaterThan(1)
        .isSorted()
        .doesNotHaveDuplicates();
  }

  @Test
  void theQuickStartShowsAnEpidemicSpreading(@TempDir Path folder) throws IOException {
    String output = run(folder, "/api/examples");
    assertThat(output.lines()).contains("tick,healthy,immune,sick", "0,1990,0,10");
    Matcher totals = Pattern.compile("\"total\":([0-9]+)").matcher(output);
    assertThat(totals.results().map(match -> Integer.valueOf(match.group(1))))
        .hasSizeGreaterThan(2)
        .anyMatch(sick -> sick > 10);
  }

  @Test
  void theLibraryExamplePrintsWhatItSays(@TempDir Path folder) throws IOException {
    String code = block("java", "class Demo");
    Files.writeString(folder.resolve("Demo.java"), code);
    try (Child demo = Child.java(folder, "Demo.java")) {
      assertThat(demo.awaitExit()).as(demo.output()).isZero();
      assertThat(code).contains("// " + demo.output().strip() + "\n");
    }
  }
}
