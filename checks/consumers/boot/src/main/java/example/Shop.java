package example;

import dev.orrery.ecs.Installation;
import dev.orrery.ecs.WorldModule;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;

/** An application with its own routes, security, JSON settings and database, and Orrery in it. */
@SpringBootApplication
public class Shop {
  record Stock(long units) {}

  public static void main(String[] args) {
    SpringApplication.run(Shop.class, args);
  }

  @Bean
  SecurityFilterChain clerksOnly(HttpSecurity http) {
    return http.authorizeHttpRequests(
            routes -> routes.requestMatchers("/", "/error").permitAll().anyRequest().authenticated())
        .httpBasic(Customizer.withDefaults())
        .csrf(csrf -> csrf.disable())
        .build();
  }

  @Bean
  WorldModule sales() {
    return new WorldModule() {
      @Override
      public String getName() {
        return "sales";
      }

      @Override
      public void install(Installation installation) {
        var shelves = installation.getWorld().query(Stock.class);
        installation
            .getWorld()
            .addSystem("sell", tick -> shelves.update(stock -> new Stock(stock.units() - 1)));
      }
    };
  }
}
