package dev.orrery.service.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.service.internal.memory.Heap;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.document.DocumentException;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.document.Documents;
import dev.orrery.spec.internal.document.Format;
import jakarta.servlet.http.HttpServletRequest;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.InvalidMediaTypeException;
import org.springframework.http.MediaType;

/** Parses the bodies of requests, within the limits and whatever they were sent as. */
public final class Bodies {
  /** The header with which a POST can be repeated safely. */
  public static final String IDEMPOTENCY_KEY = "Idempotency-Key";

  private static final String READ = Bodies.class.getName();
  private static final String DIGEST = READ + ".digest";

  private static final int LARGE_BYTES = 1 << 16;

  /** What a body takes as text, as a tree and as a journal entry. */
  private static final int MEMORY_PER_BYTE = 15;

  private final DocumentLimits limits;
  private final Heap heap;

  /** Reads bodies within these limits. */
  public Bodies(DocumentLimits limits, Heap heap) {
    this.heap = heap;
    this.limits = limits;
  }

  /** The body, which must be there. */
  public Node read(HttpServletRequest request) {
    return parse(bytes(request), request);
  }

  /** The body, which is absent if it is empty. */
  public Node readOptional(HttpServletRequest request) {
    return parseOptional(bytes(request), request);
  }

  /** The same for a body that may have only so many bytes, also with its YAML aliases expanded. */
  public Node readSmall(HttpServletRequest request, int maxBytes) {
    return new Bodies(
            new DocumentLimits(maxBytes, limits.maxDepth(), limits.maxStringChars()), heap)
        .readOptional(request);
  }

  /** The document in a request's {@link #bytes}, which is absent if they are blank. */
  public Node parseOptional(byte[] bytes, HttpServletRequest request) {
    return Documents.isBlank(bytes) ? Node.root(null) : parse(bytes, request);
  }

  /** The text of a request's {@link #bytes}. */
  public static String text(byte[] bytes, HttpServletRequest request) {
    return Documents.decode(bytes, mediaType(request.getContentType()).getCharset());
  }

  /** The limits of a body. */
  public DocumentLimits limits() {
    return limits;
  }

  /** A digest of the route, parameters and body read of a request with an Idempotency-Key. */
  public static String fingerprint(HttpServletRequest request) {
    // Stored receipts of release 1.0.0 are all for POST, and have no method.
    String whole =
        (request.getMethod().equals("POST") ? "" : request.getMethod())
            + request.getRequestURI()
            + " "
            // Decoded, since a proxy or another node may escape more of it.
            + Parameters.decode(Objects.requireNonNullElse(request.getQueryString(), ""))
            + " "
            + request.getAttribute(DIGEST);
    return sha256(whole.getBytes(UTF_8));
  }

  private static String sha256(byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JDK has SHA-256", e);
    }
  }

  static boolean wasRead(HttpServletRequest request) {
    return request.getAttribute(READ) != null;
  }

  /** The document in a request's {@link #bytes}. */
  public Node parse(byte[] bytes, HttpServletRequest request) {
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

  /** The body as it came, once there is memory to parse it. This may be asked once. */
  public byte[] bytes(HttpServletRequest request) {
    byte[] bytes = BodyIntake.take(request);
    if (bytes.length >= LARGE_BYTES) {
      awaitRoom(request, bytes.length);
    }
    if (request.getHeader(IDEMPOTENCY_KEY) != null) {
      request.setAttribute(DIGEST, sha256(bytes));
    }
    return bytes;
  }

  private void awaitRoom(HttpServletRequest request, long size) {
    try {
      RequestBudget.leaseOf(request).reserve(size * MEMORY_PER_BYTE);
      if (heap.staysAtBrink(2 * size)) {
        throw heap.refuse("a body of this size");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Problem.shuttingDown();
    }
  }

  /** The type that a Content-Type header names; plain text if there is none. */
  public static MediaType mediaType(@Nullable String header) {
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
