/** What all routes share: bodies, parameters, replies and problems. Not API. */
@NullMarked
package dev.orrery.service.internal.http;

import org.jspecify.annotations.NullMarked;
