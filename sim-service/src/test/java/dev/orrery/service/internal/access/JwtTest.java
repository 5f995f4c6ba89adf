package dev.orrery.service.internal.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JwtTest {
  private static final String PREFIX = "spring.security.oauth2.resourceserver.jwt.";

  private final RSAKey key = newKey();

  private static RSAKey newKey() {
    try {
      return new RSAKeyGenerator(2048).generate();
    } catch (JOSEException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String jwt(
      RSAKey signer, String subject, String scope, String audience, long seconds)
      throws JOSEException {
    SignedJWT jwt =
        new SignedJWT(
            new JWSHeader(JWSAlgorithm.RS256),
            new JWTClaimsSet.Builder()
                .subject(subject)
                .claim("scope", scope)
                .audience(audience)
                .claim("exp", Instant.now().getEpochSecond() + seconds)
                .build());
    jwt.sign(new RSASSASigner(signer));
    return jwt.serialize();
  }

  @Test
  void aSubjectJoinsAndScopesStandForTokens(@TempDir Path folder)
      throws IOException, JOSEException {
    Path pem = folder.resolve("key.pem");
    Files.writeString(
        pem,
        "-----BEGIN PUBLIC KEY-----\n"
            + Base64.getEncoder().encodeToString(key.toPublicKey().getEncoded())
            + "\n-----END PUBLIC KEY-----\n");
    try (TestServer server =
        new TestServer(PREFIX + "public-key-location=" + pem.toUri(), PREFIX + "audiences=game")) {
      Client world =
          server
              .client()
              .bearing(jwt(key, "host", "orrery.write", "game", 600))
              .createWorld("w", "components: {label: string}, players: {name: label}");
      Client reader = world.bearing(jwt(key, "guest", "openid orrery.read", "game", 600));
      reader.get("/entities");
      reader.send("POST", "/step").problem(403);

      Client ann = world.bearing(jwt(key, "ann", "", "game", 600));
      ann.send("GET", "/entities").problem(403);
      assertThat(server.client().bearing(ann.token()).send("GET", "/actuator/health").text())
          .doesNotContain("components");
      ann.send("POST", "/players").expect(201).has("{entity: 1}");
      ann.send("POST", "/players", "{name: bo}").expect(201).has("{entity: 1}");
      world
          .bearing(jwt(key, "bo", "", "game", 600))
          .send("POST", "/players", "{name: ann}")
          .expect(201)
          .has("{entity: 2}");
      world.components(1).is("{label: ann}");

      for (String wrong :
          Arrays.asList(
              null,
              jwt(key, "ann", "orrery.write", "game", -600),
              jwt(key, "ann", "orrery.write", "shop", 600),
              jwt(newKey(), "ann", "orrery.write", "game", 600))) {
        world.bearing(wrong).send("GET", "/entities").problem(401);
        world.bearing(wrong).send("POST", "/players", "{name: ann}").problem(401);
      }
    }
  }

  @Test
  void keysComeFromAUrlAndWhileThatFailsNobodyIsLetIn() throws IOException, JOSEException {
    AtomicBoolean up = new AtomicBoolean();
    HttpServer issuer =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    issuer.createContext(
        "/keys",
        exchange -> {
          byte[] keys = new JWKSet(key.toPublicJWK()).toString().getBytes(UTF_8);
          exchange.sendResponseHeaders(up.get() ? 200 : 500, keys.length);
          exchange.getResponseBody().write(keys);
          exchange.close();
        });
    issuer.start();
    try (TestServer server =
        new TestServer(
            PREFIX + "jwk-set-uri=http://127.0.0.1:" + issuer.getAddress().getPort() + "/keys")) {
      Client reader = server.client().bearing(jwt(key, "guest", "orrery.read", "game", 600));
      reader.send("GET", "/api/worlds").problem(503);
      up.set(true);
      reader.get("/api/worlds").is("{worlds: []}");
    } finally {
      issuer.stop(0);
    }
  }
}
