package dev.orrery.service.http;

import dev.orrery.spec.data.Node;
import dev.orrery.spec.document.DocumentException;
import dev.orrery.spec.document.DocumentLimits;
import dev.orrery.spec.document.Documents;
import dev.orrery.spec.document.Format;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.InvalidMediaTypeException;
import org.springframework.http.MediaType;

/** Reads the bodies of requests, within the limits and whatever they were sent as. */
public final class Bodies {
  private static final String READ = Bodies.class.getName();

  private final DocumentLimits limits;

  /** Reads bodies within these limits. */
  public Bodies(DocumentLimits limits) {
    this.limits = limits;
  }

  /** The body, which must be there. */
  public Node read(HttpServletRequest request) {
    return parse(bytes(request), request);
  }

  /** The body, which is absent if it is empty. */
  public Node readOptional(HttpServletRequest request) {
    byte[] bytes = bytes(request);
    return Documents.isBlank(bytes) ? Node.root(null) : parse(bytes, request);
  }

  static boolean wasRead(HttpServletRequest request) {
    return request.getAttribute(READ) != null;
  }

  private Node parse(byte[] bytes, HttpServletRequest request) {
    MediaType type = mediaType(request.getContentType());
    request.setAttribute(READ, true);
    boolean asForm = type.equalsTypeAndSubtype(MediaType.APPLICATION_FORM_URLENCODED);
    try {
      return Node.root(Documents.read(bytes, format(type), type.getCharset(), limits));
    } catch (DocumentException e) {
      boolean oneLine = IntStream.range(0, bytes.length).noneMatch(i -> bytes[i] == '\n');
      boolean unbracketed = bytes.length > 0 && bytes[0] != '{' && bytes[0] != '[';
      throw asForm && oneLine && unbracketed && !e.isPastLimit()
          ? Problem.of(
              e,
              " The body came as one line: curl -d @file drops line breaks, so use --data-binary @file.")
          : e;
    }
  }

  private byte[] bytes(HttpServletRequest request) {
    try {
      int most = (int) Math.min(limits.maxBytes(), Integer.MAX_VALUE - 16);
      byte[] bytes =
          request.getContentLengthLong() > most
              ? null
              : request.getInputStream().readNBytes(most + 1);
      if (bytes == null || bytes.length > most) {
        throw new Problem(
            Problem.Kind.BODY_TOO_LARGE,
            "A body may have %d bytes. Send it in parts, or raise orrery.limits.body-size."
                .formatted(most));
      }
      return bytes;
    } catch (IOException e) {
      throw new Problem(Problem.Kind.MALFORMED_BODY, "The body was cut short. Send it again.");
    }
  }

  private static MediaType mediaType(@Nullable String header) {
    try {
      return header == null || header.isBlank()
          ? MediaType.TEXT_PLAIN
          : MediaType.parseMediaType(header);
    } catch (InvalidMediaTypeException e) {
      throw unsupported();
    }
  }

  private static Format format(MediaType type) {
    String subtype = Objects.requireNonNullElse(type.getSubtypeSuffix(), type.getSubtype());
    return switch (subtype) {
      case "json" -> Format.JSON;
      case "yaml", "x-yaml", "yml" -> Format.YAML;
      case "x-ndjson", "ndjson", "jsonl", "x-jsonl", "jsonlines", "x-jsonlines" ->
          Format.JSON_LINES;
      case "plain", "x-www-form-urlencoded", "octet-stream" -> Format.UNKNOWN;
      default -> throw unsupported();
    };
  }

  private static Problem unsupported() {
    return new Problem(
        Problem.Kind.UNSUPPORTED_MEDIA_TYPE,
        "Send the body itself, not a form, as application/json, application/yaml or application/x-ndjson. With curl, use --data-binary @file.");
  }
}
