/** The service's auto-configuration and properties. This package alone is the API of the module. */
@NullMarked
package dev.orrery.service;

import org.jspecify.annotations.NullMarked;
