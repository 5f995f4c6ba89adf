/**
 * Who may use a world just now, and the threads that help it.
 *
 * <p>One thread at a time owns a world. Every operation first asks the {@code ThreadGuard}, which
 * refuses other threads, and writes at moments that allow none.
 *
 * <p>The owner may share work with the helpers of the {@code WorkerPool}. Code that can run beside
 * other code does so in a {@code ParallelScope}, which holds it to its declared {@code
 * SystemAccess} and keeps the writes that it must postpone. The scope's rules apply on one thread
 * too, which is why no result and no refusal depends on the number of threads.
 */
@NullMarked
package dev.orrery.ecs.internal.threads;

import org.jspecify.annotations.NullMarked;
