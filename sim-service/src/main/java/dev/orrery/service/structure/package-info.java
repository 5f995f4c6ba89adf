/** The routes of trees and graphs. Not API. */
@NullMarked
package dev.orrery.service.structure;

import org.jspecify.annotations.NullMarked;
