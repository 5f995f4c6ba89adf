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
 * A response. As a view it writes itself, on a request thread and never a world's, and without the
 * message converters of the application around it.
 */
public final class Reply implements View {
  /** Writes a body. */
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  /** Servers and proxies bound the headers of a reply, some at 4 KB. */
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

  /** 200 with a plain tree as JSON. */
  public static Reply ok(@Nullable Object body) {
    return json(200, body);
  }

  /** 201 or 200, as the write made something new or not. */
  public static Reply of(Outcome outcome) {
    return json(outcome.created() ? 201 : 200, outcome.body());
  }

  /** A plain tree as JSON. */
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

  /** 204, whatever the outcome holds. */
  public static Reply noContent(@Nullable Object outcome) {
    return new Reply(204, null, null, out -> {});
  }

  /** 200 with a YAML document. */
  public static Reply yaml(String text) {
    return new Reply(
        200, "application/yaml;charset=UTF-8", text, out -> out.write(text.getBytes(UTF_8)));
  }

  /** Bytes of this type, written as they are made. */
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

  /** The problem that tells of a failure in this request. */
  public static Reply problem(Throwable failure, HttpServletRequest request) {
    return problem(Problem.of(failure, Bodies.wasRead(request)));
  }

  /** A problem. */
  public static Reply problem(Problem problem) {
    Reply reply =
        bytes(
            problem.status(),
            Problem.MEDIA_TYPE,
            out -> out.write(problem.toJson().getBytes(UTF_8)));
    reply.headers.putAll(problem.headers());
    return reply;
  }

  /** Replies when the result is there, holding no thread and setting no time limit meanwhile. */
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
   * For small requests: the reply itself if the result comes within a moment, since a second
   * dispatch would cost more than all their work. Otherwise as {@link #when}.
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
      // Nobody is there to tell, and the container closes the connection.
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
