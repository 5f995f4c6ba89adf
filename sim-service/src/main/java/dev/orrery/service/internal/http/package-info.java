/**
 * The HTTP infrastructure that all controllers share. {@link RequestBudget} bounds the memory and
 * threads that requests use. {@link BodyIntake} receives request bodies, {@link Bodies} parses
 * them, and {@link Parameters} parses query strings. Controllers return a {@link Reply} or throw a
 * {@link Problem}. Not API.
 */
@NullMarked
package dev.orrery.service.internal.http;

import org.jspecify.annotations.NullMarked;
