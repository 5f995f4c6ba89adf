package dev.orrery.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.orrery.spec.internal.data.Csv;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.data.TableChunk;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The output folder of a command, which holds {@code samples.csv}, a CSV file for each table, and
 * {@code manifest.json}. The manifest is written last, so it shows that the command finished.
 */
final class ResultFolder {
  /**
   * The name of the file in {@link #runs} that holds the hash of the sweep to which the runs
   * belong.
   */
  static final String SWEEP_MARK = "hash";

  /** The name of the file in {@link #runs} that lists the result files being written. */
  private static final String CLAIMED = "files";

  private static final String SAMPLES = "samples";

  private final Path folder;
  private final List<String> files;

  /** The temporary folder of finished runs. It is deleted once the manifest is written. */
  final Path runs;

  private final Path manifest;

  ResultFolder(Path folder, Set<String> tables) {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    names.add(SAMPLES);
    for (String table : tables) {
      if (!names.add(table)) {
        throw new Refusal(
            "The table '"
                + table
                + "' would share its file with the samples or another table. Rename it.");
      }
    }
    this.folder = folder;
    this.files =
        Stream.concat(Stream.of(SAMPLES), tables.stream()).map(name -> name + ".csv").toList();
    this.runs = folder.resolve(".runs");
    this.manifest = folder.resolve("manifest.json");
  }

  /**
   * Returns the manifest of the last command that finished in this folder, or an absent node if
   * there is none.
   */
  Node earlier() {
    if (!Files.exists(manifest)) {
      return Node.root(null);
    }
    Node found = new SpecFile(manifest).root;
    if (!(found.value() instanceof Map<?, ?> keys && keys.containsKey("specHash"))) {
      throw inTheWay(manifest);
    }
    return found;
  }

  /** Returns the first result file that does not exist, or null if all exist. */
  @Nullable Path missing() {
    return files.stream()
        .map(folder::resolve)
        .filter(file -> !Files.exists(file))
        .findFirst()
        .orElse(null);
  }

  /**
   * Prepares the folder by deleting the results of the previous command. It refuses to overwrite
   * any other file, since that may be input data of a spec.
   */
  void claim() throws IOException {
    Path claimed = runs.resolve(CLAIMED);
    Set<String> ours =
        new TreeSet<>(Files.exists(claimed) ? Files.readAllLines(claimed) : List.of());
    earlier().get("files").elements().forEach(name -> ours.add(name.text()));
    for (String name : files) {
      if (Files.exists(folder.resolve(name)) && !ours.contains(name)) {
        throw inTheWay(folder.resolve(name));
      }
    }
    Files.createDirectories(runs);
    try (Stream<Path> all = Files.list(folder)) {
      for (Path file : all.filter(file -> ours.contains(file.getFileName().toString())).toList()) {
        Files.delete(file);
      }
    }
    Files.deleteIfExists(manifest);
    Files.write(claimed, files);
  }

  private static Refusal inTheWay(Path file) {
    return new Refusal(
        file
            + ": The results would overwrite this file, which is not an earlier result. Give --out another folder.");
  }

  OutputStream openSamples() throws IOException {
    return Files.newOutputStream(folder.resolve(SAMPLES + ".csv"));
  }

  /**
   * Writes a CSV file for each table, with the rows of the first {@code count} runs.
   *
   * @param known the columns that each table starts with, before those that runs have added
   * @param header returns the header row for a table's name and columns
   * @param heading returns, for a run's number, the function to apply to each of its rows
   */
  void writeTables(
      FinishedRuns finished,
      int count,
      Map<String, List<String>> known,
      BiFunction<String, List<String>, List<String>> header,
      IntFunction<UnaryOperator<List<@Nullable Object>>> heading)
      throws IOException {
    Map<String, Set<String>> all = new TreeMap<>();
    known.forEach((table, columns) -> all.put(table, new LinkedHashSet<>(columns)));
    for (int run = 0; run < count && !all.isEmpty(); run++) {
      finished.read(run, (table, columns, rows) -> requireNonNull(all.get(table)).addAll(columns));
    }
    for (Map.Entry<String, Set<String>> wanted : all.entrySet()) {
      List<String> columns = List.copyOf(wanted.getValue());
      try (OutputStream out = Files.newOutputStream(folder.resolve(wanted.getKey() + ".csv"))) {
        Csv csv = new Csv(out);
        csv.row(header.apply(wanted.getKey(), columns));
        for (int run = 0; run < count; run++) {
          UnaryOperator<List<@Nullable Object>> headed = heading.apply(run);
          finished.read(
              run,
              (table, own, rows) -> {
                for (List<@Nullable Object> row :
                    table.equals(wanted.getKey())
                        ? TableChunk.read(rows, own, columns).map(headed).toList()
                        : List.<List<@Nullable Object>>of()) {
                  csv.row(row);
                }
              });
        }
        csv.flush();
      }
    }
  }

  /**
   * Writes the manifest, starting with the version and the spec's hash, and deletes the temporary
   * runs.
   */
  void finish(String specHash, Map<String, @Nullable Object> rest) throws IOException {
    Map<String, @Nullable Object> all =
        Json.object("version", OrreryCommand.VERSION, "specHash", specHash, "files", files);
    all.putAll(rest);
    Files.writeString(
        manifest,
        all.entrySet().stream()
            .map(entry -> "  " + Json.toText(entry.getKey()) + ": " + Json.toText(entry.getValue()))
            .collect(Collectors.joining(",\n", "{\n", "\n}\n")));
    clearRuns();
  }

  private void clearRuns() throws IOException {
    try (Stream<Path> all = Files.list(runs)) {
      for (Path file : all.toList()) {
        Files.delete(file);
      }
    }
    Files.delete(runs);
  }

  /** Deletes the runs that an interrupted command has left behind. */
  void dropRuns() throws IOException {
    clearRuns();
    Files.write(Files.createDirectory(runs).resolve(CLAIMED), files);
  }

  static String sha256(String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JDK has SHA-256", e);
    }
  }
}
