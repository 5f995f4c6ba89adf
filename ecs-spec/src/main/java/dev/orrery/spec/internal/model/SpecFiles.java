package dev.orrery.spec.internal.model;

import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.document.DocumentException;
import dev.orrery.spec.internal.document.Documents;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Inlines the files that a spec refers to: CSV tables of entities and the values of layers. Only
 * code that has itself read the spec from a file may do this. Anywhere else, a file name in a spec
 * is an error.
 */
public final class SpecFiles {
  private SpecFiles() {}

  /**
   * Returns the spec with each file name replaced by the lines of that file. Paths are relative to
   * the folder.
   */
  public static Node inline(Node spec, Path folder) {
    Map<String, @Nullable Object> whole = new LinkedHashMap<>(spec.map());
    if (spec.get("entities").isPresent()) {
      List<@Nullable Object> entities = new ArrayList<>();
      spec.get("entities")
          .oneOrMany()
          .forEach(entity -> entities.add(withLines(entity, "csv", "csv", folder)));
      whole.put(
          "entities", spec.get("entities").value() instanceof List ? entities : entities.get(0));
    }
    if (spec.get("layers").isPresent()) {
      Map<String, @Nullable Object> layers = new LinkedHashMap<>();
      spec.get("layers")
          .map()
          .keySet()
          .forEach(
              name ->
                  layers.put(
                      name, withLines(spec.get("layers").get(name), "file", "text", folder)));
      whole.put("layers", layers);
    }
    return spec.withValue(whole);
  }

  private static @Nullable Object withLines(Node owner, String key, String newKey, Path folder) {
    if (!(owner.value() instanceof Map) || !isName(owner.get(key))) {
      return owner.value();
    }
    Node name = owner.get(key);
    Map<String, @Nullable Object> members = new LinkedHashMap<>(owner.map());
    members.remove(key);
    try {
      members.put(
          newKey,
          List.of(
              Documents.decode(Files.readAllBytes(folder.resolve(name.text())), null)
                  .split("\r?\n", -1)));
    } catch (IOException | InvalidPathException e) {
      throw name.refuse(
          "Cannot read the file '%s' in %s. Its path counts from the folder of the spec."
              .formatted(name.text(), folder));
    } catch (DocumentException e) {
      throw name.refuse("In the file '%s': %s".formatted(name.text(), e.getMessage()));
    }
    return members;
  }

  private static boolean isName(Node node) {
    return node.value() instanceof String text && !text.contains("\n");
  }

  /**
   * Returns the inline text at a node, written as a multi-line string or as a list of lines. It
   * throws on a one-line string, which is a file name.
   */
  static String text(Node node) {
    if (isName(node)) {
      throw notRead(node);
    }
    return node.oneOrMany().stream().map(Node::text).collect(Collectors.joining("\n"));
  }

  static WorldException notRead(Node name) {
    return name.refuse(
        "This names a file, and none is read here. Use the command line or the Python package, which put files in, or write the file's lines as a list: under csv for entities, and under text for a layer.");
  }
}
