package dev.orrery.service.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.Snapshot;
import dev.orrery.service.internal.commands.Command;
import dev.orrery.service.internal.commands.CommandFormat;
import dev.orrery.service.internal.commands.EntityCommand;
import dev.orrery.service.internal.commands.PlayerCommand;
import dev.orrery.service.internal.memory.MemoryAccount;
import dev.orrery.service.internal.worlds.Worlds;
import dev.orrery.service.testing.TestServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/**
 * Opens what format version 1 stored. If this fails, mend the code and never the fixtures. The
 * checks of what is written now belong with the fixtures of the newest format.
 */
class FormatsTest {
  static final Path FIXTURES = Path.of("src/test/formats");
  private static final Path FIRST = FIXTURES.resolve("1");

  @TempDir private static Path store;
  private static List<String> writes;
  private static TestServer server;

  @BeforeAll
  static void openACopy() throws IOException {
    Path copy = Files.copy(FIRST.resolve("orrery.db"), store.resolve("orrery.db"));
    JdbcTemplate sql = new JdbcTemplate(new DriverManagerDataSource("jdbc:sqlite:" + copy.toUri()));
    // Or they would have expired.
    sql.update("UPDATE receipts SET given_at = ?", System.currentTimeMillis());
    writes =
        sql.query(
            "SELECT entry FROM journal WHERE entry NOT LIKE '%\"op\":\"check\"%' ORDER BY world, seq",
            (row, i) -> row.getString(1));
    server = new TestServer(new Freight(false, () -> {}), "orrery.store.directory=" + store);
  }

  @AfterAll
  static void close() {
    if (server != null) {
      server.close();
    }
  }

  private static void assertListed(List<String> found, String listing) throws IOException {
    assertThat(found)
        .as(listing)
        .containsExactlyElementsOf(Files.readAllLines(FIRST.resolve(listing)));
  }

  @Test
  void theSnapshotGivesItsWorld() throws IOException {
    byte[] snapshot = Files.readAllBytes(FIRST.resolve("harbour.orrery"));
    server.client().sendBytes("POST", "/api/worlds?name=copy", snapshot).expect(201);
    try {
      assertListed(Contents.ofWorld(server, "copy"), "harbour.txt");
    } finally {
      server.client().delete("/api/worlds/copy");
    }
  }

  @Test
  void theJournalReplaysToThatWorldWhichIsSavedAsThoseBytes() throws IOException {
    Snapshot replayed =
        server
            .bean(Worlds.class)
            .save("harbour", null, server.bean(MemoryAccount.class).open())
            .join()
            .toSnapshot();
    assertListed(Contents.ofWorld(server, "harbour"), "harbour.txt");
    try (InputStream first = Files.newInputStream(FIRST.resolve("harbour.orrery"))) {
      assertThat(bytesOf(replayed)).isEqualTo(bytesOf(Snapshot.read(first)));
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
  void everyKindOfWriteIsInTheJournalAsItIsWrittenNow() {
    List<Command> commands = writes.stream().map(CommandFormat::read).toList();
    assertThat(commands.stream().map(CommandFormat::write)).containsExactlyElementsOf(writes);
    assertThat(commands.stream().<Class<?>>map(Command::getClass).distinct())
        .as("a new kind of write needs new fixtures")
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(Command.class.getPermittedSubclasses())
                // Format 2 has brought these.
                .filter(Class::isSealed)
                .filter(family -> family != PlayerCommand.class)
                .flatMap(family -> Stream.of(family.getPermittedSubclasses()))
                .filter(kind -> kind != EntityCommand.Merge.class)
                .toList());
  }
}
