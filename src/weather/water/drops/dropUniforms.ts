import { definePacked } from "../../../render/shader/packed.js";
import { ShelterFrame } from "../../shelter/shelterChunk.js";

/** The water on one mesh. */
export const DropState = /* @__PURE__ */ definePacked("DropState", "Matrix", {
  /** As the shader has its positions. */
  eye: "0.xyz",
  /** 1 where the amount holds whatever the shelter. */
  everywhere: "0.w",
  /** As in `CbDropRain`. */
  amount: "1.x",
  running: "1.y",
  lives: "1.z",
  runs: "1.w",
  slide: "2.x",
  seed: "2.y",
  /** 1 if the material is blended with what lies behind it. */
  blends: "2.z",
  /** How much a sheet of running water bends the picture. */
  film: "2.w",
  /** Linear. */
  sky: "3.xyz",
  /** The height of the view in pixels. */
  rows: "3.w",
});

/** What drives the water on one mesh, and what reaches it. */
export const DropFlow = /* @__PURE__ */ definePacked("DropFlow", "Matrix", {
  /** The air's unit way in the mesh's own space, its drag in a drop's weights, and whence it spreads, in mm. */
  stream: "0.xyz",
  push: "0.w",
  source: "1.xyz",
  /** The unit way in which the rain falls. */
  fall: "2.xyz",
  /** From the mesh's own mm to the number of a spray sample. */
  toSample: "3.xyzw",
});

export const DROP_UNIFORMS = {
  cbDropState: DropState,
  cbDropFlow: DropFlow,
  cbDropFrame: ShelterFrame,
  cbDropSprayLow: "Vector4",
  cbDropSprayHigh: "Vector4",
  cbDropDryX: "Matrix",
  cbDropDryY: "Matrix",
  cbDropDryZ: "Matrix",
  cbDropToWipes: "Matrix",
} as const;

/** `PANE` is for what is seen from both sides. */
export const DROP_FEATURES = ["PANE", "BACKDROP", "WIPES"] as const;
