/**
 * The resources with which the gallery starts an example, where the spec's own are not the best to
 * watch. Those of `boids` are a benchmark's, and pack a flock so tightly that its birds overlap.
 *
 * @type {Map<string, Record<string, number>>}
 */
export const SETTINGS = new Map([
  [
    "boids",
    {
      "res.sight": 8,
      "res.gap": 3,
      "res.separate": 0.25,
      "res.align": 0.1,
      "res.cohere": 0.007,
      "res.speed": 0.7,
    },
  ],
]);
