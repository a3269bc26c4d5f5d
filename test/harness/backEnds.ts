import { mkdirSync, writeFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { chromium, type Browser } from "playwright-core";
import { BACK_ENDS, chosenBackEnds, driverFor, type BackEnd } from "./chromium.js";
import { runOnStage } from "./runOnStage.js";
import type { Stage } from "./stage.js";
import { openWatchedPage, type IWatchedPage } from "./watchedPage.js";

const PICTURES_TIMEOUT_MS = 10_000;

export interface IBackEndSuite {
  readonly backEnd: BackEnd;
  /**
   * Runs `script` in the page and returns its result. The script sees nothing of the test file: only its arguments
   * and the globals BABYLON, CLOUDBURST and `helpers`.
   */
  run<Result, Argument>(
    script: (stage: Stage, argument: Argument) => Result,
    argument?: Argument,
  ): Promise<Awaited<Result>>;
  /** Opens a page of the test's own, by its path on the test server or its URL. */
  open(path: string): Promise<IWatchedPage>;
}

async function leavePictures(backEnd: BackEnd, stagePage: IWatchedPage | undefined, ownPages: IWatchedPage[]) {
  const name = `test-output/${expect.getState().currentTestName!.replace(/\W+/g, "-").slice(0, 120)}-${backEnd}`;
  mkdirSync("test-output", { recursive: true });
  const captures = await stagePage?.page.evaluate("globalThis.lastStage?.captures.map((p) => p.toPngBase64())");
  (captures as string[] | undefined)?.forEach((png, index) => writeFileSync(`${name}-${index}.png`, png, "base64"));
  for (const [index, { page }] of ownPages.entries()) await page.screenshot({ path: `${name}-page${index}.png` });
}

/** Declares the same tests for WebGL2 and WebGPU. A failing test leaves its last pictures in test-output. */
export function describeOnBackEnds(title: string, declare: (suite: IBackEndSuite) => void, backEnds = BACK_ENDS): void {
  for (const backEnd of backEnds) {
    (chosenBackEnds().includes(backEnd) ? describe : describe.skip)(`${title} on ${backEnd}`, () => {
      let browser: Browser | undefined;
      let stagePage: IWatchedPage | undefined;
      const ownPages: IWatchedPage[] = [];
      const openPage = async (path: string) => {
        browser ??= await chromium.connect(process.env[`CLOUDBURST_BROWSER_${driverFor(backEnd)}`]!);
        return openWatchedPage(browser, new URL(path, process.env.CLOUDBURST_URL).href);
      };
      const openStage = async () => {
        const watched = await openPage("/");
        // Anisotropic lookups take a software rasteriser many times as long to compile.
        await watched.page.evaluate("BABYLON.BaseTexture.DEFAULT_ANISOTROPIC_FILTERING_LEVEL = 1");
        return watched;
      };

      afterEach(async () => {
        const pages = ownPages.splice(0);
        if (globalThis.testFailed) {
          // A script that timed out is still running there, and may never let go.
          await Promise.race([
            leavePictures(backEnd, stagePage, pages).catch(() => {}),
            delay(PICTURES_TIMEOUT_MS, null, { ref: false }),
          ]);
          await stagePage?.page.close();
          stagePage = undefined;
        }
        for (const { page } of pages) await page.close();
        for (const page of pages) page.expectNoProblems();
      });
      afterAll(() => browser?.close());

      declare({
        backEnd,
        run: async (script, argument) => {
          stagePage ??= await openStage();
          return (await runOnStage(stagePage, backEnd, script.toString(), argument)) as never;
        },
        open: async (path) => {
          ownPages.push(await openPage(path));
          return ownPages.at(-1)!;
        },
      });
    });
  }
}

/** Declares tests that need a browser but draw nothing, and so run once. */
export function describeInBrowser(title: string, declare: (suite: IBackEndSuite) => void): void {
  describeOnBackEnds(title, declare, chosenBackEnds().slice(0, 1));
}

/** `test` where CLOUDBURST_MODELS names the folder of public models, served at /models. Otherwise a skip that says so. */
export function testWithModels(title: string, body: () => Promise<void>): void {
  if (process.env.CLOUDBURST_MODELS) test(title, body);
  else test.skip(`${title} (skipped: CLOUDBURST_MODELS is not set)`, body);
}
