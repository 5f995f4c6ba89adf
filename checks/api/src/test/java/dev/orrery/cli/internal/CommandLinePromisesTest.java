package dev.orrery.cli.internal;

import dev.orrery.service.testing.Promises;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** Holds the command {@code orrery} to checks/api/cli.txt. */
class CommandLinePromisesTest {
  @Test
  void eachListedCommandKeepsItsOptions() throws IOException {
    List<String> lines = new ArrayList<>();
    CommandLine orrery = OrreryCommand.commandLine(System.out, System.err);
    orrery
        .getSubcommands()
        .forEach(
            (name, command) -> {
              for (CommandLine.Model.ArgSpec argument : command.getCommandSpec().args()) {
                String label =
                    argument instanceof CommandLine.Model.OptionSpec option
                        ? option.longestName()
                        : argument.paramLabel();
                lines.add(
                    "orrery "
                        + name
                        + " "
                        + label
                        + ": "
                        + argument.type().getSimpleName()
                        + (argument.required() ? ", required" : ""));
              }
            });
    Promises.assertKept("cli.txt", lines);
  }
}
