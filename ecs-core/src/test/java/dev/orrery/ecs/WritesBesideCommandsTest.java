package dev.orrery.ecs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** In a system, a write to a component that is there does not wait for commands on others. */
class WritesBesideCommandsTest {
  record Hp(long value) {}

  record Hit() {}

  record Armed() {}

  record Ammo(int rounds) {}

  /** Each writes the victim's hp, and leaves a command waiting for it. */
  enum Attack {
    TYPED {
      @Override
      void strike(World world, Entity victim, long hp) {
        world.set(victim, new Hp(hp));
        world.set(victim, new Hit());
      }
    },
    STORE {
      @Override
      void strike(World world, Entity victim, long hp) {
        world.store(Hit.class).set(victim, new Hit());
        world.store(Hp.class).set(victim, new Hp(hp));
      }
    },
    NAMED {
      @Override
      void strike(World world, Entity victim, long hp) {
        world.set(victim, "hit", true);
        world.set(victim, "hp", Map.of("value", hp));
      }
    },
    ONE_PATCH {
      @Override
      void strike(World world, Entity victim, long hp) {
        world.patch(victim, Map.of("hit", true, "HP", Map.of("value", hp)));
      }
    },
    PATCH_THAT_REMOVES_WHAT_IS_ABSENT {
      @Override
      void strike(World world, Entity victim, long hp) {
        Map<String, Object> patch = new HashMap<>(Map.of("hit", true, "hp", Map.of("value", hp)));
        patch.put("armed", null);
        world.store(Armed.class);
        world.patch(victim, patch);
      }
    },
    ACCESSOR {
      @Override
      void strike(World world, Entity victim, long hp) {
        world.set(victim, new Hit());
        world.access().accessor("hp").edit(victim.id()).setLong(0, hp).commit();
      }
    },
    AFTER_A_MOVE_AMONG_SIBLINGS {
      @Override
      void strike(World world, Entity victim, long hp) {
        world.extension(Reference.class).move(victim, 0);
        TYPED.strike(world, victim, hp);
      }
    };

    abstract void strike(World world, Entity victim, long hp);
  }

  @ParameterizedTest
  @EnumSource
  void threeAttackersEachTakeTenPoints(Attack attack) {
    World world = World.builder().module(new Parents()).build();
    world.store(Hit.class);
    Entity victim = world.blueprint().set(new Hp(100)).set("parent", world.spawn()).spawn();
    world.addSystem(
        "attack",
        tick -> {
          for (int attacker = 0; attacker < 3; attacker++) {
            attack.strike(world, victim, world.get(victim, Hp.class).value - 10);
          }
          assertThat(world.contains(victim, Hit.class)).isFalse();
        });

    world.tick();

    assertThat(world.get(victim, Hp.class)).isEqualTo(new Hp(70));
    assertThat(world.contains(victim, Hit.class)).isTrue();
    assertThat(world.getSkippedCommands()).isZero();
  }

  private static World armoury() {
    return World.builder()
        .module(
            Snapshots.module(
                "armoury",
                1,
                installation ->
                    installation
                        .declare(Ammo.class)
                        .check(
                            (entity, ammo) -> {
                              if (ammo.rounds > 9
                                  && !installation.getWorld().contains(entity, "armed")) {
                                throw WorldException.invalid("Only the armed may carry that much.");
                              }
                            })))
        .build();
  }

  @Test
  void aCheckedWriteLandsAtOnceOrWaitsForTheCommandThatAllowsIt() {
    World world = armoury();
    Entity recruit = world.spawn(new Ammo(0));
    world.addSystem(
        "equip",
        tick -> {
          world.set(recruit, new Armed());
          world.patch(recruit, Map.of("ammo", Map.of("rounds", 4)));
          assertThat(world.get(recruit, Ammo.class)).isEqualTo(new Ammo(4));
          world.set(recruit, new Ammo(5));

          world.set(recruit, new Ammo(50));
          assertThat(world.get(recruit, Ammo.class)).isEqualTo(new Ammo(5));
        });

    world.tick();

    assertThat(world.get(recruit, Ammo.class)).isEqualTo(new Ammo(50));
  }

  @Test
  void aPatchThatAModuleMayRefuseWaitsWhole() {
    World world = armoury();
    Entity recruit = world.spawn(new Hp(100));
    world.addSystem(
        "equip",
        tick ->
            world.patch(recruit, Map.of("hp", Map.of("value", 1), "ammo", Map.of("rounds", 50))));

    world.tick();

    assertThat(world.getSkippedCommands()).isEqualTo(1);
    assertThat(world.get(recruit, Hp.class)).isEqualTo(new Hp(100));
  }

  @Test
  void aPatchThatMayNotQueueWritesNothing() {
    World world = World.builder().build();
    Entity victim = world.spawn(new Hp(100));
    world
        .addSystem("attack", tick -> Attack.ONE_PATCH.strike(world, victim, 1))
        .writes(Hp.class, Hit.class);

    assertThatThrownBy(world::tick).hasMessageContaining("commands()");
    assertThat(world.get(victim, Hp.class)).isEqualTo(new Hp(100));
  }
}
