/**
 * The main path in the machine's own Firefox, which Playwright drives over WebDriver BiDi.
 * Playwright stays at 1.64, as later versions send a command that Firefox ESR 153 does not know.
 */
import { defineConfig } from "@playwright/test";
import chromium from "./playwright.config.js";

export default defineConfig({
  ...chromium,
  grep: /@main/,
  use: {
    ...chromium.use,
    browserName: "firefox",
    channel: "moz-firefox",
    launchOptions: {
      executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr",
      // Playwright reports no download of a blob in Firefox, so the tests look in this folder.
      downloadsPath: `${import.meta.dirname}/target/test-results/downloads`,
    },
  },
});
