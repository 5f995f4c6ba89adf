package dev.orrery.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.orrery.service.testing.Promises;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class JavaApiTest {
  private static final List<String> OFFERED =
      new ClassFileImporter()
              .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
              .withImportOption(location -> !location.contains("/internal/"))
              .withImportOption(location -> !location.contains("-tests.jar"))
              .importPackages("dev.orrery")
              .stream()
              .flatMap(type -> Signatures.of(type.reflect()).stream())
              .toList();

  @Test
  void allThatIsPromisedIsThereAndNothingIsPublicByAccident() throws IOException {
    Promises.assertKept("java.txt", OFFERED);
  }

  @Test
  void noPromiseNamesAnInternalType() {
    assertThat(OFFERED).isNotEmpty().noneMatch(line -> line.contains(".internal."));
  }
}
