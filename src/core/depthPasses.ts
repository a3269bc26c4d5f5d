import type { DepthRenderer } from "@babylonjs/core/Rendering/depthRenderer.js";
import { perScene } from "./perScene.js";

/** Depth renderers that effects run for themselves and that the scene does not list, such as the shelter's. */
export const effectDepthPassesOf = /* @__PURE__ */ perScene(() => new Set<DepthRenderer>());
