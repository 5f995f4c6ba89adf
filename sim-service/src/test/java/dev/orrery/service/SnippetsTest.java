package dev.orrery.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Fails for a block of code in the manual that no test has, and for a link that leads nowhere. */
class SnippetsTest {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w+)\\R(.*?)^```");

  private static final Pattern LINK =
      Pattern.compile("\\]\\((?!http)([\\w./-]*)(?:#([\\w-]+))?\\)");

  /** The code of all modules' tests, and of the script that starts the service as users do. */
  private static String tests;

  private static List<Path> files(Path folder, String pattern) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(file -> file.getFileName().toString().matches(pattern)).sorted().toList();
    }
  }

  @BeforeAll
  static void readTests() throws IOException {
    StringBuilder code = new StringBuilder(Files.readString(Path.of("../checks/consumers/run")));
    try (Stream<Path> top = Files.list(Path.of(".."))) {
      for (Path module : Stream.concat(top, Stream.of(Path.of("../samples/app"))).toList()) {
        for (Path file : files(module.resolve("src/test"), "(?!Snippets).*\\.(java|kt)")) {
          code.append(withoutLayout(Files.readString(file)));
        }
      }
    }
    for (Path file : files(Path.of("../clients/python/tests"), ".*\\.py")) {
      code.append(Files.readString(file));
    }
    // The tests of this application run all of it.
    for (Path file : files(Path.of("../samples/app/src/main"), ".*\\.kt")) {
      code.append(withoutLayout(Files.readString(file)));
    }
    tests = code.toString();
  }

  /** Leaves out comments, imports, and all that a formatter may change. */
  private static String withoutLayout(String code) {
    return code.replaceAll("(?m)(^|\\s)//.*|^import .*", "")
        .replaceAll("\\s", "")
        .replace(",)", ")");
  }

  static List<Path> pages() throws IOException {
    List<Path> pages = new ArrayList<>(files(Path.of("../docs"), ".*\\.md"));
    pages.add(Path.of("../README.md"));
    return pages;
  }

  /**
   * Java and Kotlin stand in a test statement by statement, with … for any code. Other blocks, and
   * whole programs, are run by a test that reads their page.
   */
  @ParameterizedTest
  @MethodSource("pages")
  void everyBlockIsInATest(Path page) throws IOException {
    List<String> missing = new ArrayList<>();
    for (MatchResult block : BLOCK.matcher(Files.readString(page)).results().toList()) {
      String code = block.group(2);
      if (block.group(1).matches("java|kotlin") && !code.contains("void main(")) {
        Stream.of(code.split("(?<=;)(\\s+//.*)?\\R|\\R\\R"))
            .filter(part -> !isInATest(part))
            .forEach(missing::add);
      } else if (!tests.contains(page.getFileName() + "\"")) {
        missing.add(code);
      }
    }
    assertThat(missing).as("what no test has of %s", page).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyLinkLeadsSomewhere(Path page) throws IOException {
    for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
      Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
      assertThat(target).exists();
      if (link.group(2) != null) {
        assertThat(
                Files.readAllLines(target).stream()
                    .filter(line -> line.startsWith("#"))
                    .map(
                        heading ->
                            heading
                                .toLowerCase(Locale.ROOT)
                                .replaceAll("^#+ |[^\\w -]", "")
                                .replace(' ', '-')))
            .as("the headings of %s, for %s", target, page)
            .contains(link.group(2));
      }
    }
  }

  private static boolean isInATest(String code) {
    return Pattern.compile(
            Stream.of(withoutLayout(code).split("…", -1))
                .map(Pattern::quote)
                .collect(Collectors.joining(".{0,400}")))
        .matcher(tests)
        .find();
  }
}
