import type { Light } from "@babylonjs/core/Lights/light.js";
import type { ShadowGenerator } from "@babylonjs/core/Lights/Shadows/shadowGenerator.js";
import { lerp } from "../core/math.js";
import { overridesOf } from "../engine/overrides.js";
import { wrapMethod } from "../engine/wrapMethod.js";

/**
 * For this frame, fades a sun's shadows as `gone` reaches 1, and then saves drawing their maps. Some materials, such as a
 * product viewer's ground, show a shadow however weak its light is.
 */
export function fadeShadows(sun: Light, gone: number): void {
  const overrides = overridesOf(sun.getScene());
  for (const generator of gone > 0 ? (sun.getShadowGenerators()?.values() ?? []) : []) {
    const shadows = generator as ShadowGenerator;
    overrides.set(shadows, "darkness", lerp(shadows.darkness, 1, gone ** 4));
    const map = shadows.getShadowMap();
    // One that is not drawn in every frame would miss its turn.
    if (gone === 1 && map?.refreshRate === 1) overrides.onRestore(wrapMethod(map, "render", () => () => {}));
  }
}
