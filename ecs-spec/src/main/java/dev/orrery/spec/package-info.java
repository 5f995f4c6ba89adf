/** Loads worlds from JSON or YAML. This package alone is the API of the module. */
@NullMarked
package dev.orrery.spec;

import org.jspecify.annotations.NullMarked;
