package dev.orrery.service.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.service.internal.memory.NoRoomException;
import dev.orrery.spec.internal.commands.Outcome;
import dev.orrery.spec.internal.data.Csv;
import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.RowTable;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.servlet.View;
import tools.jackson.core.exc.JacksonIOException;

/**
 * An HTTP response that a controller returns. It is a Spring MVC view that writes itself, so it is
 * serialized on a request thread rather than a world's thread, and does not depend on the message
 * converters of an embedding application.
 */
public final class Reply implements View {
  /** Writes a body. */
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  /**
   * The maximum length of a header value. Servers and proxies limit the size of response headers,
   * some to 4 KB.
   */
  public static final int MAX_HEADER_CHARS = 3000;

  private static final long MOMENT_MILLIS = 10;

  private final int status;
  private final @Nullable String type;
  private final @Nullable Object source;
  private final Content content;
  private final Map<String, String> headers = new LinkedHashMap<>();

  private Reply(int status, @Nullable String type, @Nullable Object source, Content content) {
    this.status = status;
    this.type = type;
    this.source = source;
    this.content = content;
  }

  /** Returns a 200 response with a tree of maps, lists and scalars as JSON. */
  public static Reply ok(@Nullable Object body) {
    return json(200, body);
  }

  /** Returns a 201 response if the write created something, and otherwise a 200 response. */
  public static Reply of(Outcome outcome) {
    return json(outcome.created() ? 201 : 200, outcome.body());
  }

  /** Returns a response with a tree of maps, lists and scalars as JSON. */
  public static Reply json(int status, @Nullable Object body) {
    return new Reply(
        status,
        "application/json",
        body,
        out -> {
          Json.write(out, body);
          out.write('\n');
        });
  }

  /**
   * Returns a 204 response. The argument is ignored, and exists so that this can be used as a
   * method reference.
   */
  public static Reply noContent(@Nullable Object outcome) {
    return new Reply(204, null, null, out -> {});
  }

  /** 200 with a YAML document. */
  public static Reply yaml(String text) {
    return new Reply(
        200, "application/yaml;charset=UTF-8", text, out -> out.write(text.getBytes(UTF_8)));
  }

  /** Returns a response whose body is streamed as it is produced. */
  public static Reply bytes(int status, @Nullable String type, Content content) {
    return new Reply(status, type, null, content);
  }

  /** 200 with a table as CSV. */
  public static Reply csv(Csv.Table table) {
    return new Reply(
        200,
        "text/csv;charset=UTF-8",
        table,
        out -> {
          Csv csv = new Csv(out);
          table.writeTo(csv);
          csv.flush();
        });
  }

  /**
   * 200 with rows as JSON or as CSV. CSV has no place for the number of dropped rows, so a header
   * gives that.
   */
  public static Reply table(RowTable table, boolean asCsv) {
    Reply reply = asCsv ? csv(table) : ok(table.describe());
    return asCsv && table.dropped() > 0
        ? reply.header("Orrery-Dropped-Rows", Long.toString(table.dropped()))
        : reply;
  }

  /** Returns the problem response for an exception thrown while handling this request. */
  public static Reply problem(Throwable failure, HttpServletRequest request) {
    return problem(Problem.of(failure, Bodies.wasRead(request)));
  }

  /** Returns the response for a problem. */
  public static Reply problem(Problem problem) {
    Reply reply =
        bytes(
            problem.status(),
            Problem.MEDIA_TYPE,
            out -> out.write(problem.toJson().getBytes(UTF_8)));
    reply.headers.putAll(problem.headers());
    return reply;
  }

  /**
   * Replies asynchronously when the future completes. No thread is blocked in the meantime, and
   * there is no timeout.
   */
  public static <T extends @Nullable Object, V extends View> DeferredResult<V> when(
      CompletableFuture<T> result, Function<T, V> reply) {
    DeferredResult<V> deferred = new DeferredResult<>(0L);
    var unused =
        result
            .thenApply(reply)
            .handle(
                (done, failure) ->
                    failure == null ? deferred.setResult(done) : deferred.setErrorResult(failure));
    return deferred;
  }

  /**
   * Blocks briefly for the result and returns the reply directly, or falls back to {@link #when} if
   * it is not ready. Use this for small requests, for which an asynchronous dispatch would cost
   * more than the work itself.
   */
  public static <T> Object soon(CompletableFuture<T> result, Function<T, View> reply) {
    try {
      return reply.apply(result.get(MOMENT_MILLIS, TimeUnit.MILLISECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return when(result, reply);
    } catch (ExecutionException | CancellationException | TimeoutException notYetOrFailed) {
      return when(result, reply);
    }
  }

  /**
   * Gives warnings in a header, as a list in JSON, for a body that has no place for them. Those
   * that do not fit are left out.
   */
  public Reply warning(List<String> warnings) {
    List<String> fitting = new ArrayList<>(warnings);
    while (ExactJson.write(fitting).length() > MAX_HEADER_CHARS) {
      fitting.remove(fitting.size() - 1);
    }
    return warnings.isEmpty() ? this : header("Orrery-Warnings", ExactJson.write(fitting));
  }

  /** Adds a header. */
  public Reply header(String name, String value) {
    headers.put(name, value);
    return this;
  }

  @Override
  public void render(
      @Nullable Map<String, ?> model, HttpServletRequest request, HttpServletResponse response) {
    ReplyStream out = new ReplyStream(request, response, () -> setHead(response), source);
    try {
      content.writeTo(out);
      out.finish();
    } catch (NoRoomException refused) {
      problem(refused, request).render(model, request, response);
    } catch (IOException | UncheckedIOException | JacksonIOException clientLeft) {
      // The client has disconnected, and the container closes the connection.
    } finally {
      out.release();
    }
  }

  private void setHead(HttpServletResponse response) {
    response.setStatus(status);
    if (type != null) {
      response.setContentType(type);
    }
    response.setHeader("X-Content-Type-Options", "nosniff");
    if (status == 401 && !response.containsHeader("WWW-Authenticate")) {
      response.setHeader("WWW-Authenticate", "Bearer realm=\"orrery\"");
    }
    headers.forEach(response::setHeader);
  }
}
