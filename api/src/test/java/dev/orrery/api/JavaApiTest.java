package dev.orrery.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class JavaApiTest {
  private static final Path LISTING = Path.of("java.txt");
  private static final List<String> OFFERED =
      new ClassFileImporter()
              .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
              .withImportOption(location -> !location.contains("/internal/"))
              .importPackages("dev.orrery")
              .stream()
              .flatMap(type -> Signatures.of(type.reflect()).stream())
              .toList();

  @Test
  void allThatIsPromisedIsThere() throws IOException {
    assertThat(Files.readAllLines(LISTING).stream().filter(line -> !OFFERED.contains(line)))
        .as("Promised in api/java.txt, but gone or changed. Bring it back")
        .isEmpty();
  }

  @Test
  void nothingIsPublicByAccident() throws IOException {
    TreeSet<String> promised = new TreeSet<>(Files.readAllLines(LISTING));
    if (Boolean.getBoolean("api.update")) {
      promised.addAll(OFFERED);
      Files.write(LISTING, promised);
    }
    assertThat(OFFERED.stream().filter(line -> !promised.contains(line)))
        .as("Public, but not in api/java.txt. Hide it, or promise it for good with -Dapi.update")
        .isEmpty();
  }

  @Test
  void noPromiseNamesAnInternalType() {
    assertThat(OFFERED).isNotEmpty().noneMatch(line -> line.contains(".internal."));
  }
}
