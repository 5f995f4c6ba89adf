/** What streams need of Tomcat, in the service and in an application around it. Not API. */
@NullMarked
package dev.orrery.service.internal.tomcat;

import org.jspecify.annotations.NullMarked;
