package dev.orrery.service.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.service.internal.OrreryProperties;
import dev.orrery.service.internal.access.AccessProperties;
import dev.orrery.service.testing.TestServer;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@ExtendWith(OutputCaptureExtension.class)
class SettingsTest {
  @EnableConfigurationProperties({OrreryProperties.class, AccessProperties.class})
  static class Records {}

  private final WebApplicationContextRunner runner =
      new WebApplicationContextRunner()
          .withUserConfiguration(SettingsAutoConfiguration.class, Records.class);

  private static void assertRefused(
      WebApplicationContextRunner start, String cause, String action) {
    start.run(
        context -> {
          var analysis = ((FailureAnalyzedException) context.getStartupFailure()).analysis();
          assertThat(analysis.getDescription()).contains(cause).doesNotContain("s3cret");
          assertThat(analysis.getAction()).contains(action).doesNotContain("s3cret");
        });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          limits.body-size=lots                | orrery.limits.body-size         | such as 512KB
          limits.entities=5e6                  | cannot be '5e6'                 | whole number
          limits.worlds=0                      | orrery.limits.worlds must be    | default
          limits.expression-depth=65           | from 1 to 64, but is 65         | default
          limits.memory=0.7                    | orrery.limits.memory            | 70%
          streams.heartbeat=soon               | orrery.streams.heartbeat        | 15s
          limits.world=3                       | no setting orrery.limits.world  | orrery.limits.worlds?
          limit.worlds=3                       | no setting orrery.limit.worlds  | orrery.limits.worlds?
          limits.zebra=3                       | no setting                      | body-size
          access.open=maybe                    | orrery.access.open              | true or false
          access.write-token=s3cret            | no setting                      | orrery.access.write-tokens?
          access.write.tokens=s3cret           | no setting                      | orrery.access.write-tokens?
          access.write-tokens=a,s3cret here    | Token 2 of                      | commas
          access.write-tokens=${NOT_SET}       | variable that is not set        | Set the variable
          access.allowed-hosts=http://a        | http://a                        | no scheme
          access.allowed-origins=a.example     | a.example                       | a scheme and a host
          """)
  void aWrongSettingStopsTheStartWithACauseAndAnAction(
      String setting, String cause, String action) {
    assertRefused(runner.withPropertyValues("orrery." + setting), cause, action);
  }

  private WebApplicationContextRunner withVariables(Map<String, Object> variables) {
    return runner.withInitializer(
        context ->
            context
                .getEnvironment()
                .getPropertySources()
                .addFirst(
                    new SystemEnvironmentPropertySource("test-systemEnvironment", variables)));
  }

  @Test
  void variablesMaySpellANameEitherWayAndOthersAreLeftAlone() {
    withVariables(
            Map.of(
                "ORRERY_ACCESS_WRITE_TOKENS", "a,b",
                "ORRERY_ACCESS_READTOKENS_0", "c",
                "ORRERY_URL", "elsewhere",
                "ORRERY_SERVICE_HOST", "elsewhere",
                "ORRERY_METRICS_SERVICE_PORT", "1"))
        .withPropertyValues("orrery.access.allowedHosts[0]=sim")
        .run(
            context ->
                assertThat(context.getBean(AccessProperties.class))
                    .hasToString(
                        "AccessProperties[1 read tokens, 2 write tokens, open=false, hosts=[sim], origins=[]]"));
    assertRefused(
        withVariables(Map.of("ORRERY_ACCESS_WRITETOKEN", "s3cret")), "no setting", "write-tokens?");
  }

  /** The check comes before any port is bound. */
  @ParameterizedTest
  @CsvSource({
    "server.address=0.0.0.0, server.address is 0.0.0.0",
    "management.server.port=0, management.server.address is not set"
  })
  void withoutTokensItStartsOnLoopbackOnly(String setting, String cause, CapturedOutput log) {
    assertThatThrownBy(() -> new TestServer(setting).close())
        .isInstanceOf(FailureAnalyzedException.class);
    assertThat(log.getAll())
        .contains("APPLICATION FAILED TO START", cause, "orrery.access.write-tokens")
        .doesNotContain("\tat ");
  }

  @Test
  void everySettingIsDescribedForEditors() {
    Path metadata = Path.of("target/classes/META-INF/spring-configuration-metadata.json");
    JsonNode settings = JsonMapper.shared().readTree(metadata).get("properties");
    assertThat(settings).hasSizeGreaterThan(15);
    for (JsonNode setting : settings) {
      String name = setting.get("name").asString();
      if (name.startsWith("orrery.")) {
        assertThat(setting.has("description")).as("a @param for " + name).isTrue();
      }
    }
  }
}
