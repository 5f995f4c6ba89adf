package dev.orrery.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.orrery.spec.internal.data.Csv;
import dev.orrery.spec.internal.data.Json;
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
 * The folder of a command's results: {@code samples.csv}, a CSV file for each table, and {@code
 * manifest.json}.
 */
final class Results {
  /** The file among the runs that tells which sweep they are of. */
  static final String SWEEP_MARK = "hash";

  private static final String SAMPLES = "samples";

  private final Path folder;

  /** The runs that have ended. It is deleted once the manifest is written. */
  final Path runs;

  final Path manifest;

  Results(Path folder, Set<String> tables) throws IOException {
    Set<String> files = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    files.add(SAMPLES);
    for (String table : tables) {
      if (!files.add(table)) {
        throw new Refusal(
            "The table '"
                + table
                + "' would share its file with the samples or another table. Rename it.");
      }
    }
    this.folder = folder;
    this.runs = Files.createDirectories(folder.resolve(".runs"));
    this.manifest = folder.resolve("manifest.json");
  }

  OutputStream openSamples() throws IOException {
    return Files.newOutputStream(folder.resolve(SAMPLES + ".csv"));
  }

  /**
   * Writes the tables of so many runs.
   *
   * @param known the first columns of each
   * @param header gives a file's header for a table's columns
   * @param heading for each run, what is done to its rows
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
   * Writes the manifest, which begins with the version and the spec's hash, and clears the runs
   * away.
   */
  void finish(String specHash, Map<String, @Nullable Object> rest) throws IOException {
    Map<String, @Nullable Object> all =
        Json.object("version", OrreryCommand.VERSION, "specHash", specHash);
    all.putAll(rest);
    Files.writeString(
        manifest,
        all.entrySet().stream()
            .map(entry -> "  " + Json.toText(entry.getKey()) + ": " + Json.toText(entry.getValue()))
            .collect(Collectors.joining(",\n", "{\n", "\n}\n")));
    clearRuns();
  }

  void clearRuns() throws IOException {
    try (Stream<Path> files = Files.list(runs)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
    Files.delete(runs);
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
