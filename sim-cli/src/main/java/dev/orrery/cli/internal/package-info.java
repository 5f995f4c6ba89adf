/**
 * The {@code orrery} command line, which works on world specs without a server. {@link
 * OrreryCommand} is the entry point, and {@link CheckCommand}, {@link RunCommand} and {@link
 * SweepCommand} are its picocli subcommands. {@link SpecFile} and {@link SweepFile} read the input,
 * and {@link ResultFolder} writes the output.
 *
 * <p>The command's options and file formats are stable. These classes are not API.
 */
@NullMarked
package dev.orrery.cli.internal;

import org.jspecify.annotations.NullMarked;
