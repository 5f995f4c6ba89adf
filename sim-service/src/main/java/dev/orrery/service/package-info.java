/**
 * What a Spring Boot application that embeds Orrery uses: the bean {@link
 * dev.orrery.service.Orrery}. Beside {@code test}, no other package of this module is API.
 */
@NullMarked
package dev.orrery.service;

import org.jspecify.annotations.NullMarked;
