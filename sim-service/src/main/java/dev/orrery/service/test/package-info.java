/** Support for the tests of an application that embeds Orrery. */
@NullMarked
package dev.orrery.service.test;

import org.jspecify.annotations.NullMarked;
