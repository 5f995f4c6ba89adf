package com.example.farm;

import static org.springframework.security.config.Customizer.withDefaults;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;

/** A farm shop whose field is a world. */
@SpringBootApplication
public class FarmApplication {
  /** Starts it. */
  public static void main(String[] args) {
    SpringApplication.run(FarmApplication.class, args);
  }

  @Bean
  SecurityFilterChain security(HttpSecurity http) {
    return http.authorizeHttpRequests(
            requests ->
                requests.requestMatchers("/", "/error").permitAll().anyRequest().authenticated())
        .httpBasic(withDefaults())
        // Its clients are programs, which keep no session.
        .csrf(csrf -> csrf.ignoringRequestMatchers("/crops", "/harvests"))
        .build();
  }
}
