import { perScene } from "../core/perScene.js";

/**
 * The share of a scene's sky that a deck of clouds hides, from 0 to 1, written in a frame's advance step. What would
 * reflect the environment's sky should reflect that share of `scene.clearColor` instead, which then is the clouds'.
 */
export const cloudCoverOf = /* @__PURE__ */ perScene(() => ({ share: 0 }));
