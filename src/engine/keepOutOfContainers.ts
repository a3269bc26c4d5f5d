import type { AssetContainer } from "@babylonjs/core/assetContainer.js";
import { removeFrom } from "../core/lists.js";

/**
 * Keeps something of ours from `moveAllFromScene`, after which a container would copy it into every instance of the
 * level, and dispose it under whoever else uses it. The container lists an asset and then tells it so.
 */
export function keepOutOfContainers(asset: object, list: "meshes" | "geometries" | "materials"): void {
  Object.defineProperty(asset, "_parentContainer", {
    get: () => null,
    set: (container: AssetContainer | null) => container && removeFrom<object>(container[list], asset),
  });
}
