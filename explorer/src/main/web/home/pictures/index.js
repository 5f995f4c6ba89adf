/** The examples that have a picture. `npm run pictures` writes this folder. */
export const PICTURED = [
  "boids",
  "epidemic",
  "explosion",
  "orrery",
  "schelling",
  "skirmish",
  "walkers",
  "warehouse",
  "wolf-sheep",
];
