package dev.orrery.service.internal.openapi;

import dev.orrery.service.internal.http.Parameters;
import dev.orrery.service.internal.http.Reply;
import dev.orrery.spec.WorldSpec;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.document.Documents;
import dev.orrery.spec.internal.document.Format;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;
import org.springframework.stereotype.Controller;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;

/** The controller that serves the OpenAPI document and the JSON Schema of world specs. */
@Controller
public final class DocumentController {
  private final SingletonSupplier<Node> worldSchema =
      SingletonSupplier.of(() -> read("world.schema.json", WorldSpec.class));
  private final SingletonSupplier<Map<String, @Nullable Object>> document =
      SingletonSupplier.of(this::assemble);

  DocumentController() {}

  @GetMapping("/orrery/world.schema.json")
  Reply worldSchema(HttpServletRequest request) {
    Parameters.of(request);
    return Reply.ok(worldSchema.obtain().value());
  }

  /** Returns the OpenAPI document, with the server URL taken from the request. */
  @GetMapping("/orrery/openapi.json")
  public Reply openApi(HttpServletRequest request) {
    Parameters.of(request);
    String server = ServletUriComponentsBuilder.fromServletMapping(request).toUriString();
    return Reply.ok(with(document.obtain(), "servers", List.of(Json.object("url", server))));
  }

  private Map<String, @Nullable Object> assemble() {
    Node source = read("openapi.yaml", DocumentController.class);
    Map<String, @Nullable Object> schemas = SpecSchemas.of(worldSchema.obtain());
    schemas.putAll(source.get("components").get("schemas").map());
    Map<String, @Nullable Object> whole =
        with(source.map(), "components", with(source.get("components").map(), "schemas", schemas));
    whole.remove("x-shared");
    return whole;
  }

  private static Map<String, @Nullable Object> with(
      Map<String, @Nullable Object> members, String name, Object value) {
    Map<String, @Nullable Object> copy = new LinkedHashMap<>(members);
    copy.put(name, value);
    return copy;
  }

  private static Node read(String name, Class<?> neighbour) {
    try {
      byte[] bytes = new ClassPathResource(name, neighbour).getContentAsByteArray();
      return Node.root(Documents.read(bytes, Format.YAML, null, DocumentLimits.DEFAULT));
    } catch (IOException e) {
      throw new UncheckedIOException("The jar lacks " + name, e);
    }
  }
}
