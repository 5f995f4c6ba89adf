/**
 * Parses JSON, JSON Lines, YAML and CSV text, with size limits and error messages written for the
 * document's author.
 *
 * <p>{@link Documents} is the entry point for JSON and YAML. It detects the encoding and the
 * format, and runs {@link JsonReader} or {@link YamlReader}, which build plain maps, lists and
 * scalars through {@link TreeBuilder}. {@link Sheet} parses CSV, and {@link GridText} parses grids
 * of numbers. {@link DocumentLimits} bounds the input, and {@link DocumentException} reports an
 * error with its line, column and JSON Pointer.
 *
 * <p>This package is shared with the service and is not API: it may change in any release.
 */
@NullMarked
package dev.orrery.spec.internal.document;

import org.jspecify.annotations.NullMarked;
