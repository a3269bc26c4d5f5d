import { defineBlock } from "../render/graph/functionBlock.js";
import { definePacked } from "../render/shader/packed.js";
import { Drop, SplashGrain, Sprite } from "../weather/precipitation/landingBlock.js";
import { Lens, particleChunk, Tier, Traits, ViewScale } from "../weather/precipitation/particleChunk.js";
import { shelterDepthChunk, ShelterFrame } from "../weather/shelter/shelterChunk.js";
import { BOUNCE_FLATNESS } from "./bounceChunk.js";

export const Bounce = /* @__PURE__ */ definePacked("Bounce", "Vector2", {
  /** The share of splashes that become a patch of it. */
  share: "x",
  alpha: "y",
});

/**
 * Turns some splashes into wide, low patches of the spray that heavy rain bounces off a surface. Everything else of the
 * `LandingBlock` passes through.
 */
export const BounceBlock = /* @__PURE__ */ defineBlock({
  className: "RainBounceBlock",
  stage: "Vertex",
  inputs: {
    landedCorner: "Vector3",
    landedAlpha: "Float",
    landedSprite: Sprite,
    landedGrain: SplashGrain,
    spot: "Vector3",
    traits: Traits,
    drop: Drop,
    bounce: Bounce,
    tier: Tier,
    lens: Lens,
    scale: ViewScale,
    dryX: "Matrix",
    dryY: "Matrix",
    dryZ: "Matrix",
    shelterFrame: ShelterFrame,
  },
  samplers: { shelter: "data" },
  outputs: { corner: "Vector3", alpha: "Float", sprite: Sprite, grain: SplashGrain },
  needs: [shelterDepthChunk, particleChunk],
  constants: {
    BOUNCE_FLATNESS,
    /** Half a patch's width. Nearer than this range it shrinks, or it would fill the view. */
    BOUNCE_RADII_M: [0.42, 0.62],
    FULL_RANGE_M: 5.5,
    /** The near tier is dense, so it makes this share of the far one's patches. */
    NEAR_TIER_SHARE: 0.1,
    /** It shows from the side, and gives way to crowns between these sines of the view from above. */
    FROM_ABOVE: [0.5, 0.8],
    /** Its middle is this many of its half heights over the surface. */
    RAISED: 0.6,
    /** Its ends are probed high enough to clear a slope of this gradient. */
    STEEPEST: 0.75,
    /** A triangle around most of the unit circle: half its width, its tip below and its base above. */
    TRIANGLE: [1.55, -1.8, 0.9],
  },
  glsl: /* glsl */ `
  Result result = Result(landedCorner, landedAlpha, landedSprite, landedGrain);
#if !defined(CB_NO_SPLASHES) && !defined(CB_NO_BOUNCE)
  CbParticleView seen = cbParticleView(spot, lens, scale);
  float onFoot = cbOnFoot(tier, lens) * (1.0 - smoothstep(FROM_ABOVE.x, FROM_ABOVE.y, seen.toEye.y));
  if (landedSprite.age > 0.0 && landedAlpha > 0.0 && traits.shadeRandom < bounce.share * onFoot * mix(1.0, NEAR_TIER_SHARE, traits.fine)) {
    float radius = mix(BOUNCE_RADII_M.x, BOUNCE_RADII_M.y, traits.sizeRandom) * min(1.0, seen.range / FULL_RANGE_M);
    vec3 side = normalize(vec3(-seen.toEye.z, 0.0, seen.toEye.x + 1e-6)) * radius;
    vec3 up = cross(side, seen.toEye) * BOUNCE_FLATNESS;
    vec3 middle = spot + up * RAISED;
    // A patch that would reach under a roof or through a wall stays a crown.
    vec3 probe = spot + vec3(0.0, STEEPEST * radius, 0.0);
    vec3 left = (probe - side) * scale.unitsPerMeter;
    vec3 right = (probe + side) * scale.unitsPerMeter;
    float open = step(0.0, min(cbShelterDistance(left, shelterFrame, shelter), cbShelterDistance(right, shelterFrame, shelter)));
    if (scale.hasDryVolumes > 0.0) open *= cbOutsideDryVolumes(left, dryX, dryY, dryZ) * cbOutsideDryVolumes(right, dryX, dryY, dryZ);
    vec2 point = traits.corner < 0.5 ? vec2(0.0, TRIANGLE.y) : vec2((traits.corner * 2.0 - 3.0) * TRIANGLE.x, TRIANGLE.z);
    float alpha = bounce.alpha * min(drop.strength, 1.0) * 4.0 * landedSprite.age * (1.0 - landedSprite.age);
    vec3 corner = cbUnlessHidden(middle + side * point.x + up * point.y, alpha, lens);
    if (open > 0.5) result = Result(corner, alpha, CbSprite(point, landedSprite.age, 0.0), CbSplashGrain(landedGrain.random, -seen.pixel / radius));
  }
#endif
  return result;`,
  wgsl: /* wgsl */ `
  var result = Result(landedCorner, landedAlpha, landedSprite, landedGrain);
#if !defined(CB_NO_SPLASHES) && !defined(CB_NO_BOUNCE)
  let seen = cbParticleView(spot, lens, scale);
  let onFoot = cbOnFoot(tier, lens) * (1.0 - smoothstep(FROM_ABOVE.x, FROM_ABOVE.y, seen.toEye.y));
  if (landedSprite.age > 0.0 && landedAlpha > 0.0 && traits.shadeRandom < bounce.share * onFoot * mix(1.0, NEAR_TIER_SHARE, traits.fine)) {
    let radius = mix(BOUNCE_RADII_M.x, BOUNCE_RADII_M.y, traits.sizeRandom) * min(1.0, seen.range / FULL_RANGE_M);
    let side = normalize(vec3f(-seen.toEye.z, 0.0, seen.toEye.x + 1e-6)) * radius;
    let up = cross(side, seen.toEye) * BOUNCE_FLATNESS;
    let middle = spot + up * RAISED;
    let probe = spot + vec3f(0.0, STEEPEST * radius, 0.0);
    let left = (probe - side) * scale.unitsPerMeter;
    let right = (probe + side) * scale.unitsPerMeter;
    var open = step(0.0, min(cbShelterDistance(left, shelterFrame, shelter), cbShelterDistance(right, shelterFrame, shelter)));
    if (scale.hasDryVolumes > 0.0) { open *= cbOutsideDryVolumes(left, dryX, dryY, dryZ) * cbOutsideDryVolumes(right, dryX, dryY, dryZ); }
    let point = select(vec2f((traits.corner * 2.0 - 3.0) * TRIANGLE.x, TRIANGLE.z), vec2f(0.0, TRIANGLE.y), traits.corner < 0.5);
    let alpha = bounce.alpha * min(drop.strength, 1.0) * 4.0 * landedSprite.age * (1.0 - landedSprite.age);
    let corner = cbUnlessHidden(middle + side * point.x + up * point.y, alpha, lens);
    if (open > 0.5) { result = Result(corner, alpha, CbSprite(point, landedSprite.age, 0.0), CbSplashGrain(landedGrain.random, -seen.pixel / radius)); }
  }
#endif
  return result;`,
});
