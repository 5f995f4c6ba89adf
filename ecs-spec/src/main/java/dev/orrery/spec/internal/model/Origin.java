package dev.orrery.spec.internal.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.document.Documents;
import dev.orrery.spec.internal.document.Format;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The spec text that a world was created from, kept so that the world can be restarted. It also
 * holds the resource overrides that came with the text, and the resource values that requests have
 * set since. Instances are immutable.
 */
public final class Origin {
  /**
   * The sections of a spec that a restart takes from the live world, unless the original
   * definitions are requested.
   */
  private static final List<String> DEFINITIONS =
      List.of(
          "components",
          "prefabs",
          "groups",
          "rules",
          "probes",
          "functions",
          "invariants",
          "tables");

  /** The text, compressed, since a spec may list a million entities. */
  final byte[] packed;

  private final Map<String, String> resources;

  /**
   * The resources that requests have set since the world was created, each as {@code {type,
   * value}}.
   */
  private final Map<String, @Nullable Object> changed;

  /**
   * A spec to start a world from.
   *
   * @param resources overrides of the spec's resource values, as text in the form of URL parameters
   */
  public record Start(Map<String, @Nullable Object> spec, Map<String, String> resources) {}

  private Origin(
      byte[] packed, Map<String, String> resources, Map<String, @Nullable Object> changed) {
    this.packed = packed;
    this.resources = resources;
    this.changed = changed;
  }

  /** Creates the origin of a world that was made from this text with these resource overrides. */
  public static Origin of(String text, Map<String, String> resources) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Origin(bytes.toByteArray(), new TreeMap<>(resources), Map.of());
  }

  /** Opens the spec text as a stream of UTF-8. */
  public InputStream open() throws IOException {
    return new GZIPInputStream(new ByteArrayInputStream(packed));
  }

  /** Returns the resource overrides that came with the text. */
  public Map<String, String> resources() {
    return Collections.unmodifiableMap(resources);
  }

  /** Returns a copy that records that a request has set a resource. */
  Origin withChanged(String name, Object resource) {
    Map<String, @Nullable Object> more = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    more.putAll(changed);
    more.put(name, resource);
    return new Origin(packed, resources, more);
  }

  /**
   * Returns this origin with another text. A value that came with the old text is dropped if its
   * resource has since been set or deleted.
   */
  public Origin withText(String text, Predicate<String> isResource) {
    Map<String, String> kept = new TreeMap<>(resources);
    kept.keySet()
        .removeIf(
            path -> {
              String name = resourceIn(path);
              return !isResource.test(name)
                  || changed.keySet().stream().anyMatch(name::equalsIgnoreCase);
            });
    return new Origin(of(text, kept).packed, kept, changed);
  }

  private static String resourceIn(String path) {
    return path.replaceFirst("\\..*", "");
  }

  /**
   * Returns a copy without the resource values that requests have set, for a world that has
   * restarted with its original definitions.
   */
  public Origin unchanged() {
    return new Origin(packed, resources, Map.of());
  }

  /** Parses and returns the spec as it was sent. */
  public Start original(DocumentLimits limits) {
    try (InputStream text = open()) {
      byte[] bytes = text.readNBytes((int) Math.min(Integer.MAX_VALUE - 8, limits.maxBytes() + 1));
      return new Start(
          new LinkedHashMap<>(Node.root(Documents.read(bytes, Format.YAML, null, limits)).map()),
          resources);
    } catch (IOException e) {
      throw WorldException.invalid("The world's origin is damaged. Put it again.");
    }
  }

  /**
   * Returns the original spec with its definitions replaced by the world's current ones. A resource
   * starts with the value that a request last set, or else the spec's value, and not with what
   * rules have made of it.
   *
   * @param now the current definitions, from {@link Simulation#describe}
   */
  public Start present(Map<String, @Nullable Object> now, DocumentLimits limits) {
    Node present = ExactJson.read(ExactJson.write(now));
    Map<String, @Nullable Object> spec = original(limits).spec;
    DEFINITIONS.forEach(key -> spec.put(key, present.get(key).value()));
    Node layers = present.get("layers");
    spec.put(
        "layers", overlaid(layers, ofSameType(Node.root(spec).get("layers"), layers), Map.of()));
    Map<String, @Nullable Object> values =
        overlaid(present.get("resources"), Node.root(spec).get("resources").map(), changed);
    spec.put("resources", values);
    Map<String, String> overrides = new TreeMap<>(resources);
    overrides
        .keySet()
        .removeIf(
            path -> {
              String name = resourceIn(path);
              return values.keySet().stream().noneMatch(name::equalsIgnoreCase)
                  || changed.keySet().stream().anyMatch(name::equalsIgnoreCase);
            });
    return new Start(spec, overrides);
  }

  /** Returns the spec's layers that still have the same type in the live world. */
  private static Map<String, @Nullable Object> ofSameType(Node layers, Node present) {
    Map<String, @Nullable Object> same = new LinkedHashMap<>(layers.map());
    same.keySet()
        .removeIf(
            name ->
                !LayerSpecs.typeIn(layers.get(name), Type.FLOAT)
                    .toString()
                    .equals(present.get(name).value()));
    return same;
  }

  /**
   * Returns the members of {@code present}. Each takes its value from {@code second} if it is
   * there, else from {@code first}, and else keeps its own.
   */
  private static Map<String, @Nullable Object> overlaid(
      Node present, Map<String, @Nullable Object> first, Map<String, @Nullable Object> second) {
    Map<String, @Nullable Object> known = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    known.putAll(present.map());
    Map<String, @Nullable Object> all = new LinkedHashMap<>();
    // Keep the order of the first map, because a layer may read the layers declared before it.
    Stream.of(first, present.map())
        .flatMap(members -> members.keySet().stream())
        .filter(known::containsKey)
        .filter(name -> all.keySet().stream().noneMatch(name::equalsIgnoreCase))
        .forEach(
            name -> all.put(name, first.containsKey(name) ? first.get(name) : known.get(name)));
    second.forEach(
        (name, value) -> all.replaceAll((same, old) -> same.equalsIgnoreCase(name) ? value : old));
    return all;
  }

  /** Returns everything but the spec text as a tree, for a snapshot. */
  Object save() {
    return Json.object("resources", resources, "changed", changed);
  }

  static Origin restore(byte[] packed, Node saved) {
    Map<String, String> resources = new TreeMap<>();
    saved.get("resources").members().forEach((path, value) -> resources.put(path, value.text()));
    return new Origin(packed, resources, saved.get("changed").map());
  }
}
