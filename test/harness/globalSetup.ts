import { chromium } from "playwright-core";
import { chosenBackEnds, driverFor, launchOptions } from "./chromium";
import { startServer } from "./server";

/** Starts the page server and one browser for each driver, which all test files share. */
export default async function globalSetup(): Promise<void> {
  const server = await startServer();
  const running: { close(): unknown }[] = [server];
  process.env.CLOUDBURST_URL = server.url;
  for (const driver of new Set(chosenBackEnds().map(driverFor))) {
    const browser = await chromium.launchServer({ ...launchOptions(driver), host: "127.0.0.1" });
    process.env[`CLOUDBURST_BROWSER_${driver}`] = browser.wsEndpoint();
    running.push(browser);
  }
  Object.assign(globalThis, { cloudburstRunning: running });
}
