/** The stand-alone application, with the settings that an embedding one must not get. Not API. */
@NullMarked
package dev.orrery.service.internal.app;

import org.jspecify.annotations.NullMarked;
