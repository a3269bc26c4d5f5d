import { definePacked } from "../../render/shader/packed.js";
import type { IShaderChunk } from "../../render/shader/shaderChunk.js";
import { FADE_START, shelterChunk, ShelterFrame } from "../../weather/shelter/shelterChunk.js";
import { EAVE_M } from "./lee.js";

/** A texel of the ground's state. */
export const GroundTexel = /* @__PURE__ */ definePacked("GroundTexel", "Vector4", {
  /** See `hollowsOf`. */
  hollow: "x",
  /** In metres over the map's base. */
  height: "y",
  /** How wet the spot is, as a share of how wet open ground is. */
  soaked: "z",
  /** 1 where a wheel has just pushed the water aside. Negative where there is no track, in a lee that gets wet. */
  track: "w",
});

export const MemoryStep = /* @__PURE__ */ definePacked("MemoryStep", "Matrix", {
  /** How far the window has moved since the last step, in its sides, and its base in metres. */
  shift: "0.xy",
  rise: "0.z",
  side: "0.w",
  /** How far a spot gets towards its balance in this step, in the open and under cover. 1 forgets the past. */
  soaking: "1.x",
  drying: "1.y",
  /** The wetness of open ground before the step, over that after it. */
  wetnessRatio: "1.z",
  trackKept: "1.w",
  unitsPerMeter: "2.x",
  tracks: "2.y",
  forgets: "2.z",
  /** The time in which the tracks were made. */
  frameSeconds: "2.w",
  /** See `Lee.share`. */
  lee: "3.x",
});

export const MAX_TRACKS = 8;

/** Takes the state of the ground one step on. Each track is a line, from `xy` to `zw`, in metres from the window's corner. */
export const memoryShader: IShaderChunk = {
  name: "groundMemory",
  needs: [shelterChunk, GroundTexel],
  uniforms: {
    change: MemoryStep,
    frame: ShelterFrame,
    roofFrame: ShelterFrame,
    firstTracks: "Matrix",
    lastTracks: "Matrix",
  },
  samplers: { ground: "2d", previous: "2d", shelter: "data", roofs: "data" },
  constants: {
    /** The shelter is asked this far over the ground, which may slope. */
    LIFT_M: 0.1,
    EAVE_M,
    /** Towards its end the upright map shows no roofs, so the lee fades out before. */
    LEE_REACH: [FADE_START - 0.07, FADE_START],
    /** Ground that has changed by more than this, or where the shelter fades, has no past. */
    SAME_GROUND_M: 0.2,
    SURE_REACH: FADE_START,
    TRACK_HALF_WIDTH_M: [0.08, 0.3],
    /** Spray soaks the open ground this far about a wheel at this speed, and less far about a slower one. */
    SPRAYING_MPS: 15,
    SPRAYED_M: [1.3, 2],
    /** Under cover it reaches this share as far: between a car's wheels, but barely into a house at the kerb. */
    COVERED_REACH: 0.33,
    /** It settles for this long behind the wheel, and so reaches what the body has covered. */
    SETTLING_SECONDS: 0.25,
    /** In the lee a track ends at this, since one that is nearly 0 would read as cover. */
    FAINTEST_TRACK: 0.03,
  },
  glsl: /* glsl */ `
varying vec2 vUV;
void main() {
  vec2 shape = textureLod(ground, vUV, 0.0).rg;
  vec2 before = vUV + change.shift;
  CbGroundTexel past = cbUnpackGroundTexel(textureLod(previous, before, 0.0));
  vec2 point = vUV * change.side;
  vec3 offset = vec3(point.x, shape.y + LIFT_M, point.y) * change.unitsPerMeter;
  vec3 up = vec3(0.0, 1.0, 0.0);
  float open = cbShelterExposure(offset, up, frame, shelter);
  float lee = 0.0;
  if (open < 1.0 && change.lee > 0.0) {
    vec3 upwind = normalize(vec3(frame.shear.x, 1e-6, frame.shear.y)) * (-EAVE_M * change.unitsPerMeter);
    lee = change.lee * min(cbShelterExposure(offset, up, roofFrame, roofs), cbShelterExposure(offset + upwind, up, roofFrame, roofs));
    lee *= 1.0 - smoothstep(LEE_REACH.x, LEE_REACH.y, cbShelterReach(cbShelterPoint(offset, roofFrame).xy, roofFrame));
    open = max(open, lee);
  }
  bool inside = max(abs(before.x - 0.5), abs(before.y - 0.5)) < 0.5 && abs(past.height - change.rise - shape.y) < SAME_GROUND_M;
  bool remembered = inside && change.forgets == 0.0 && cbShelterReach(cbShelterPoint(offset, frame).xy, frame) < SURE_REACH;
  // Open ground keeps its share as all ground soaks or dries. Covered ground keeps its water while the rest soaks.
  float share = past.soaked * min(1.0, mix(change.wetnessRatio, 1.0, min(open / max(past.soaked, 0.01), 1.0)));
  float soaked = remembered ? mix(share, open, open > share ? change.soaking : change.drying) : open;

  float track = inside ? max(past.track * change.trackKept - 0.002, 0.0) : 0.0;
  int index = 0;
  if (change.tracks > 0.0) do {
    vec4 line = index < 4 ? firstTracks[index & 3] : lastTracks[index & 3];
    vec2 along = line.zw - line.xy;
    float nearest = min(dot(point - line.xy, along) / (dot(along, along) + 1e-9), 1.0);
    float off = length(point - line.xy - along * max(nearest, 0.0));
    float offSpray = length(point - line.xy - along * max(nearest, -SETTLING_SECONDS / change.frameSeconds));
    track = max(track, 1.0 - smoothstep(TRACK_HALF_WIDTH_M.x, TRACK_HALF_WIDTH_M.y, off));
    float thrown = clamp(length(along) / (SPRAYING_MPS * change.frameSeconds), 0.01, 1.0);
    soaked = max(soaked, 1.0 - smoothstep(SPRAYED_M.x, SPRAYED_M.y, offSpray / (thrown * mix(COVERED_REACH, 1.0, open))));
  } while (++index < int(change.tracks));
  gl_FragColor = cbPackGroundTexel(CbGroundTexel(shape.x, shape.y, soaked, track > FAINTEST_TRACK * lee ? track : -lee));
}`,
  wgsl: /* wgsl */ `
varying vUV: vec2f;
@fragment
fn main(input: FragmentInputs) -> FragmentOutputs {
  let shape = textureSampleLevel(ground, groundSampler, fragmentInputs.vUV, 0.0).rg;
  let before = fragmentInputs.vUV + change.shift;
  let past = cbUnpackGroundTexel(textureSampleLevel(previous, previousSampler, before, 0.0));
  let point = fragmentInputs.vUV * change.side;
  let offset = vec3f(point.x, shape.y + LIFT_M, point.y) * change.unitsPerMeter;
  let up = vec3f(0.0, 1.0, 0.0);
  var open = cbShelterExposure(offset, up, frame, shelter);
  var lee = 0.0;
  if (open < 1.0 && change.lee > 0.0) {
    let upwind = normalize(vec3f(frame.shear.x, 1e-6, frame.shear.y)) * (-EAVE_M * change.unitsPerMeter);
    lee = change.lee * min(cbShelterExposure(offset, up, roofFrame, roofs), cbShelterExposure(offset + upwind, up, roofFrame, roofs));
    lee *= 1.0 - smoothstep(LEE_REACH.x, LEE_REACH.y, cbShelterReach(cbShelterPoint(offset, roofFrame).xy, roofFrame));
    open = max(open, lee);
  }
  let inside = max(abs(before.x - 0.5), abs(before.y - 0.5)) < 0.5 && abs(past.height - change.rise - shape.y) < SAME_GROUND_M;
  let remembered = inside && change.forgets == 0.0 && cbShelterReach(cbShelterPoint(offset, frame).xy, frame) < SURE_REACH;
  let share = past.soaked * min(1.0, mix(change.wetnessRatio, 1.0, min(open / max(past.soaked, 0.01), 1.0)));
  var soaked = select(open, mix(share, open, select(change.drying, change.soaking, open > share)), remembered);

  var track = select(0.0, max(past.track * change.trackKept - 0.002, 0.0), inside);
  var index = 0;
  if (change.tracks > 0.0) { loop {
    let line = select(lastTracks[index & 3], firstTracks[index & 3], index < 4);
    let along = line.zw - line.xy;
    let nearest = min(dot(point - line.xy, along) / (dot(along, along) + 1e-9), 1.0);
    let off = length(point - line.xy - along * max(nearest, 0.0));
    let offSpray = length(point - line.xy - along * max(nearest, -SETTLING_SECONDS / change.frameSeconds));
    track = max(track, 1.0 - smoothstep(TRACK_HALF_WIDTH_M.x, TRACK_HALF_WIDTH_M.y, off));
    let thrown = clamp(length(along) / (SPRAYING_MPS * change.frameSeconds), 0.01, 1.0);
    soaked = max(soaked, 1.0 - smoothstep(SPRAYED_M.x, SPRAYED_M.y, offSpray / (thrown * mix(COVERED_REACH, 1.0, open))));
    index += 1;
    if (index >= i32(change.tracks)) { break; }
  } }
  fragmentOutputs.color = cbPackGroundTexel(CbGroundTexel(shape.x, shape.y, soaked, select(-lee, track, track > FAINTEST_TRACK * lee)));
}`,
};
