import type { Browser, Page } from "playwright-core";

// Performance advice from the driver, which reading pixels brings on.
const HARMLESS = /GPU stall due to ReadPixels|willReadFrequently|CONTEXT_LOST_WEBGL: loseContext/;

// OpenPBRMaterial asks Babylon's CDN for a noise texture. One grey pixel stands in for it.
const ENGINE_NOISE = /^https:\/\/assets\.babylonjs\.com\/.*blue_noise/;
const GREY_PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg==";

export interface IWatchedPage {
  readonly page: Page;
  /** Throws if, since the last call, the page logged an error or a warning, threw, or tried to leave loopback. */
  expectNoProblems(): void;
}

export async function openWatchedPage(browser: Browser, url: string): Promise<IWatchedPage> {
  const page = await browser.newPage({ viewport: { width: 960, height: 540 } });
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(error.stack ?? error.message));
  page.on("console", (message) => {
    const text = message.text();
    if (message.type() === "debug") console.log(text);
    if (["error", "warning"].includes(message.type()) && !HARMLESS.test(text)) problems.push(text);
  });
  await page.route(/^https?:\/\/(?!(127\.0\.0\.1|localhost)[:/])/, (route) => {
    if (ENGINE_NOISE.test(route.request().url())) {
      const headers = { "Access-Control-Allow-Origin": "*" };
      return route.fulfill({ contentType: "image/png", headers, body: Buffer.from(GREY_PNG, "base64") });
    }
    problems.push(`A request left loopback: ${route.request().url()}`);
    return route.abort();
  });
  await page.goto(url);
  return {
    page,
    expectNoProblems: () => {
      const found = [...new Set(problems.splice(0))].slice(0, 6).map((problem) => problem.slice(0, 1500));
      if (found.length > 0) throw new Error(`The page reported:\n${found.join("\n")}`);
    },
  };
}
