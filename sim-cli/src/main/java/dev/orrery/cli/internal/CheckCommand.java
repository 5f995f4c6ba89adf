package dev.orrery.cli.internal;

import dev.orrery.ecs.WorldModule;
import dev.orrery.spec.internal.model.WorldDefinition;
import dev.orrery.spec.internal.model.WorldLimits;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description =
        "Prints the errors and warnings of specs and sweeps. The status is 1 if there is an error.")
final class CheckCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "A world spec or a sweep, as YAML or JSON.")
  private List<Path> files = new ArrayList<>();

  @Mixin private ModuleJars jars = new ModuleJars();

  private final PrintStream out;

  CheckCommand(PrintStream out) {
    this.out = out;
  }

  @Override
  public Integer call() throws IOException {
    List<WorldModule> modules = jars.load();
    int status = 0;
    for (Path path : files) {
      try {
        check(new SpecFile(path), modules);
      } catch (Refusal error) {
        out.println(error.getMessage());
        status = 1;
      }
    }
    return status;
  }

  private void check(SpecFile file, List<WorldModule> modules) {
    if (SweepFile.isSweep(file)) {
      new SweepFile(file, modules).warnings().forEach(out::println);
      return;
    }
    WorldDefinition.Built built =
        file.explaining(
            () ->
                new WorldDefinition(file.withFiles(file.root), Map.of())
                    .build(modules, WorldLimits.NONE));
    built
        .warnings()
        .forEach(warning -> out.println(file.warning(SpecFile.placeOf(warning), warning)));
    if (built.failure() != null) {
      throw new Refusal(
          file.line(List.of(), "error", String.valueOf(built.failure().getMessage())));
    }
  }
}
