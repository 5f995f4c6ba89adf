package com.example.skirmish

import org.springframework.boot.autoconfigure.SpringBootApplication
import org.springframework.boot.runApplication
import org.springframework.context.annotation.Bean
import org.springframework.security.config.Customizer.withDefaults
import org.springframework.security.config.annotation.web.builders.HttpSecurity
import org.springframework.security.web.SecurityFilterChain

/** A small real-time strategy game whose battlefield is a world. */
@SpringBootApplication(proxyBeanMethods = false)
class SkirmishApplication {
  @Bean fun rules(weather: Weather) = skirmish(weather::pace)

  @Bean
  fun security(http: HttpSecurity): SecurityFilterChain =
    http
      .authorizeHttpRequests {
        it.requestMatchers("/", "/error").permitAll().anyRequest().authenticated()
      }
      .httpBasic(withDefaults())
      // Its clients are programs, which keep no session.
      .csrf { it.ignoringRequestMatchers("/soldiers", "/attacks") }
      .build()
}

fun main(args: Array<String>) {
  runApplication<SkirmishApplication>(*args)
}
