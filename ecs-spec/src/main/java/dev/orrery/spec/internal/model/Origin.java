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
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The spec that made a world, as it was sent, and the values of resources that came with it or
 * since. It is immutable.
 */
public final class Origin {
  /**
   * The keys of a spec that a restart takes from the world as it is now, unless it asks for the
   * original.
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

  /** The resources that requests have set since, each as {@code {type, value}}. */
  private final Map<String, @Nullable Object> changed;

  /**
   * A spec to begin from.
   *
   * @param resources values, as typed in a URL, that take the place of the spec's own
   */
  public record Start(Map<String, @Nullable Object> spec, Map<String, String> resources) {}

  private Origin(
      byte[] packed, Map<String, String> resources, Map<String, @Nullable Object> changed) {
    this.packed = packed;
    this.resources = resources;
    this.changed = changed;
  }

  /** That of a world made from this text, with these values of resources in place of its own. */
  public static Origin of(String text, Map<String, String> resources) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Origin(bytes.toByteArray(), new TreeMap<>(resources), Map.of());
  }

  /** The text in UTF-8. */
  public InputStream open() throws IOException {
    return new GZIPInputStream(new ByteArrayInputStream(packed));
  }

  /** The values of resources that came with the text. */
  public Map<String, String> resources() {
    return Collections.unmodifiableMap(resources);
  }

  /** This origin, once a request has set a resource. */
  Origin withChanged(String name, Object resource) {
    Map<String, @Nullable Object> more = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    more.putAll(changed);
    more.put(name, resource);
    return new Origin(packed, resources, more);
  }

  /** This origin with another text, and the same values of resources. */
  public Origin withText(String text) {
    return new Origin(of(text, resources).packed, resources, changed);
  }

  /** This origin, for a world that has begun anew with its original definitions. */
  public Origin unchanged() {
    return new Origin(packed, resources, Map.of());
  }

  /** The spec as it was sent. */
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
   * The spec with the definitions that its world has now. A resource begins as a request last set
   * it, and never with what rules have made of it.
   *
   * @param now from {@link Simulation#describe}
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
              String name = path.replaceFirst("\\..*", "");
              return values.keySet().stream().noneMatch(name::equalsIgnoreCase)
                  || changed.keySet().stream().anyMatch(name::equalsIgnoreCase);
            });
    return new Start(spec, overrides);
  }

  /** Those of the spec's layers that the world has not declared anew with another type. */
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
   * The members of a mapping, each with the value that it has in the last of these that knows it.
   */
  private static Map<String, @Nullable Object> overlaid(
      Node present, Map<String, @Nullable Object> first, Map<String, @Nullable Object> second) {
    Map<String, @Nullable Object> known = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    known.putAll(present.map());
    Map<String, @Nullable Object> all = new LinkedHashMap<>();
    // The first gives the order, since a layer may read those above it.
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

  /** All but the text, as a tree. */
  Object save() {
    return Json.object("resources", resources, "changed", changed);
  }

  static Origin restore(byte[] packed, Node saved) {
    Map<String, String> resources = new TreeMap<>();
    saved.get("resources").members().forEach((path, value) -> resources.put(path, value.text()));
    return new Origin(packed, resources, saved.get("changed").map());
  }
}
