/**
 * Validates parsed documents, writes JSON, YAML and CSV, and imports CSV.
 *
 * <p>{@link Node} wraps a parsed value with its path, so that validation errors can name their
 * place. {@link TypeSpec} parses types, and {@link Catalog} holds named definitions. {@link Json},
 * {@link Yaml} and {@link Csv} write output for clients, while {@link ExactJson} is the lossless
 * format for storage.
 *
 * <p>{@link EntityImport} converts CSV to entity specs, and {@link EntityTable} does the reverse.
 * {@link TableChunk} carries the rows of recorded tables.
 *
 * <p>This package is shared with the service and is not API.
 */
@NullMarked
package dev.orrery.spec.internal.data;

import org.jspecify.annotations.NullMarked;
