package com.example.skirmish;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Base64;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** An application on a free port, with its worlds in a folder. */
final class Running implements AutoCloseable {
  static final String TOKEN = "5d1c7e0b9a3f46820c4e";
  static final String WITH_TOKEN = "orrery.access.write-tokens=" + TOKEN;
  static final String BEARER = "Bearer " + TOKEN;
  static final String PLAYER =
      "Basic " + Base64.getEncoder().encodeToString("user:hay".getBytes(UTF_8));

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final ConfigurableApplicationContext beans;

  Running(Class<?> application, Path folder, String... settings) {
    Stream<String> always =
        Stream.of(
            "server.port=0",
            "logging.level.root=warn",
            "spring.main.banner-mode=off",
            "spring.security.user.password=hay",
            "spring.datasource.url=jdbc:h2:mem:" + UUID.randomUUID(),
            "orrery.worlds.field.paused=true",
            "orrery.store.directory=" + folder);
    beans =
        SpringApplication.run(
            application,
            Stream.concat(always, Stream.of(settings)).map(s -> "--" + s).toArray(String[]::new));
  }

  /** The status, a space and the body. The route is a method, a space and a path. */
  String send(String route, String authorization, String body, String... headers) {
    String[] parts = route.split(" ", 2);
    String port = beans.getEnvironment().getProperty("local.server.port");
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + parts[1]))
            .method(parts[0], HttpRequest.BodyPublishers.ofString(body))
            .header("Content-Type", "application/json");
    if (authorization != null) {
      request.header("Authorization", authorization);
    }
    for (int i = 0; i < headers.length; i += 2) {
      request.setHeader(headers[i], headers[i + 1]);
    }
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
        .thenApply(reply -> reply.statusCode() + " " + reply.body())
        .orTimeout(90, TimeUnit.SECONDS)
        .join();
  }

  String get(String path, String authorization) {
    return send("GET " + path, authorization, "");
  }

  @Override
  public void close() {
    beans.close();
  }
}
