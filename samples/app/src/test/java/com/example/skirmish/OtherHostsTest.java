package com.example.skirmish;

import static com.example.skirmish.Running.BEARER;
import static com.example.skirmish.Running.PLAYER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.WorldModule;
import dev.orrery.service.Orrery;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.web.servlet.config.annotation.PathMatchConfigurer;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** The game's routes and module under other arrangements of security. */
class OtherHostsTest {
  private static final String NO_SECURITY =
      "spring.autoconfigure.exclude="
          + String.join(
              ",",
              "org.springframework.boot.security.autoconfigure.web.servlet.ServletWebSecurityAutoConfiguration",
              "org.springframework.boot.security.autoconfigure.actuate.web.servlet.ManagementWebSecurityAutoConfiguration");

  @TempDir private Path folder;

  static class Rules {
    @Bean
    WorldModule rules() {
      return RulesKt.skirmish(() -> 1.0);
    }
  }

  @EnableAutoConfiguration
  @Import({CommandPost.class, Chronicle.class, Rules.class})
  static class WithoutChain {}

  @EnableAutoConfiguration
  @Import({CommandPost.class, Chronicle.class, Rules.class})
  static class Prefixing implements WebMvcConfigurer {
    @Override
    public void configurePathMatch(PathMatchConfigurer paths) {
      paths.addPathPrefix("/v1", type -> !type.getSimpleName().startsWith("Entity"));
    }
  }

  @Test
  void bootsDefaultChainStaysOn() {
    try (Running host = new Running(WithoutChain.class, folder, Running.WITH_TOKEN)) {
      assertThat(host.get("/", null)).startsWith("401");
      assertThat(host.get("/", BEARER)).startsWith("401");
      assertThat(host.get("/", PLAYER)).startsWith("200");
      assertThat(host.get("/actuator/health", null)).startsWith("200");
      assertThat(host.send("POST /api/worlds/field/step", BEARER, "")).startsWith("200");
    }
  }

  @Test
  void withoutTokensTheApplicationsSecurityGuardsOurRoutesToo() {
    try (Running host = new Running(SkirmishApplication.class, folder)) {
      assertThat(host.get("/api/worlds/field", null)).startsWith("401");
      assertThat(host.get("/api/worlds/field/entities", PLAYER)).startsWith("200");
      String[] foreign = {"Origin", "https://other.example"};
      assertThat(host.send("POST /api/worlds/field/step", PLAYER, "", foreign))
          .startsWith("403")
          .contains("allowed-origins");
      assertThat(
              host.send(
                  "POST /soldiers",
                  PLAYER,
                  "{\"team_name\":\"oak\",\"at\":{\"x\":1,\"y\":1}}",
                  foreign))
          .startsWith("200");
    }
  }

  @Test
  void anApplicationWithoutSecurityStaysOpenAndMovingOurRoutesDoesNotOpenThem() {
    String[] settings = {Running.WITH_TOKEN, NO_SECURITY, "spring.mvc.servlet.path=/app"};
    try (Running host = new Running(Prefixing.class, folder, settings)) {
      // Our firewall would refuse the semicolon.
      String soldier = "{\"team_name\":\"oak\",\"at\":{\"x\":1,\"y\":1}}";
      assertThat(host.send("POST /app/v1/soldiers;a=b", null, soldier)).isEqualTo("200 3");
      assertThat(host.get("/app/api/worlds/field/entities/3", null)).startsWith("401");
      assertThat(host.get("/app/api/worlds/field/entities/3", BEARER)).contains("oak");
      assertThat(host.get("/app/v1/api/worlds", null)).startsWith("403");
    }
  }

  @Test
  void aTicketPassesTheApplicationsSecurityOnAPlayersRoutesAlone() {
    try (Running host = new Running(SkirmishApplication.class, folder)) {
      Orrery orrery = host.beans.getBean(Orrery.class);
      orrery.create(
          "{name: w, prefabs: {p: {components: {hp: 1}}}, rules: [{name: r, args: {}, with: [hp], do: []}], players: {prefab: p, calls: [r]}}");
      String ticket = "Bearer " + orrery.world("w").join("Ann").ticket();
      assertThat(host.send("POST /api/worlds/w/play/r", ticket, "{}")).startsWith("200");
      assertThat(host.get("/orrery/player.js", null)).startsWith("200");
      assertThat(host.get("/api/worlds/w/entities", ticket)).startsWith("401");
      assertThat(host.get("/soldiers/1", ticket)).startsWith("401");
      // A join with no ticket is left to the application, whose CSRF check refuses it.
      String join = "POST /api/worlds/w/players";
      assertThat(host.send(join, null, "{\"name\": \"Ann\"}")).startsWith("403");
      assertThat(host.send(join, ticket + "x", "{\"name\": \"Ann\"}")).startsWith("401");
    }
  }
}
