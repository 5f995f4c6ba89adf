package dev.orrery.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/**
 * The entry point of the {@code orrery} command. The exit status is 1 if a spec is invalid or a run
 * has failed, and 2 if the command line is invalid.
 */
@Command(
    name = "orrery",
    description = "Checks, runs and sweeps world specs, with no server.",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT)
public final class OrreryCommand {
  static final String VERSION =
      Objects.requireNonNullElse(
          OrreryCommand.class.getPackage().getImplementationVersion(), "unpackaged");

  private OrreryCommand() {}

  /** Runs the command and exits with its status. */
  public static void main(String[] args) {
    System.exit(execute(System.out, System.err, args));
  }

  static CommandLine commandLine(PrintStream out, PrintStream err) {
    return new CommandLine(new OrreryCommand())
        .addSubcommand(new CheckCommand(out))
        .addSubcommand(new RunCommand(out, err))
        .addSubcommand(new SweepCommand(err));
  }

  static int execute(PrintStream out, PrintStream err, String... args) {
    CommandLine command = commandLine(out, err);
    command.getCommandSpec().version("orrery " + VERSION);
    return command
        .setOut(new PrintWriter(out, true, UTF_8))
        .setErr(new PrintWriter(err, true, UTF_8))
        .setExecutionExceptionHandler(
            (failure, line, parsed) -> {
              Throwable cause =
                  failure instanceof UncheckedIOException ? failure.getCause() : failure;
              if (!(cause instanceof Refusal || cause instanceof IOException)) {
                throw failure;
              }
              err.println(
                  cause instanceof Refusal
                      ? cause.getMessage()
                      : "Cannot write the results: " + cause);
              return 1;
            })
        .execute(args);
  }
}
