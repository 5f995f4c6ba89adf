/**
 * The HTTP routes for a world's content. {@link EntityController} reads and writes entities, with
 * {@link CsvImports} for CSV bodies. {@link QueryController} lists entities, {@link
 * DefinitionController} edits definitions, and {@link TableController} reads tables. Not API.
 */
@NullMarked
package dev.orrery.service.internal.entities;

import org.jspecify.annotations.NullMarked;
