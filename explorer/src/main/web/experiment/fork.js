import { get, route, send } from "../api/client.js";
import { go, link } from "../ui/address.js";
import { freeName } from "../ui/format.js";

/**
 * Forks a world, and opens the fork with the original's plots behind its own.
 *
 * @param {string} world
 * @param {{name?: string, tick?: unknown, seed?: unknown}} wishes
 * @param {import("../ui/address.js").Options} options
 */
export async function forkWorld(world, wishes, { plots }) {
  const name = wishes.name || freeName(`${world}-fork`, (await get(route(["worlds"]))).worlds);
  await send("POST", route(["worlds", world, "fork"]), { ...wishes, name });
  go(link("worlds", name, { compare: world, plots }));
}
