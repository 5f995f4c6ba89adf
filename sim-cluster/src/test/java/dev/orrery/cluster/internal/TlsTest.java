package dev.orrery.cluster.internal;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.AccidentTest;
import dev.orrery.service.testing.Child;
import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.Promises;
import dev.orrery.service.testing.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three real nodes with TLS on both of their ports. */
@AccidentTest
class TlsTest {
  private static final String PASSWORD = "secret-of-a-test";

  @TempDir private Path folder;

  @Test
  void nodesSpeakTlsToEachOtherOnBothPorts() throws Exception {
    Child.run(
        folder,
        "sh",
        "-ec",
        """
        openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out node.pem -days 1 -subj /CN=node -addext subjectAltName=IP:127.0.0.1
        openssl pkcs12 -export -inkey key.pem -in node.pem -out node.p12 -passout pass:$0
        cp node.pem ca.pem
        cp node.p12 ca.p12
        """,
        PASSWORD);
    try (LocalCluster cluster =
        new LocalCluster(folder, new LocalCluster.Network() {}, documentedOptions())) {
      eventually(
          () -> {
            Tree members =
                curl(cluster.at(0), "/actuator/cluster").has("{settled: true}").at("members");
            assertThat(members.elements())
                .hasSize(LocalCluster.SIZE)
                .allMatch(member -> member.text("url").startsWith("https://"));
          });
      Tree report = curl(cluster.at(0), "/actuator/cluster");
      Promises.assertKept(
          "cluster.txt",
          Stream.concat(
                  ((Map<?, ?>) report.value()).keySet().stream().map(String::valueOf),
                  ((Map<?, ?>) report.at("members/0").value())
                      .keySet().stream().map(field -> "members[]." + field))
              .map(field -> "GET /actuator/cluster: " + field)
              .toList());
      curl(cluster.at(0), "/api/worlds", "-d", "{name: w, paused: true}");
      for (int node = 0; node < LocalCluster.SIZE; node++) {
        curl(cluster.at(node), "/api/worlds/w/entities", "-d", "{}").has("{ids: [%s]}", node + 1);
        curl(cluster.at(node), "/api/worlds").at("worlds").each("name").is("[w]");
        String handshake =
            "openssl s_client -CAfile ca.pem -cert node.pem -key key.pem -connect 127.0.0.1:"
                + cluster.ownPort(node);
        assertThat(Child.run(folder, "sh", "-c", handshake + " </dev/null"))
            .contains("Verification: OK");
      }
    }
  }

  /** The settings that the manual shows, all as system properties. */
  private static String[] documentedOptions() throws IOException {
    String page = Files.readString(Path.of("../docs/cluster.md"));
    String prefix =
        Pattern.compile("ssl=(\\S+)").matcher(page).results().findFirst().orElseThrow().group(1);
    return Pattern.compile("(\\$ssl|--server)\\.\\S+=\\S+")
        .matcher(page)
        .results()
        .map(
            option ->
                option
                    .group()
                    .replace("$ssl", prefix)
                    .replace("--", "-D")
                    .replace("$SECRET", PASSWORD))
        .toArray(String[]::new);
  }

  private Tree curl(Client node, String path, String... more) throws IOException {
    Stream<String> command =
        Stream.of("curl", "-fsS", "--cacert", "ca.pem", "https://127.0.0.1:" + node.port() + path);
    return Tree.parse(
        Child.run(folder, Stream.concat(command, Stream.of(more)).toArray(String[]::new)));
  }
}
