import { chromium, type CDPSession, type Page } from "playwright-core";
import type { Quality } from "../../src/index.js";
import { driverFor, launchOptions, type BackEnd } from "../../test/harness/chromium.js";
import { startServer } from "../../test/harness/server.js";
import { openWatchedPage } from "../../test/harness/watchedPage.js";

/** Runs `use` on a page whose globals `stage`, `scene` and `parts` are a small showcase that is ready to draw. */
export async function withShowcase<T>(
  backEnd: BackEnd,
  quality: Quality,
  use: (page: Page, devTools: CDPSession) => Promise<T>,
): Promise<T> {
  const server = await startServer(`import { createShowcaseAsync } from "./playground/showcase/showcase.ts";
    Object.assign(globalThis, { createShowcaseAsync });`);
  const browser = await chromium.launch(launchOptions(driverFor(backEnd)));
  try {
    const { page, expectNoProblems } = await openWatchedPage(browser, server.url);
    await page.evaluate(`(async () => {
      globalThis.stage = new Stage("${backEnd}");
      globalThis.scene = await stage.scene({ width: 64, height: 36 });
      scene.activeCamera.dispose();
      globalThis.parts = await createShowcaseAsync(scene, { quality: "${quality}", storm: true });
      await stage.capture(scene);
    })()`);
    const result = await use(page, await page.context().newCDPSession(page));
    await page.evaluate("stage.close()");
    expectNoProblems();
    return result;
  } finally {
    await browser.close();
    server.close();
  }
}
