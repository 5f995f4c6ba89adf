import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const onPath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) =>
    ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)),
  )
  .find(existsSync);

/** The machine's own Chromium, or the one that CHROMIUM names. */
export const launchOptions = { executablePath: process.env.CHROMIUM ?? onPath };
