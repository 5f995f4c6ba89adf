package dev.orrery.service.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.TimeUnit;

/** Sends requests to the routes under one path. Bodies go unlabelled, unless a header says more. */
public record Client(String host, int port, String base, String token) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public Client(int port, String base) {
    this(port, base, null);
  }

  public Client(int port, String base, String token) {
    this("127.0.0.1", port, base, token);
  }

  /** This client, sending a token with every request. */
  public Client bearing(String other) {
    return new Client(host, port, base, other);
  }

  /** Text as the value of a query parameter. */
  public static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }

  public Response sendBytes(String method, String path, byte[] body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://" + host + ":" + port + base + path))
            .method(method, HttpRequest.BodyPublishers.ofByteArray(body));
    if (headers.length > 0) {
      request.headers(headers);
    }
    if (token != null) {
      request.header("Authorization", "Bearer " + token);
    }
    HttpResponse<String> response =
        HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
            .orTimeout(Waiting.PATIENCE.toSeconds(), TimeUnit.SECONDS)
            .join();
    return new Response(response.statusCode(), response.headers(), response.body());
  }

  public Response send(String method, String path, String body, String... headers) {
    return sendBytes(method, path, body.getBytes(UTF_8), headers);
  }

  public Response send(String method, String path) {
    return send(method, path, "");
  }

  /**
   * The status of a request that is sent exactly as it is written, and whose reply may never end.
   * Each header is a whole line.
   */
  public int statusOf(String method, String path, String... headers) {
    try (SlowClient client = new SlowClient(this, method, path, headers)) {
      return client.status();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Tree get(String path) {
    return send("GET", path).expect(200);
  }

  /** The value of a gauge or a counter, summed over its tags. */
  public double meter(String name) {
    return new Client(host, port, "", token)
        .get("/actuator/metrics/" + name)
        .number("measurements/0/value");
  }

  /** The routes of a world. */
  public Client world(String name) {
    return new Client(host, port, "/api/worlds/" + name, token);
  }

  public Tree post(String path) {
    return send("POST", path).expect(200);
  }

  public void delete(String path) {
    send("DELETE", path).expect(204);
  }

  /**
   * Creates a paused world from the other keys of its spec, and returns the client of its routes.
   */
  public Client createWorld(String name, String keys) {
    send("POST", "/api/worlds?paused&name=" + name, "{" + keys + "}").expect(201);
    return world(name);
  }

  /** Spawns in this world, and returns the first id. */
  public long spawn(String specs) {
    return send("POST", "/entities", specs).expect(201).whole("ids/0");
  }

  public Tree patch(Object entity, String components) {
    return send("PATCH", "/entities/" + entity, "{components: " + components + "}").expect(200);
  }

  public Tree components(Object entity) {
    return get("/entities/" + entity).at("components");
  }

  /** The keys of what a route lists as its entities. */
  public Tree keys(String path) {
    return get(path).at("entities").each("key");
  }

  /** The value of an expression in this world. */
  public Tree eval(String expression) {
    return get("/eval?expr=" + encode(expression)).at("value");
  }

  public Tree step(int ticks, String until) {
    return post("/step?ticks=" + ticks + "&until=" + encode(until));
  }

  /** Runs a rule once. */
  public Tree run(String rule) {
    return send("POST", "/run", rule).expect(200);
  }

  /** Joins this world, and returns a client of it that bears the player's ticket. */
  public Client join(String name) {
    return bearing(send("POST", "/players", "{name: '" + name + "'}").expect(201).text("ticket"));
  }

  /** Opens the stream of the player whose ticket this bears. Each header is a whole line. */
  public EventStream play(String... headers) {
    return new EventStream(port, base + "/play?ticket=" + token, headers);
  }

  /** Opens this world's frames. */
  public EventStream frames(String query) {
    return new EventStream(port, base + "/frames?" + query);
  }

  /** Opens this world's events. Each header is a whole line. */
  public EventStream stream(String query, String... headers) {
    return new EventStream(port, base + "/events?" + query, headers);
  }
}
