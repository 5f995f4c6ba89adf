package dev.orrery.service.internal.http;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.memory.NoRoomException;
import dev.orrery.service.internal.store.StoreException;
import dev.orrery.spec.internal.commands.EntityTags;
import dev.orrery.spec.internal.commands.FeedCommand;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.document.DocumentException;
import jakarta.servlet.http.HttpServletResponse;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An exception that represents an HTTP error response in the problem details format of RFC 9457.
 * The service throws it directly for errors that do not come from a world, and converts other
 * exceptions with {@link #of(Throwable, boolean)}.
 */
public final class Problem extends RuntimeException {
  /** The media type of problems. */
  public static final String MEDIA_TYPE = "application/problem+json";

  private static final long serialVersionUID = 1;
  private static final Logger log = LoggerFactory.getLogger(Problem.class);

  /**
   * The kinds of problem. Each name forms the end of the {@code type} URI, so clients depend on it.
   */
  public enum Kind {
    MALFORMED_BODY(400, "The body does not parse"),
    BAD_PARAMETER(400, "A query parameter is unknown or malformed"),
    BAD_REQUEST(400, "The request is malformed"),
    UNAUTHORIZED(401, "A token is needed"),
    FORBIDDEN(403, "Not allowed"),
    NOT_FOUND(404, "Not found"),
    METHOD_NOT_ALLOWED(405, "The route does not take this method"),
    CONFLICT(409, "The request clashes with the world"),
    PRECONDITION_FAILED(412, "The entity has changed"),
    BODY_TOO_LARGE(413, "The body is too large"),
    UNSUPPORTED_MEDIA_TYPE(415, "The body's type is not supported"),
    INVALID(422, "The request is wrong"),
    PAST_LIMIT(422, "The request is past a limit"),
    BUSY(429, "Busy"),
    INTERNAL(500, "The service failed"),
    UNAVAILABLE(503, "Unavailable");

    private final int status;
    private final String title;

    Kind(int status, String title) {
      this.status = status;
      this.title = title;
    }
  }

  private final Kind kind;
  private final transient Map<String, @Nullable Object> place = new LinkedHashMap<>();

  /** A problem whose detail says what was wrong and what to do. */
  public Problem(Kind kind, String detail) {
    super(detail, null, false, false);
    this.kind = kind;
  }

  /** Returns the problem for a request that arrives during shutdown. */
  public static Problem shuttingDown() {
    return new Problem(Kind.UNAVAILABLE, "The service is shutting down. Try again shortly.");
  }

  /**
   * Converts an exception into a problem. An unexpected exception is logged, and its message is not
   * sent to the client.
   *
   * @param hasBody whether the path of a {@link WorldException} points into the request's body
   */
  public static Problem of(Throwable thrown, boolean hasBody) {
    Throwable failure =
        thrown instanceof CompletionException && thrown.getCause() != null
            ? thrown.getCause()
            : thrown;
    if (failure instanceof Problem problem) {
      return problem;
    } else if (failure instanceof WorldException refusal) {
      return of(refusal, hasBody);
    } else if (failure instanceof DocumentException e) {
      return of(e, "");
    } else if (failure instanceof StoreException e) {
      return of(e);
    } else if (failure instanceof EntityTags.Outdated e) {
      return new Problem(Kind.PRECONDITION_FAILED, requireNonNull(e.getMessage()));
    } else if (failure instanceof FeedCommand.Refused e) {
      return new Problem(Kind.INVALID, requireNonNull(e.getMessage())).with("rejected", e.rejected);
    } else if (failure instanceof NoRoomException e) {
      return new Problem(Kind.BUSY, requireNonNull(e.getMessage()));
    } else if (failure instanceof OutOfMemoryError) {
      return new Problem(
          Kind.PAST_LIMIT, "There is not enough memory. Ask for less, or raise the heap.");
    }
    log.error("A request failed", failure);
    return internal();
  }

  /** Returns a generic 500 problem, for a failure that the caller did not cause. */
  public static Problem internal() {
    return new Problem(Kind.INTERNAL, "The request failed inside the service. Its log says why.");
  }

  static Problem of(DocumentException e, String advice) {
    Problem problem =
        new Problem(
            e.isPastLimit() ? Kind.PAST_LIMIT : Kind.MALFORMED_BODY, e.getMessage() + advice);
    problem.place.putAll(
        Json.object("pointer", e.getPointer(), "line", e.getLine(), "column", e.getColumn()));
    return problem;
  }

  private static Problem of(StoreException refusal) {
    Kind kind =
        switch (refusal.kind()) {
          case AWAY, MOVED -> Kind.UNAVAILABLE;
          case BUSY -> Kind.BUSY;
          case DAMAGED -> Kind.INTERNAL;
        };
    return new Problem(kind, requireNonNull(refusal.getMessage()));
  }

  private static Problem of(WorldException refusal, boolean hasBody) {
    Kind kind =
        switch (refusal.getKind()) {
          case INVALID -> Kind.INVALID;
          case CONFLICT -> Kind.CONFLICT;
          case NOT_FOUND -> Kind.NOT_FOUND;
          case LIMIT -> Kind.PAST_LIMIT;
        };
    Problem problem = new Problem(kind, refusal.getMessage());
    if (hasBody && kind != Kind.NOT_FOUND) {
      problem.place.put(
          "pointer",
          refusal.getPath().stream()
              .map(step -> "/" + step.replace("~", "~0").replace("/", "~1"))
              .collect(Collectors.joining()));
    }
    return problem;
  }

  /** Adds a field to the JSON body of the response. */
  public Problem with(String name, @Nullable Object value) {
    place.put(name, value);
    return this;
  }

  /** Returns the kind of problem. */
  public Kind kind() {
    return kind;
  }

  /** Sets the status and headers of a response. */
  public void writeHead(HttpServletResponse response) {
    response.setStatus(kind.status);
    response.setContentType(MEDIA_TYPE);
    headers().forEach(response::setHeader);
  }

  int status() {
    return kind.status;
  }

  Map<String, String> headers() {
    return kind == Kind.BUSY || kind == Kind.UNAVAILABLE ? Map.of("Retry-After", "1") : Map.of();
  }

  /** The body of the response. */
  public String toJson() {
    String type = "urn:orrery:problem:" + kind.name().toLowerCase(Locale.ROOT).replace('_', '-');
    Map<String, @Nullable Object> body =
        Json.object(
            "type", type, "title", kind.title, "status", kind.status, "detail", getMessage());
    body.putAll(place);
    return Json.toText(body) + "\n";
  }
}
