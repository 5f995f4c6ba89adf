/**
 * Adapts Tomcat so that streams can be written safely from other threads, both in the stand-alone
 * service and in an embedding application. {@link TomcatAutoConfiguration} installs the {@link
 * LockSharingProtocol}. Not API.
 */
@NullMarked
package dev.orrery.service.internal.tomcat;

import org.jspecify.annotations.NullMarked;
