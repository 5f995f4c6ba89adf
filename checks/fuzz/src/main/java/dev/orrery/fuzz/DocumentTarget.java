package dev.orrery.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Yaml;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.document.Documents;
import dev.orrery.spec.internal.document.Format;

/** Any body, in every format, is refused or gives a tree that can be written and read again. */
public final class DocumentTarget {
  private static final DocumentLimits LIMITS = new DocumentLimits(1 << 16, 32, 1 << 10);

  private DocumentTarget() {}

  /** Tries one input. */
  public static void fuzzerTestOneInput(byte[] body) {
    Outcomes.unlessRefused(() -> ExactJson.read(new String(body, UTF_8)));
    for (Format format : Format.values()) {
      Object tree = Outcomes.unlessRefused(() -> Documents.read(body, format, null, LIMITS));
      if (tree != null) {
        Object plain = reread(Json.toText(tree), Format.JSON);
        Outcomes.checkEqual("As JSON", plain, reread(Json.toText(plain), Format.JSON));
        Outcomes.checkEqual("As YAML", plain, reread(Yaml.toText(plain), Format.YAML));
      }
    }
  }

  private static Object reread(String text, Format format) {
    return requireNonNull(Documents.read(text, format, DocumentLimits.DEFAULT));
  }
}
