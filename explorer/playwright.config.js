import { defineConfig } from "@playwright/test";
import { launchOptions } from "./test/support/browser.js";

export default defineConfig({
  testDir: "test",
  outputDir: "target/test-results",
  reporter: "list",
  forbidOnly: true,
  // The tests share one service, and some of them restart it.
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    launchOptions,
    viewport: { width: 1400, height: 860 },
    actionTimeout: 20_000,
    screenshot: "only-on-failure",
  },
});
