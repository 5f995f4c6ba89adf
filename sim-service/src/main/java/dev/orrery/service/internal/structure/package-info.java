/** The routes of trees and graphs. Not API. */
@NullMarked
package dev.orrery.service.internal.structure;

import org.jspecify.annotations.NullMarked;
