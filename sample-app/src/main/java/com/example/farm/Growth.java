package com.example.farm;

import dev.orrery.ecs.Installation;
import dev.orrery.ecs.WorldModule;
import org.springframework.stereotype.Component;

@Component
class Growth implements WorldModule {
  record Crop(String kind, int heightCm) {}

  @Override
  public String getName() {
    return "growth";
  }

  @Override
  public void install(Installation installation) {
    var crops = installation.getWorld().query(Crop.class);
    installation
        .getWorld()
        .addSystem("grow", tick -> crops.update(crop -> new Crop(crop.kind, crop.heightCm + 1)));
  }
}
