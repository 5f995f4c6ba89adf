/** The main path in the machine's own Firefox, which Playwright drives over WebDriver BiDi. */
import { defineConfig } from "@playwright/test";
import chromium from "./playwright.config.js";

export default defineConfig({
  ...chromium,
  grep: /@main/,
  use: {
    ...chromium.use,
    browserName: "firefox",
    channel: "moz-firefox",
    launchOptions: { executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr" },
  },
});
