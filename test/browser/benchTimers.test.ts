import { buildSync } from "esbuild";
import { describeOnBackEnds } from "../harness/backEnds.js";
import { driverFor, driverNamedBy } from "../harness/chromium.js";

// On Babylon's ES modules, as the demo is built: the global has every extension, and would hide a missing import.
const ENTRY = `import "@babylonjs/core/Materials/standardMaterial.js";
  import { addYard } from "./playground/bench/props.ts";
  import { Rig } from "./playground/bench/rig.ts";
  globalThis.timeYard = async (webGpu) => {
    const rig = await Rig.createAsync(document.createElement("canvas"), webGpu);
    const { yard } = await rig.race({ yard: addYard(rig.scene()).getScene() });
    const { driver } = rig;
    rig.engine.dispose();
    return { ...yard, driver };
  };`;

describeOnBackEnds("the benchmark", ({ backEnd, open }) => {
  // WebGPU's browser never runs on llvmpipe, so WebGL2's timers are tried there too.
  const kinds = backEnd === "webgpu" ? ["WebGL2", "WebGPU"] : ["WebGL2"];
  test.each(kinds)("reads the timers of a %s engine, except llvmpipe's", async (kind) => {
    const { page } = await open("/blank");
    const [script] = buildSync({ stdin: { contents: ENTRY, resolveDir: "." }, bundle: true, write: false }).outputFiles;
    await page.addScriptTag({ content: script.text });
    const { gpu, drawCalls, driver } = await page.evaluate(`timeYard(${kind === "WebGPU"})`);
    expect(driverNamedBy(driver)).toBe(driverFor(backEnd));
    expect(drawCalls).toBe(31);
    expect(gpu > 0).toBe(driverFor(backEnd) !== "llvmpipe");
  });
});
