/**
 * Test support for applications that embed Orrery. Annotate a test class with {@link OrreryTest} to
 * get fresh, paused worlds in each test method.
 */
@NullMarked
package dev.orrery.service.test;

import org.jspecify.annotations.NullMarked;
