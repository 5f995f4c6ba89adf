package dev.orrery.benchmarks.models;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Schelling on plain arrays: a grid of kinds with an empty border, and a count that stops early.
 */
final class ArraysSchelling implements Run {
  private static final int REACH = MasonSchelling.REACH;

  private final SplittableRandom random;
  private final int side;
  private final int width;

  /** The kind in each cell, plus 1. */
  private final byte[] town;

  private final int[] homes;
  private final int[] order;

  ArraysSchelling(int count, int side, int seed) {
    this.random = new SplittableRandom(seed);
    this.side = side;
    this.width = side + 2 * REACH;
    town = new byte[width * width];
    homes = new int[count];
    order = new int[count];
    for (int i = 0; i < count; i++) {
      homes[i] = emptyCell();
      town[homes[i]] = (byte) (1 + i % 2);
    }
  }

  private int emptyCell() {
    int cell;
    do {
      cell = (REACH + random.nextInt(side)) * width + REACH + random.nextInt(side);
    } while (town[cell] != 0);
    return cell;
  }

  @Override
  public void step() {
    for (int household : Turns.shuffle(order, homes.length, random)) {
      int home = homes[household];
      if (!isContent(home)) {
        homes[household] = emptyCell();
        town[homes[household]] = town[home];
        town[home] = 0;
      }
    }
  }

  /** The count takes in the household itself. */
  private boolean isContent(int home) {
    int like = 0;
    for (int y = -REACH; y <= REACH && like <= MasonSchelling.WANTED; y++) {
      for (int x = -REACH; x <= REACH; x++) {
        like += town[home + y * width + x] == town[home] ? 1 : 0;
      }
    }
    return like > MasonSchelling.WANTED;
  }

  @Override
  public List<Agent> agents() {
    return Arrays.stream(homes)
        .mapToObj(home -> Agent.at(town[home] - 1, home % width - REACH, home / width - REACH))
        .toList();
  }
}
