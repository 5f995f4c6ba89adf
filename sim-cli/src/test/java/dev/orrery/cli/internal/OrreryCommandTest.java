package dev.orrery.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.Installation;
import dev.orrery.ecs.WorldModule;
import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.document.Documents;
import dev.orrery.spec.internal.document.Format;
import dev.orrery.spec.internal.model.SavedWorld;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.model.WorldDefinition;
import dev.orrery.spec.internal.model.WorldLimits;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OrreryCommandTest {
  private static final String OVEN =
      """
     name: oven
     resources: {power: 1}
     entities: [{key: a, components: {heat: 0}}]
     rules:
       - name: warm
         with: [heat]
         do:
           - increase: {heat: res.power}
           - {if: heat > 2, emit: {event: hot, data: {heat: heat}}}
     probes: {heat: entity('a').heat}
     invariants: {whole: entity('a').heat < 100}
     tables: {alarms: {event: hot}, last: {with: [heat], columns: {heat: heat}, every: end}}
     """;

  @TempDir private Path folder;

  private record Result(int status, String out, String err) {}

  /** A module that the jar of a test names. */
  public static final class Ticks implements WorldModule {
    @Override
    public String getName() {
      return "ticks";
    }

    @Override
    public void install(Installation installation) {
      installation.getWorld().getResources().set("answer", 42);
    }
  }

  /** Arguments are separated by spaces, and @ stands for the test's folder. */
  private Result orrery(String arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        OrreryCommand.execute(
            new PrintStream(out, true, UTF_8),
            new PrintStream(err, true, UTF_8),
            Stream.of(arguments.split(" "))
                .map(word -> word.replace("@", folder + File.separator))
                .toArray(String[]::new));
    return new Result(status, shown(out), shown(err));
  }

  private String shown(ByteArrayOutputStream bytes) {
    return bytes.toString(UTF_8).replace(folder + File.separator, "").replace("\r\n", "\n");
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text);
  }

  private List<String> lines(String name) throws IOException {
    return Files.readAllLines(folder.resolve(name));
  }

  private Node manifest(String out) throws IOException {
    return ExactJson.read(Files.readString(folder.resolve(out + "/manifest.json")));
  }

  @Test
  void checkPlacesErrorsAndWarningsInTheirFiles() throws IOException {
    write("good.yaml", OVEN);
    write("trap.yaml", "name: w\nprobes:\n  half: tick // 2\n");
    write("wrong.yaml", OVEN.replace("res.power}", "res.powr}"));
    write("broken.json", "{\"name\": \"w\",\n \"rules\": [}");
    write("sweep.yaml", "world: wrong.yaml\nticks: 1\n");
    write("files.yaml", "name: w\nentities:\n  - csv: none.csv\n");
    assertThat(orrery("check @good.yaml")).isEqualTo(new Result(0, "", ""));
    assertThat(orrery("check @trap.yaml").status).isZero();
    Result all =
        orrery("check @trap.yaml @wrong.yaml @broken.json @sweep.yaml @files.yaml @none.yaml");
    assertThat(all.status).isOne();
    assertThat(all.out.lines().map(line -> line.replaceFirst("(error|warning): .*", "$1")))
        .containsExactly(
            "trap.yaml:3:9: warning",
            "wrong.yaml:8:26: error",
            "broken.json:2:12: error",
            "wrong.yaml:8:26: error",
            "files.yaml:3:10: error",
            "none.yaml: There is no such file.");
  }

  @Test
  void runPrintsItsSamples() throws IOException {
    write("oven.yaml", OVEN);
    assertThat(orrery("run @oven.yaml --ticks 9 --set power=2 --until tick==2"))
        .isEqualTo(new Result(0, "tick,heat\n0,0.0\n1,2.0\n2,4.0\n", ""));
    assertThat(orrery("run @oven.yaml --ticks 1 --set powr=2").err)
        .contains("Did you mean 'power'?");
    assertThat(orrery("run @oven.yaml").status).isEqualTo(2);
  }

  @Test
  void aRunThatFailsStillWritesWhatItHas() throws IOException {
    write("oven.yaml", OVEN);
    Result result = orrery("run @oven.yaml --ticks 9 --seed 3 --set power=40 --out @out");
    assertThat(result.status).isOne();
    assertThat(result.err).contains("'whole' is false after tick 3");
    assertThat(lines("out/samples.csv")).containsExactly("tick,heat", "0,0.0", "1,40.0", "2,80.0");
    assertThat(lines("out/alarms.csv"))
        .containsExactly("tick,id,key,heat", "2,1,a,40.0", "3,1,a,80.0");
    assertThat(manifest("out").map())
        .containsEntry("seed", 3L)
        .containsEntry("stoppedBy", "failure");
    assertThat(folder.resolve("out").toFile().list())
        .containsExactlyInAnyOrder("samples.csv", "alarms.csv", "last.csv", "manifest.json");
  }

  /** The service's tests hold it to the same file. */
  @Test
  void eachExampleHasTheChecksumThatItHasInTheService() throws IOException {
    List<String> pinned =
        Files.readAllLines(
                Path.of("../sim-service/src/test/resources/example-checksums.properties"))
            .stream()
            .filter(line -> line.contains("="))
            .toList();
    assertThat(pinned).hasSameSizeAs(Path.of("../examples").toFile().list());
    for (String line : pinned) {
      String name = line.substring(0, line.indexOf('='));
      assertThat(orrery("run ../examples/" + name + ".yaml --ticks 200 --out @" + name).status)
          .isZero();
      assertThat(name + "=" + manifest(name).get("checksum").text()).isEqualTo(line);
    }
  }

  @Test
  void aSweepGoesOnWhereItHasStoppedAndMixesNoResults() throws IOException {
    write("oven.yaml", OVEN);
    write("sweep.yaml", "{world: oven.yaml, vary: {power: [1, 3, 60]}, ticks: 2}");
    // An earlier try has finished the first run, and was killed in the second.
    try (FinishedRuns.Writer earlier =
        new FinishedRuns.Writer(Files.createDirectories(folder.resolve("out/.runs")))) {
      earlier.finish(0, Map.of("samples", "[[2,-1.0,null,\"ticks\",0]]", "checksum", ""));
      earlier.finish(1, Map.of());
    }
    File cut = folder.resolve("out/.runs").toFile().listFiles()[0];
    Files.write(
        cut.toPath(), Arrays.copyOf(Files.readAllBytes(cut.toPath()), (int) cut.length() - 1));
    Result result = orrery("sweep @sweep.yaml --out @out");
    assertThat(result.err).contains("3 of 3 runs", "1 of the runs have failed");
    assertThat(lines("out/samples.csv"))
        .hasSize(4)
        .startsWith(
            "run,seed,power,tick,heat,error,stoppedBy,skipped",
            "0,0,1,2,-1.0,,ticks,0",
            "1,0,3,2,6.0,,ticks,0");
    assertThat(lines("out/last.csv"))
        .containsExactly("run,seed,power,tick,id,key,heat", "1,0,3,2,1,a,6.0");
    assertThat(orrery("sweep @sweep.yaml --out @out").err).contains("already");
    write("oven.yaml", OVEN.replace("heat: 0", "heat: 1"));
    assertThat(orrery("sweep @sweep.yaml --out @out").err).contains("another sweep");
  }

  @Test
  void aSweepGoesOnFromASnapshot() throws IOException {
    Simulation oven =
        new WorldDefinition(
                Node.root(Documents.read(OVEN, Format.YAML, DocumentLimits.DEFAULT)), Map.of())
            .build(List.of(), WorldLimits.DEFAULT)
            .simulation();
    oven.tick();
    try (OutputStream out = Files.newOutputStream(folder.resolve("oven.orrery"))) {
      SavedWorld.of(oven, Map.of("name", "oven")).toSnapshot().writeTo(out);
    }
    write("sweep.yaml", "{from: {snapshot: oven.orrery}, set: {power: 10}, ticks: 2}");
    assertThat(orrery("sweep @sweep.yaml --out @out").status).isZero();
    assertThat(lines("out/samples.csv")).endsWith("0,0,3,21.0,,ticks,0");
  }

  @Test
  void aJarOffersModules() throws IOException {
    try (JarOutputStream jar =
        new JarOutputStream(Files.newOutputStream(folder.resolve("ticks.jar")))) {
      jar.putNextEntry(new JarEntry("META-INF/services/" + WorldModule.class.getName()));
      jar.write(Ticks.class.getName().getBytes(UTF_8));
    }
    write("w.yaml", "{name: w, modules: [ticks], probes: {answer: res.answer}}");
    assertThat(orrery("run @w.yaml --ticks 0").err).contains("Unknown module 'ticks'");
    assertThat(orrery("run @w.yaml --ticks 0 --module @ticks.jar").out)
        .isEqualTo("tick,answer\n0,42.0\n");
  }

  @Test
  void resultsReplaceEarlierResultsAndNoOtherFile() throws IOException {
    write("oven.yaml", OVEN);
    write("alarms.csv", "mine");
    assertThat(orrery("run @oven.yaml --ticks 1 --out @").err)
        .contains("alarms.csv: The results would overwrite");
    assertThat(lines("alarms.csv")).containsExactly("mine");

    assertThat(orrery("run @oven.yaml --ticks 1 --out @out").status).isZero();
    write("oven.yaml", OVEN.replace("alarms:", "bells:"));
    assertThat(orrery("run @oven.yaml --ticks 1 --out @out").status).isZero();
    assertThat(folder.resolve("out").toFile().list())
        .containsExactlyInAnyOrder("samples.csv", "bells.csv", "last.csv", "manifest.json");

    write("sweep.yaml", "{world: oven.yaml, ticks: 1}");
    assertThat(orrery("sweep @sweep.yaml --out @swept").status).isZero();
    assertThat(orrery("run @oven.yaml --ticks 1 --out @swept").err).contains("results of a sweep");
    Files.delete(folder.resolve("swept/last.csv"));
    assertThat(orrery("sweep @sweep.yaml --out @swept").err).contains("last.csv is missing");
    assertThat(lines("swept/last.csv")).hasSize(2);
  }

  @Test
  void lineEndsDoNotChangeASpecsHashAndEachBadCellIsNamed() throws IOException {
    write("w.yaml", "{name: w, components: {age: int}, entities: {csv: people.csv}}");
    write("people.csv", "age\n1\n");
    orrery("run @w.yaml --ticks 0 --out @unix");
    write("people.csv", "age\r\n1\r\n");
    orrery("run @w.yaml --ticks 0 --out @windows");
    assertThat(manifest("windows").get("specHash").text())
        .isEqualTo(manifest("unix").get("specHash").text());
    write("people.csv", "age\nx\ny\n");
    assertThat(orrery("check @w.yaml").out).contains("In line 2", "In line 3");
  }
}
