/** Benchmarks of the service as a process of its own, over sockets on loopback. */
@NullMarked
package dev.orrery.benchmarks.service;

import org.jspecify.annotations.NullMarked;
