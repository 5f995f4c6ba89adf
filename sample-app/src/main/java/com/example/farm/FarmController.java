package com.example.farm;

import com.example.farm.Growth.Crop;
import dev.orrery.ecs.Entity;
import dev.orrery.service.Orrery;
import dev.orrery.service.WorldHandle;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
class FarmController {
  private final WorldHandle field;
  private final JdbcClient database;

  FarmController(Orrery orrery, JdbcClient database) {
    this.field = orrery.world("field");
    this.database = database;
  }

  @GetMapping("/")
  String home() {
    return "Welcome to the farm";
  }

  @PostMapping("/crops")
  long plant(@RequestBody Crop crop) {
    return field.spawn(crop).id();
  }

  @GetMapping("/crops/{id}")
  Crop crop(@PathVariable long id) {
    return field.read(world -> world.get(new Entity(id), Crop.class));
  }

  @PostMapping("/harvests")
  int harvest(@RequestParam long id) {
    Crop crop = crop(id);
    field.despawn(new Entity(id));
    database.sql("insert into harvest values (?, ?)").params(crop.kind(), crop.heightCm()).update();
    return database.sql("select sum(height_cm) from harvest").query(Integer.class).single();
  }
}
