package dev.orrery.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.data.TableChunk;
import dev.orrery.spec.internal.data.TableChunks;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Reads the temporary files in which finished runs are kept until the CSV files are written. The
 * CSV files cannot be written earlier, because events may add columns to a table in any run.
 *
 * <p>Each worker thread appends to its own file through a {@link Writer}. A file is a sequence of
 * records, each made of three length-prefixed strings. A run has one record for each table chunk
 * (table name, columns, rows), followed by an end record (an empty string, the run's number, its
 * summary). An interrupted run has no end record and is ignored.
 */
final class FinishedRuns implements AutoCloseable {
  private static final String SUFFIX = ".runs";

  private record Place(FileChannel file, long offset) {}

  /** Receives the table chunks of a run, in order. */
  interface ChunkVisitor {
    void visit(String table, List<String> columns, String rows) throws IOException;
  }

  private final List<FileChannel> files = new ArrayList<>();
  private final Map<Integer, Place> places = new HashMap<>();

  /** Opens the run files in a folder and indexes the complete runs in them. */
  FinishedRuns(Path folder) throws IOException {
    try (Stream<Path> all = Files.list(folder)) {
      for (Path path : all.filter(file -> file.toString().endsWith(SUFFIX)).toList()) {
        files.add(FileChannel.open(path));
      }
    }
    for (FileChannel file : files) {
      index(file);
    }
  }

  private void index(FileChannel file) throws IOException {
    DataInputStream in = open(new Place(file, 0));
    try {
      for (long start = 0, at = 0; ; ) {
        byte[] table = read(in);
        byte[] second = read(in);
        at += 3L * Integer.BYTES + table.length + second.length + read(in).length;
        if (table.length == 0) {
          places.put(Integer.valueOf(new String(second, UTF_8)), new Place(file, start));
          start = at;
        }
      }
    } catch (EOFException | NumberFormatException end) {
      // This is the end of the file, or an incomplete run, which is ignored.
    }
  }

  boolean has(int run) {
    return places.containsKey(run);
  }

  /** Passes each chunk of a run to the visitor, and returns the run's summary. */
  Node read(int run, ChunkVisitor visitor) throws IOException {
    DataInputStream in = open(requireNonNull(places.get(run)));
    while (true) {
      String table = new String(read(in), UTF_8);
      Node second = ExactJson.read(new String(read(in), UTF_8));
      String third = new String(read(in), UTF_8);
      if (table.isEmpty()) {
        return ExactJson.read(third);
      }
      visitor.visit(table, second.elements().stream().map(Node::text).toList(), third);
    }
  }

  private static DataInputStream open(Place place) throws IOException {
    return new DataInputStream(
        new BufferedInputStream(Channels.newInputStream(place.file.position(place.offset))));
  }

  private static byte[] read(DataInputStream in) throws IOException {
    int length = in.readInt();
    byte[] bytes = in.readNBytes(Math.max(0, length));
    if (bytes.length != length) {
      throw new EOFException();
    }
    return bytes;
  }

  @Override
  public void close() throws IOException {
    for (FileChannel file : files) {
      file.close();
    }
  }

  /** Appends runs to a new file in the folder. Each thread needs its own writer. */
  static final class Writer implements AutoCloseable {
    private final DataOutputStream out;
    private final TableChunks waiting = new TableChunks();

    Writer(Path folder) throws IOException {
      out =
          new DataOutputStream(
              new BufferedOutputStream(
                  Files.newOutputStream(Files.createTempFile(folder, "", SUFFIX))));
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

    /**
     * Writes the end record that marks a run as complete. The summary is a tree of maps, lists and
     * scalars.
     */
    void finish(int run, Object summary) throws IOException {
      writeWaiting();
      write("", Integer.toString(run), ExactJson.write(summary));
      out.flush();
    }

    private void writeWaiting() throws IOException {
      for (TableChunk chunk : waiting.drain()) {
        write(chunk.table, ExactJson.write(chunk.columns), chunk.text());
      }
    }

    private void write(String... texts) throws IOException {
      for (String text : texts) {
        byte[] bytes = text.getBytes(UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
      }
    }

    @Override
    public void close() throws IOException {
      out.close();
    }
  }
}
