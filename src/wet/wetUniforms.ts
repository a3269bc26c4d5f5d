import { definePacked } from "../render/shader/packed.js";
import { ShelterFrame } from "../weather/shelter/shelterChunk.js";
import { Rings } from "../weather/water/rings.js";
import { WetGround } from "./water/poolChunk.js";
import { WetRush } from "./water/rush.js";

/** What is the same for all meshes of one view. */
export const WetState = /* @__PURE__ */ definePacked("WetState", "Matrix", {
  /** As the shader has its positions. */
  eye: "0.xyz",
  metresPerUnit: "0.w",
  /** Both wrapped. */
  eyeInMetres: "1.xyz",
  time: "1.w",
  wetness: "2.x",
  /** Negative: take it from the roughness. */
  porosity: "2.y",
  /** The share of flat ground that is under water when it is soaked. */
  pooling: "2.z",
  dryVolumes: "2.w",
  /** Linear, and the share of it that is cloud which the environment does not show. */
  sky: "3.xyz",
  cloudCover: "3.w",
});

/** What is set for each draw. */
export const WetDraw = /* @__PURE__ */ definePacked("WetDraw", "Matrix", {
  /** The mesh's own level axes, and the eye's place along each, so that trickles travel with the mesh. */
  alongX: "0.xyzw",
  alongZ: "1.xyzw",
  /** 1 for skin, cloth and leaves, which get damp but hold no film of water. */
  soft: "2.x",
  /** The share of daylight's glint that clouds take. */
  sunHidden: "2.y",
  /** From 0 to 1 as the camera climbs. */
  farAbove: "2.z",
  /** Of water that is seen from above. */
  reflectance: "2.w",
  /** Lightning in the sky. Linear. */
  flash: "3.xyz",
  waves: "3.w",
});

export const WET_UNIFORMS = {
  cbWetState: WetState,
  cbWetRings: Rings,
  cbWetRush: WetRush,
  cbWetSunbreak: "Vector3",
  cbWetFrame: ShelterFrame,
  cbWetDryX: "Matrix",
  cbWetDryY: "Matrix",
  cbWetDryZ: "Matrix",
  cbWetDraw: WetDraw,
  cbWetGround: WetGround,
} as const;

/** `DETAIL` is the grain, the rings, the waves and the trickles. `SWATHES` is a storm's patchy light, which water's mirror keeps. */
export const WET_FEATURES = ["DETAIL", "SWATHES", "MIRROR"] as const;
