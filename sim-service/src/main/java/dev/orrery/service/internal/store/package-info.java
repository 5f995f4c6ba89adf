/** The database that holds journals, snapshots and receipts, and the commits to it. Not API. */
@NullMarked
package dev.orrery.service.internal.store;

import org.jspecify.annotations.NullMarked;
