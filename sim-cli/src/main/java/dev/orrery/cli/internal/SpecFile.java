package dev.orrery.cli.internal;

import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.document.DocumentException;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.document.Documents;
import dev.orrery.spec.internal.document.Format;
import dev.orrery.spec.internal.model.SpecFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * A parsed YAML or JSON file. It formats errors and warnings about its content as compilers do, as
 * {@code file:line:column: text}.
 */
final class SpecFile {
  private static final Pattern PLACED = Pattern.compile("(?s)At /(.*?): (.*)");
  private static final DocumentLimits LIMITS =
      new DocumentLimits(Integer.MAX_VALUE, DocumentLimits.DEFAULT.maxDepth(), Integer.MAX_VALUE);

  final Path path;
  final Node root;
  private final String text;

  SpecFile(Path path) {
    this.path = path;
    try {
      text = Documents.decode(Files.readAllBytes(path), null);
      root = Node.root(Documents.read(text, Format.UNKNOWN, LIMITS));
    } catch (IOException e) {
      throw new Refusal(
          path
              + (e instanceof NoSuchFileException
                  ? ": There is no such file."
                  : ": Cannot read it: " + e.getMessage()));
    } catch (DocumentException e) {
      throw new Refusal(
          "%s:%d:%d: error: %s".formatted(path, e.getLine(), e.getColumn(), e.getMessage()));
    }
  }

  /**
   * Returns the world spec at a node of this file, with the data files that it refers to inlined.
   */
  Node withFiles(Node spec) {
    return explaining(() -> SpecFiles.inline(spec, path.toAbsolutePath().resolveSibling("")));
  }

  /**
   * Runs the work, and turns a {@link WorldException} into a {@link Refusal} that points at a line
   * of this file.
   */
  <T> T explaining(Supplier<T> work) {
    try {
      return work.get();
    } catch (WorldException e) {
      throw new Refusal(line(e.getPath(), "error", String.valueOf(e.getMessage())));
    }
  }

  /**
   * Extracts the path segments of the JSON pointer that a warning starts with. The list is empty if
   * it has none.
   */
  static List<String> placeOf(String warning) {
    Matcher placed = PLACED.matcher(warning);
    return placed.matches()
        ? Stream.of(placed.group(1).split("/", -1))
            .map(step -> step.replace("~1", "/").replace("~0", "~"))
            .toList()
        : List.of();
  }

  String warning(List<String> place, String warning) {
    return line(place, "warning", PLACED.matcher(warning).replaceFirst("$2"));
  }

  /**
   * Formats a message with the line and column of a path in the document. If the path does not
   * exist, as with a missing key, the position is that of its deepest existing ancestor.
   */
  String line(List<String> place, String severity, String message) {
    var node = compose();
    String where = "1:1";
    for (String step : place) {
      node =
          node instanceof MappingNode mapping
              ? mapping.getValue().stream()
                  .filter(
                      entry ->
                          entry.getKeyNode() instanceof ScalarNode key
                              && key.getValue().equals(step))
                  .map(entry -> entry.getValueNode())
                  .findFirst()
                  .orElse(null)
              : node instanceof SequenceNode list
                      && step.matches("\\d{1,9}")
                      && Integer.parseInt(step) < list.getValue().size()
                  ? list.getValue().get(Integer.parseInt(step))
                  : null;
      where =
          node == null
              ? where
              : node.getStartMark()
                  .map(mark -> (mark.getLine() + 1) + ":" + (mark.getColumn() + 1))
                  .orElse(where);
    }
    return "%s:%s: %s: %s".formatted(path, where, severity, message);
  }

  /**
   * Parses the text into YAML nodes, which know their positions. Returns null for JSON that is not
   * valid YAML, such as JSON with comments.
   */
  private org.snakeyaml.engine.v2.nodes.@Nullable Node compose() {
    try {
      return new Compose(
              LoadSettings.builder()
                  .setCodePointLimit(Integer.MAX_VALUE)
                  .setMaxAliasesForCollections(Integer.MAX_VALUE)
                  .build())
          .composeString(text.replace('\t', ' '))
          .orElse(null);
    } catch (YamlEngineException e) {
      return null;
    }
  }
}
