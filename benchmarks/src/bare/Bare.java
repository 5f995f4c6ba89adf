import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.http.converter.autoconfigure.HttpMessageConvertersAutoConfiguration;
import org.springframework.boot.jackson.autoconfigure.JacksonAutoConfiguration;
import org.springframework.boot.tomcat.autoconfigure.servlet.TomcatServletWebServerAutoConfiguration;
import org.springframework.boot.webmvc.autoconfigure.DispatcherServletAutoConfiguration;
import org.springframework.boot.webmvc.autoconfigure.WebMvcAutoConfiguration;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/**
 * Spring MVC on Tomcat and nothing else: no meters, no security, no world. The service benchmark
 * runs this file with the service's libraries, so that the other benchmarks need no Spring.
 */
@RestController
@ImportAutoConfiguration({
  TomcatServletWebServerAutoConfiguration.class,
  DispatcherServletAutoConfiguration.class,
  WebMvcAutoConfiguration.class,
  HttpMessageConvertersAutoConfiguration.class,
  JacksonAutoConfiguration.class
})
public class Bare {
  public record Vector(double x, double y) {}

  public record Components(double health, Vector position, Vector velocity) {}

  public record Entity(long id, String key, Components components, long tick) {}

  private static final Map<String, Entity> ENTITIES =
      Map.of(
          "ship", new Entity(1, "ship", new Components(80, new Vector(1, 2), new Vector(3, 4)), 1));

  public static void main(String[] args) {
    // Spring looks this class up by name, and only the launcher's loader has it.
    Thread.currentThread().setContextClassLoader(Bare.class.getClassLoader());
    SpringApplication.run(Bare.class, args);
  }

  @GetMapping("/api/worlds/{world}/entities/{entity}")
  public Entity get(@PathVariable("world") String world, @PathVariable("entity") String key) {
    return ENTITIES.get(key);
  }
}
