package dev.orrery.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.data.TableChunk;
import dev.orrery.spec.internal.data.TableChunks;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/**
 * What one run gives, on its way into the CSV files: the chunks of its tables, and then a summary.
 * The file has its name only once it is whole. A table's columns are known only when all runs have
 * ended, since events may bring new ones.
 */
final class RunFile implements AutoCloseable {
  private final Path path;
  private final Path draft;
  private final DataOutputStream out;
  private final TableChunks waiting = new TableChunks();

  /** Gets the chunks of a file in order. */
  interface ChunkVisitor {
    void visit(String table, List<String> columns, String rows) throws IOException;
  }

  RunFile(Path path) throws IOException {
    this.path = path;
    this.draft = path.resolveSibling(path.getFileName() + ".part");
    this.out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(draft)));
  }

  void add(TableChunk chunk) {
    waiting.add(chunk);
    try {
      if (waiting.bytes() >= 1 << 20) {
        writeWaiting();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void writeWaiting() throws IOException {
    for (TableChunk chunk : waiting.drain()) {
      write(chunk.table);
      write(ExactJson.write(chunk.columns));
      write(chunk.text());
    }
  }

  private void write(String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  /** Ends it with a summary, which is a tree. */
  void finish(Object summary) throws IOException {
    writeWaiting();
    write("");
    write(ExactJson.write(summary));
    out.close();
    Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void close() throws IOException {
    out.close();
  }

  /** Shows the chunks of a whole file, and returns its summary. */
  static Node read(Path path, ChunkVisitor visitor) throws IOException {
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(Files.newInputStream(path)))) {
      for (String table = read(in); !table.isEmpty(); table = read(in)) {
        visitor.visit(
            table, ExactJson.read(read(in)).elements().stream().map(Node::text).toList(), read(in));
      }
      return ExactJson.read(read(in));
    }
  }

  private static String read(DataInputStream in) throws IOException {
    return new String(in.readNBytes(in.readInt()), UTF_8);
  }
}
