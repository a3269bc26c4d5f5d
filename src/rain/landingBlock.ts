import { defineBlock } from "../core/functionBlock.js";
import { shelterDepthChunk } from "../weather/shelterChunk.js";

// A drop that has passed a surface says by its depth how long ago it landed, and by its velocity where. For a moment its
// triangle is then that splash, so splashes need no state, no vertices and no draw call of their own.
//   fall:     the direction along which the shelter measures
//   splash:   how long one lasts in the far and in the near tier (0 for none); its alpha; the share of drops that make one
//   sprite:   the corner's coordinates; the splash's age from 0 to 1, or -1 for a streak; how squarely its surface is seen
//   grain:    the splash's random number, and a pixel's size in its coordinates
// A triangle that shows nothing is folded to a point behind the eye.

/** Ends a drop's fall: turns it into a splash on a surface, and hides it beyond one and in dry volumes. */
export const RainLandingBlock = /* @__PURE__ */ defineBlock({
  className: "RainLandingBlock",
  stage: "Vertex",
  call: "cbRainLanding",
  inputs: {
    place: "Vector3",
    traits: "Vector4",
    streakCorner: "Vector3",
    tail: "Vector3",
    streakAlpha: "Float",
    flight: "Vector4",
    drop: "Vector3",
    fall: "Vector3",
    splash: "Vector4",
    lens: "Vector4",
    scale: "Vector4",
    dryX: "Matrix",
    dryY: "Matrix",
    dryZ: "Matrix",
    shelterFrame: "Matrix",
  },
  samplers: { shelter: "2d" },
  outputs: { corner: "Vector3", alpha: "Float", tone: "Float", sprite: "Vector4", grain: "Vector2" },
  chunk: {
    name: "rainLanding",
    needs: [shelterDepthChunk],
    glsl: /* glsl */ `
struct cbRainLandingResult { vec3 corner; float alpha; float tone; vec4 sprite; vec2 grain; };
cbRainLandingResult cbRainLanding(vec3 place, vec4 traits, vec3 corner, vec3 tail, float alpha, vec4 flight, vec3 drop, vec3 fall, vec4 splash, vec4 lens, vec4 scale, mat4 dryX, mat4 dryY, mat4 dryZ, mat4 frame, highp sampler2D map) {
  vec2 spot = traits.z < 0.5 ? vec2(0.0) : vec2(traits.z * 3.0 - 4.5, 1.0);
  cbRainLandingResult result = cbRainLandingResult(corner, alpha, traits.x < 0.25 ? 0.1 + traits.x : 0.5 + 1.5 * traits.x * traits.x, vec4(spot, -1.0, 0.0), vec2(traits.y, 0.0));
#ifndef RAIN_NO_SPLASHES
  float life = mix(splash.x, splash.y, traits.w);
  float since = -flight.w * fall.y / flight.y;
  if (flight.w < 0.03 && since < 1.3 * life && life * drop.y > 0.0 && traits.y < splash.w) {
    vec3 guess = place - flight.xyz * since;
    vec4 hit = cbShelterHit(guess * scale.z, frame, map);
    float miss = hit.w / scale.z;
    float late = miss * dot(fall, hit.xyz) / min(dot(flight.xyz, hit.xyz), -0.01);
    float age = (since - late) / life;
    place = guess + flight.xyz * late;
    vec3 toEye = -mix(normalize(place), lens.xyz, lens.w);
    float pixel = scale.x * mix(max(dot(place, lens.xyz), 0.01), 1.0, lens.w);
    float radius = (0.008 + 0.016 * drop.x) * (0.5 + traits.x * traits.x) * (1.0 - 0.45 * traits.w);
    float drawn = sqrt(radius * radius + 4.0 * pixel * pixel);
    float facing = dot(hit.xyz, toEye);
    vec3 up = normalize(hit.xyz - toEye * facing + vec3(1e-4, 0.0, 2e-4));
    spot = vec2(spot.x * 1.3, traits.z < 0.5 ? -2.0 : 1.1);
    result.corner = place + (cross(up, toEye) * spot.x + up * spot.y) * drawn + toEye * radius * clamp(4.0 * facing, 0.0, 1.0);
    result.alpha = age > 0.0 && age < 1.0 && abs(miss) < 0.25 ? drop.y * splash.z * smoothstep(-0.08, 0.0, facing) * radius * radius / (drawn * drawn) : 0.0;
    result.tone = 0.9;
    tail = place;
    result.sprite = vec4(spot, age, abs(facing));
    result.grain.y = pixel / drawn;
  }
#endif
#ifndef RAIN_NO_DRY_VOLUMES
  if (scale.w > 0.0) {
    result.alpha *= cbOutsideDryVolumes(place * scale.z, dryX, dryY, dryZ) * cbOutsideDryVolumes(tail * scale.z, dryX, dryY, dryZ);
  }
#endif
  if (result.alpha < 0.008) result.corner = -1000.0 * lens.xyz;
  return result;
}`,
    wgsl: /* wgsl */ `
struct cbRainLandingResult { corner: vec3f, alpha: f32, tone: f32, sprite: vec4f, grain: vec2f }
fn cbRainLanding(dropPlace: vec3f, traits: vec4f, corner: vec3f, dropTail: vec3f, alpha: f32, flight: vec4f, drop: vec3f, fall: vec3f, splash: vec4f, lens: vec4f, scale: vec4f, dryX: mat4x4f, dryY: mat4x4f, dryZ: mat4x4f, frame: mat4x4f, map: texture_2d<f32>, mapSampler: sampler) -> cbRainLandingResult {
  var place = dropPlace;
  var tail = dropTail;
  var spot = select(vec2f(traits.z * 3.0 - 4.5, 1.0), vec2f(0.0), traits.z < 0.5);
  var result = cbRainLandingResult(corner, alpha, select(0.5 + 1.5 * traits.x * traits.x, 0.1 + traits.x, traits.x < 0.25), vec4f(spot, -1.0, 0.0), vec2f(traits.y, 0.0));
#ifndef RAIN_NO_SPLASHES
  let life = mix(splash.x, splash.y, traits.w);
  let since = -flight.w * fall.y / flight.y;
  if (flight.w < 0.03 && since < 1.3 * life && life * drop.y > 0.0 && traits.y < splash.w) {
    let guess = place - flight.xyz * since;
    let hit = cbShelterHit(guess * scale.z, frame, map);
    let miss = hit.w / scale.z;
    let late = miss * dot(fall, hit.xyz) / min(dot(flight.xyz, hit.xyz), -0.01);
    let age = (since - late) / life;
    place = guess + flight.xyz * late;
    let toEye = -mix(normalize(place), lens.xyz, lens.w);
    let pixel = scale.x * mix(max(dot(place, lens.xyz), 0.01), 1.0, lens.w);
    let radius = (0.008 + 0.016 * drop.x) * (0.5 + traits.x * traits.x) * (1.0 - 0.45 * traits.w);
    let drawn = sqrt(radius * radius + 4.0 * pixel * pixel);
    let facing = dot(hit.xyz, toEye);
    let up = normalize(hit.xyz - toEye * facing + vec3f(1e-4, 0.0, 2e-4));
    spot = vec2f(spot.x * 1.3, select(1.1, -2.0, traits.z < 0.5));
    result.corner = place + (cross(up, toEye) * spot.x + up * spot.y) * drawn + toEye * radius * clamp(4.0 * facing, 0.0, 1.0);
    result.alpha = select(0.0, drop.y * splash.z * smoothstep(-0.08, 0.0, facing) * radius * radius / (drawn * drawn), age > 0.0 && age < 1.0 && abs(miss) < 0.25);
    result.tone = 0.9;
    tail = place;
    result.sprite = vec4f(spot, age, abs(facing));
    result.grain.y = pixel / drawn;
  }
#endif
#ifndef RAIN_NO_DRY_VOLUMES
  if (scale.w > 0.0) {
    result.alpha *= cbOutsideDryVolumes(place * scale.z, dryX, dryY, dryZ) * cbOutsideDryVolumes(tail * scale.z, dryX, dryY, dryZ);
  }
#endif
  if (result.alpha < 0.008) { result.corner = -1000.0 * lens.xyz; }
  return result;
}`,
  },
});
