package dev.orrery.service.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.orrery.ecs.Snapshot;
import dev.orrery.service.testing.TestServer;
import dev.orrery.spec.internal.commands.Command;
import dev.orrery.spec.internal.commands.CommandFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Opens what each format version stored. If this fails, mend the code and never the fixtures. */
@ParameterizedClass
@ValueSource(ints = {1, FormatsTest.NEWEST})
class FormatsTest {
  static final int NEWEST = 2;
  static final Path FIXTURES = Path.of("src/test/formats");

  private static Path folder;
  private static List<String> writes;
  private static TestServer server;

  @Parameter int format;

  @BeforeParameterizedClassInvocation
  static void openACopy(int format, @TempDir Path store) throws IOException {
    folder = FIXTURES.resolve(String.valueOf(format));
    Path copy = Files.copy(folder.resolve("orrery.db"), store.resolve("orrery.db"));
    JdbcTemplate sql = new JdbcTemplate(new DriverManagerDataSource("jdbc:sqlite:" + copy.toUri()));
    // Or they would have expired.
    sql.update("UPDATE receipts SET given_at = ?", System.currentTimeMillis());
    writes =
        sql.query(
            "SELECT entry FROM journal WHERE entry NOT LIKE '%\"op\":\"check\"%' ORDER BY world, seq",
            (row, i) -> row.getString(1));
    server = new TestServer(new Freight(false, () -> {}), "orrery.store.directory=" + store);
  }

  @AfterParameterizedClassInvocation
  static void close() {
    if (server != null) {
      server.close();
    }
  }

  private List<String> worldsWithSnapshots() {
    return Contents.WITH_SNAPSHOTS.subList(0, format);
  }

  private static void assertListed(List<String> found, String listing) throws IOException {
    assertThat(found)
        .as(listing)
        .containsExactlyElementsOf(Files.readAllLines(folder.resolve(listing)));
  }

  @Test
  void eachSnapshotGivesItsWorld() throws IOException {
    for (String name : worldsWithSnapshots()) {
      byte[] snapshot = Files.readAllBytes(folder.resolve(name + ".orrery"));
      server.client().sendBytes("POST", "/api/worlds?name=copy", snapshot).expect(201);
      try {
        assertListed(Contents.ofWorld(server, "copy"), name + ".txt");
      } finally {
        server.client().delete("/api/worlds/copy");
      }
    }
  }

  @Test
  void eachJournalReplaysToThatWorldWhichIsSavedAsThoseBytes() throws IOException {
    for (String name : worldsWithSnapshots()) {
      Snapshot replayed = Contents.snapshotOf(server, name);
      if (name.equals("lagoon")) {
        server.client().world(name).get("/tables/track").at("rows").each("3").is("[1.5, 3]");
      }
      assertListed(Contents.ofWorld(server, name), name + ".txt");
      try (InputStream stored = Files.newInputStream(folder.resolve(name + ".orrery"))) {
        assertThat(bytesOf(replayed)).isEqualTo(bytesOf(Snapshot.read(stored)));
      }
    }
  }

  /** In the newest format, whichever it was read from. */
  private static byte[] bytesOf(Snapshot snapshot) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    snapshot.writeTo(bytes);
    return bytes.toByteArray();
  }

  @Test
  void theOtherWorldsTheSweepsAndTheReceiptsGoOn() throws IOException {
    assertListed(Contents.ofTheRest(server), "rest.txt");
  }

  @Test
  void eachWriteIsStillWrittenAsTheJournalHasIt() {
    assertThat(writes.stream().map(CommandFormat::read).map(CommandFormat::write))
        .containsExactlyElementsOf(writes.stream().map(FormatsTest::withoutCaller).toList());
  }

  private static String withoutCaller(String entry) {
    return entry.replaceFirst(",\"by\":\"[^\"]*\"}$", "}");
  }

  @Test
  void theNewestJournalHasEveryKindOfWrite() {
    assumeTrue(format == NEWEST);
    assertThat(
            writes.stream()
                .map(CommandFormat::read)
                .flatMap(
                    command ->
                        command instanceof Command.Sequence sequence
                            ? Stream.concat(Stream.of(command), sequence.commands().stream())
                            : Stream.of(command))
                .<Class<?>>map(Command::getClass)
                .distinct())
        .as("a new kind of write needs new fixtures")
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(Command.class.getPermittedSubclasses())
                .flatMap(
                    family ->
                        family.isSealed()
                            ? Stream.of(family.getPermittedSubclasses())
                            : Stream.of(family))
                // The journal keeps only the write inside it.
                .filter(kind -> kind != Command.Conditional.class)
                .toList());
  }
}
