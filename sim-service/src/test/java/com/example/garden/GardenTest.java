package com.example.garden;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Installation;
import dev.orrery.ecs.Registration;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldModule;
import dev.orrery.service.EventFilter;
import dev.orrery.service.Orrery;
import dev.orrery.service.WorldEvent;
import dev.orrery.service.WorldHandle;
import dev.orrery.service.test.OrreryTest;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;
import org.springframework.test.context.TestPropertySource;

/** An application as docs/spring.md shows it, and the ways to test one. */
@TestPropertySource(properties = "orrery.worlds.field.spec=classpath:com/example/garden/field.yaml")
@OrreryTest
class GardenTest {
  record Crop(double heightCm) {}

  static class Weather {
    double rainfall() {
      return 2;
    }
  }

  @Component
  static class Growth implements WorldModule {
    private final Weather weather;

    Growth(Weather weather) {
      this.weather = weather;
    }

    @Override
    public String getName() {
      return "growth";
    }

    @Override
    public void install(Installation installation) {
      World world = installation.getWorld();
      Supplier<Double> rain = installation.input("rain", Double.class, weather::rainfall);
      var crops = world.query(Crop.class);
      world.addSystem("grow", tick -> crops.update(crop -> new Crop(crop.heightCm() + rain.get())));
    }
  }

  static class Alarm {
    final List<String> pages = new CopyOnWriteArrayList<>();

    @EventListener
    void page(WorldEvent.Failed failure) {
      pages.add(failure.world() + ": " + failure.message());
    }
  }

  @SpringBootConfiguration
  @EnableAutoConfiguration
  @Import({Weather.class, Growth.class, Alarm.class})
  static class Garden {}

  @Autowired Orrery orrery;

  @RepeatedTest(2)
  void eachTestBeginsWithTheSamePausedWorld() {
    assertThat(orrery.worldNames()).containsExactly("field");
    WorldHandle field = orrery.world("field");
    Entity rye = field.spawnWithKey("rye", new Crop(5));
    assertThat(field.step(3)).isEqualTo(3);
    Crop grown = field.read(world -> world.get(rye, Crop.class));
    assertThat(grown).isEqualTo(new Crop(11));
    assertThat(orrery.create("name: other").step(1)).isEqualTo(1);
  }

  @Test
  void listenersHear(@Autowired Alarm alarm) {
    WorldHandle field = orrery.world("field");
    List<Crop> ripe = new CopyOnWriteArrayList<>();
    Registration harvest =
        field.subscribe(
            EventFilter.all().with(Crop.class).where("crop.heightCm > 100"),
            event -> {
              if (event instanceof WorldEvent.Added added) {
                ripe.add(added.entity().getOrNull(Crop.class));
              }
            });
    field.spawn(new Crop(97));
    field.step(3);
    eventually(() -> assertThat(ripe).containsExactly(new Crop(101)));
    harvest.close();

    WorldHandle restless =
        orrery.create(
            "{name: r, components: {n: int}, rules: [{name: up, with: [n], observe: [add, change], do: [{increase: {n: 1}}]}], entities: [{components: {n: 0}}]}");
    eventually(
        () ->
            assertThat(alarm.pages)
                .singleElement()
                .asString()
                .startsWith(restless.getName() + ": Observers were still writing"));
  }

  @Test
  void aContextThatTheTestFrameworkPausesGoesOnAfterwards(
      @Autowired ConfigurableApplicationContext beans) {
    beans.pause();
    beans.restart();
    assertThat(orrery.world("field").step(1)).isEqualTo(1);
  }

  @Test
  void anApplicationWithNoWebServerHasWorldsToo() {
    try (ConfigurableApplicationContext beans =
        SpringApplication.run(
            Garden.class,
            "--spring.main.web-application-type=none",
            "--orrery.access.open=false")) {
      WorldHandle world =
          beans.getBean(Orrery.class).create("{name: w, paused: true, modules: [growth]}");
      Entity oat = world.spawn(new Crop(0));
      world.step(1);
      assertThat(world.<Crop>read(it -> it.get(oat, Crop.class))).isEqualTo(new Crop(2));
    }
  }
}
