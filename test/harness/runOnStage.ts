import type { BackEnd } from "./chromium.js";
import type { IWatchedPage } from "./watchedPage.js";

/** Calls the function whose source is `script` in the page, with a new stage and `argument`, and returns its result. */
export async function runOnStage(
  watched: IWatchedPage,
  backEnd: BackEnd,
  script: string,
  argument?: unknown,
): Promise<unknown> {
  const run = watched.page.evaluate(`(async () => {
    const stage = (globalThis.lastStage = new Stage("${backEnd}"));
    try {
      return await (${script})(stage, ${JSON.stringify(argument)});
    } finally {
      await stage.close();
    }
  })()`);
  const [outcome] = await Promise.allSettled([run]);
  try {
    watched.expectNoProblems();
  } catch (problems) {
    if (outcome.status === "rejected") (problems as Error).message += `\nAnd it threw: ${outcome.reason}`;
    throw problems;
  }
  return run;
}
