package dev.orrery.service.test;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.boot.test.context.SpringBootTest;

/**
 * A {@link SpringBootTest} whose worlds are not stored, and start paused so that the test steps
 * them. Each test method begins with the worlds that the application had once it was started.
 *
 * <pre>{@code
 * @OrreryTest
 * class GrowthTest {
 *   @Test
 *   void grows(@Autowired Orrery orrery) {
 *     orrery.world("field").step(3);
 *   }
 * }
 * }</pre>
 *
 * <p>For other settings of the test, add {@code @SpringBootTest} beside it.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@SpringBootTest
public @interface OrreryTest {}
