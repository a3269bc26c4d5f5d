import { TestEnvironment } from "jest-environment-node";

/** Tells `afterEach` hooks whether their test failed. */
export default class BrowserTestEnvironment extends TestEnvironment {
  public handleTestEvent(event: { name: string }): void {
    if (event.name === "test_start") this.global.testFailed = false;
    if (event.name === "test_fn_failure") this.global.testFailed = true;
  }
}
