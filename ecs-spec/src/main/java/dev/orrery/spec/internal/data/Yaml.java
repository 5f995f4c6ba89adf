package dev.orrery.spec.internal.data;

import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.document.Documents;
import dev.orrery.spec.internal.document.Format;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.NonPrintableStyle;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Writes as YAML what {@link Json} writes as JSON. */
public final class Yaml {
  private static final DocumentLimits OWN_OUTPUT =
      new DocumentLimits(Integer.MAX_VALUE, 1024, Integer.MAX_VALUE);

  private Yaml() {}

  /** The value as a YAML 1.2 document. */
  public static String toText(Object value) {
    DumpSettings settings =
        DumpSettings.builder()
            .setSchema(new CoreSchema())
            .setDefaultFlowStyle(FlowStyle.BLOCK)
            .setNonPrintableStyle(NonPrintableStyle.ESCAPE)
            .setSplitLines(false)
            .build();
    // Through JSON, so that vectors and entities have one form, and no node is shared as an alias.
    return new Dump(settings)
        .dumpToString(Documents.read(Json.toText(value), Format.JSON, OWN_OUTPUT));
  }
}
