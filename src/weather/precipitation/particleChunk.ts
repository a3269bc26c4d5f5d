import { definePacked } from "../../render/shader/packed.js";
import type { IShaderChunk } from "../../render/shader/shaderChunk.js";
import { wavesChunk } from "../wavesChunk.js";

// Precipitation is placed in metres from the eye, which keeps it exact far from the origin.

export const Lens = /* @__PURE__ */ definePacked("Lens", "Vector4", { forward: "xyz", orthographic: "w" });

export const ViewScale = /* @__PURE__ */ definePacked("ViewScale", "Vector4", {
  /** A pixel's size in metres: at a depth of 1 m, or anywhere in an orthographic view. */
  pixel: "x",
  /** How far single particles are drawn. */
  radius: "y",
  unitsPerMeter: "z",
  hasDryVolumes: "w",
});

export const Traits = /* @__PURE__ */ definePacked("Traits", "Vector4", {
  /** Two numbers from 0 to 1 that a particle keeps for its whole fall. */
  shadeRandom: "x",
  sizeRandom: "y",
  /** Which vertex of its triangle this is: 0, 1 or 2. */
  corner: "z",
  /** As `Tier.fine`. */
  fine: "w",
});

export const Presence = /* @__PURE__ */ definePacked("Presence", "Vector2", {
  /** From 0 to 1, as the rate brings the particle in. */
  share: "x",
  /** The depth to which its tier fills the view. */
  reach: "y",
});

/** How one tier of the lattice differs from what is tuned for someone on foot. All zeros is no different. */
export const Tier = /* @__PURE__ */ definePacked("Tier", "Vector4", {
  /** Doublings of the scale at which it is seen, and of the distance to which it is drawn. */
  zoom: "x",
  radius: "y",
  /** The share of its ranks that it goes without. */
  thinning: "z",
  /** 1 where its particles are small and quick to splash. */
  fine: "w",
});

/** Particles seen from far off are faster than life, and in close-up slower: by this power of the scale. */
export const SPEED_BY_ZOOM = 0.75;

/** What any falling particle needs: how it is seen, how it fades, and the gusts. */
export const particleChunk: IShaderChunk = {
  name: "particle",
  needs: [Lens, ViewScale, Presence, Tier, wavesChunk],
  constants: {
    MIN_DEPTH_M: 0.01,
    /** It fades out over the last third of its tier's reach. */
    FAR_FADE_RATE: 3,
    /** It fades in from 0.32 to 1.12 m before the lens, or nearer within a radius under this. */
    NEAR_FADE_RADIUS_M: 6,
    NEAR_FADE_RATE: 1.25,
    NEAR_FADE_OFFSET: 0.4,
    SPEED_BY_ZOOM,
    /** Sizes and the fade before the lens go by these powers of the scale, in close-up and from far off. */
    SIZE_BY_ZOOM: [0.62, 0.85],
    NEAR_FADE_BY_ZOOM: [1, 1.35],
    /** How much a full gust adds to the particles' strength. A lull takes less, or in a short view the rain would stop. */
    GUST_GAIN: 1.4,
    LULL_LOSS: 0.3,
    /** Anything fainter is not drawn. */
    MIN_ALPHA: 0.008,
    BEHIND_EYE_M: 1000,
  },
  glsl: /* glsl */ `
struct CbParticleView { vec3 toEye; float depth; float range; float pixel; };
CbParticleView cbParticleView(vec3 position, CbLens lens, CbViewScale scale) {
  float depth = dot(position, lens.forward);
  float range = mix(length(position), depth, lens.orthographic);
  vec3 toEye = -mix(position / max(range, 0.001), lens.forward, lens.orthographic);
  return CbParticleView(toEye, depth, range, scale.pixel * mix(max(depth, MIN_DEPTH_M), 1.0, lens.orthographic));
}
struct CbZoom { float speed; float size; float nearFade; float afar; };
CbZoom cbZoom(CbTier tier) {
  vec2 doublings = vec2(min(tier.zoom, 0.0), max(tier.zoom, 0.0));
  return CbZoom(exp2(SPEED_BY_ZOOM * tier.zoom), exp2(dot(doublings, SIZE_BY_ZOOM)), exp2(dot(doublings, NEAR_FADE_BY_ZOOM)), min(0.5 * doublings.y, 1.0));
}
// 1 for a tier that is seen as by someone on foot, and 0 from afar, in close-up and in parallel rays.
float cbOnFoot(CbTier tier, CbLens lens) {
  return max(1.0 - abs(tier.zoom) - lens.orthographic, 0.0);
}
float cbParticleStrength(CbParticleView seen, CbPresence presence, CbTier tier, float gust, CbLens lens, CbViewScale scale) {
  float far = max(seen.depth / presence.reach, (1.0 - lens.orthographic) * seen.range / (scale.radius * exp2(tier.radius)));
  float nearFade = cbZoom(tier).nearFade * min(1.0, scale.radius / NEAR_FADE_RADIUS_M);
  // A slab of parallel rays may be thin.
  float near = seen.depth / mix(nearFade, min(nearFade, 0.2 * presence.reach), lens.orthographic);
  float fades = clamp((1.0 - far) * FAR_FADE_RATE, 0.0, 1.0) * clamp(near * NEAR_FADE_RATE - NEAR_FADE_OFFSET, 0.0, 1.0);
  return presence.share * fades * (1.0 + max(GUST_GAIN * gust, LULL_LOSS * gust));
}
// Folds a triangle that shows nothing to a point behind the eye.
vec3 cbUnlessHidden(vec3 corner, float alpha, CbLens lens) {
  return alpha < MIN_ALPHA ? -BEHIND_EYE_M * lens.forward : corner;
}`,
  wgsl: /* wgsl */ `
struct CbParticleView { toEye: vec3f, depth: f32, range: f32, pixel: f32 }
fn cbParticleView(position: vec3f, lens: CbLens, scale: CbViewScale) -> CbParticleView {
  let depth = dot(position, lens.forward);
  let range = mix(length(position), depth, lens.orthographic);
  let toEye = -mix(position / max(range, 0.001), lens.forward, lens.orthographic);
  return CbParticleView(toEye, depth, range, scale.pixel * mix(max(depth, MIN_DEPTH_M), 1.0, lens.orthographic));
}
struct CbZoom { speed: f32, size: f32, nearFade: f32, afar: f32 }
fn cbZoom(tier: CbTier) -> CbZoom {
  let doublings = vec2f(min(tier.zoom, 0.0), max(tier.zoom, 0.0));
  return CbZoom(exp2(SPEED_BY_ZOOM * tier.zoom), exp2(dot(doublings, SIZE_BY_ZOOM)), exp2(dot(doublings, NEAR_FADE_BY_ZOOM)), min(0.5 * doublings.y, 1.0));
}
fn cbOnFoot(tier: CbTier, lens: CbLens) -> f32 {
  return max(1.0 - abs(tier.zoom) - lens.orthographic, 0.0);
}
fn cbParticleStrength(seen: CbParticleView, presence: CbPresence, tier: CbTier, gust: f32, lens: CbLens, scale: CbViewScale) -> f32 {
  let far = max(seen.depth / presence.reach, (1.0 - lens.orthographic) * seen.range / (scale.radius * exp2(tier.radius)));
  let nearFade = cbZoom(tier).nearFade * min(1.0, scale.radius / NEAR_FADE_RADIUS_M);
  let near = seen.depth / mix(nearFade, min(nearFade, 0.2 * presence.reach), lens.orthographic);
  let fades = saturate((1.0 - far) * FAR_FADE_RATE) * saturate(near * NEAR_FADE_RATE - NEAR_FADE_OFFSET);
  return presence.share * fades * (1.0 + max(GUST_GAIN * gust, LULL_LOSS * gust));
}
fn cbUnlessHidden(corner: vec3f, alpha: f32, lens: CbLens) -> vec3f {
  return select(corner, -BEHIND_EYE_M * lens.forward, alpha < MIN_ALPHA);
}`,
};
