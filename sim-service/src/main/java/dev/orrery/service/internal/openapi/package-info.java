/**
 * Machine-readable descriptions of the service. {@link DocumentController} serves the OpenAPI
 * document and the JSON Schema of world specs, and {@link SpecSchemas} adapts that schema for
 * OpenAPI. Not API.
 */
@NullMarked
package dev.orrery.service.internal.openapi;

import org.jspecify.annotations.NullMarked;
