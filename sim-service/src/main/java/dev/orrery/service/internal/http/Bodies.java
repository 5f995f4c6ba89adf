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

/**
 * Parses request bodies as JSON, YAML or JSON Lines, within the configured limits. If the content
 * type does not name a format, it is detected from the content.
 */
public final class Bodies {
  /** The header that makes it safe to retry a POST or a feed. */
  public static final String IDEMPOTENCY_KEY = "Idempotency-Key";

  private static final String READ = Bodies.class.getName();
  private static final String DIGEST = READ + ".digest";

  private static final int LARGE_BYTES = 1 << 16;

  /**
   * The estimated heap use for each byte of a body, which is held as text, as a parsed tree and as
   * a journal entry.
   */
  private static final int MEMORY_PER_BYTE = 15;

  private final DocumentLimits limits;
  private final Heap heap;

  /** Reads bodies within these limits. */
  public Bodies(DocumentLimits limits, Heap heap) {
    this.heap = heap;
    this.limits = limits;
  }

  /** Parses a required body. */
  public Node read(HttpServletRequest request) {
    return parse(bytes(request), request);
  }

  /** Parses an optional body, and returns an absent node if it is empty. */
  public Node readOptional(HttpServletRequest request) {
    return parseOptional(bytes(request), request);
  }

  /**
   * Parses an optional body with a lower size limit, which also applies after YAML aliases are
   * expanded.
   */
  public Node readSmall(HttpServletRequest request, int maxBytes) {
    return new Bodies(
            new DocumentLimits(maxBytes, limits.maxDepth(), limits.maxStringChars()), heap)
        .readOptional(request);
  }

  /** Parses the result of {@link #bytes}, and returns an absent node if it is blank. */
  public Node parseOptional(byte[] bytes, HttpServletRequest request) {
    return Documents.isBlank(bytes) ? Node.root(null) : parse(bytes, request);
  }

  /** Decodes the result of {@link #bytes} as text. */
  public static String text(byte[] bytes, HttpServletRequest request) {
    return Documents.decode(bytes, mediaType(request.getContentType()).getCharset());
  }

  /** The limits of a body. */
  public DocumentLimits limits() {
    return limits;
  }

  /**
   * Returns a digest of the method, path, query and body of a request that has an Idempotency-Key.
   * The body must already have been read.
   */
  public static String fingerprint(HttpServletRequest request) {
    // POST is left out to match the receipts stored by release 1.0.0, which are all for POST and
    // omit the method.
    String whole =
        (request.getMethod().equals("POST") ? "" : request.getMethod())
            + request.getRequestURI()
            + " "
            // Decode the query, since a proxy or another node may escape it differently.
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

  /** Parses the result of {@link #bytes}. */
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

  /**
   * Returns the raw body. For a large body, this first waits until there is memory to parse it.
   * Call it only once for a request.
   */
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
