package dev.orrery.spec.internal.data;

import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.document.Documents;
import dev.orrery.spec.internal.document.Format;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.NonPrintableStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.representer.StandardRepresenter;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Writes as YAML the same values that {@link Json} writes as JSON. */
public final class Yaml {
  private static final DocumentLimits OWN_OUTPUT =
      new DocumentLimits(Integer.MAX_VALUE, 1024, Integer.MAX_VALUE);

  /**
   * Matches strings that a YAML 1.1 parser, such as PyYAML, may take for a boolean, a number, a
   * timestamp or a special key.
   */
  private static final Pattern MISREAD =
      Pattern.compile("(?i)yes|no|on|off|=|<<|[-+.]{0,2}[0-9][0-9a-fox_:.+tz -]*");

  private Yaml() {}

  /** Writes scalars so that YAML 1.1 and 1.2 parsers read the same values. */
  private static final class Cautious extends StandardRepresenter {
    Cautious(DumpSettings settings) {
      super(settings);
    }

    @Override
    protected org.snakeyaml.engine.v2.nodes.Node representScalar(
        Tag tag, String value, ScalarStyle style) {
      if (tag.equals(Tag.FLOAT)) {
        return super.representScalar(tag, value.replaceFirst("E(?=[0-9])", "E+"), style);
      }
      boolean quoted = tag.equals(Tag.STR) && MISREAD.matcher(value).matches();
      return super.representScalar(tag, value, quoted ? ScalarStyle.SINGLE_QUOTED : style);
    }
  }

  /** The value as a YAML 1.2 document. */
  public static String toText(Object value) {
    DumpSettings settings =
        DumpSettings.builder()
            .setSchema(new CoreSchema())
            .setDefaultFlowStyle(FlowStyle.BLOCK)
            .setNonPrintableStyle(NonPrintableStyle.ESCAPE)
            .setSplitLines(false)
            .build();
    // Convert through JSON, so that vectors and entities have one form and no shared node becomes
    // an alias.
    return new Dump(settings, new Cautious(settings))
        .dumpToString(Documents.read(Json.toText(value), Format.JSON, OWN_OUTPUT));
  }
}
