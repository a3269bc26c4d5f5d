import type { IShaderChunk } from "../../../render/shader/shaderChunk.js";
import { shelterDepthChunk } from "../../shelter/shelterChunk.js";
import { dropChunk } from "./dropChunk.js";
import { DROP_UNIFORMS } from "./dropUniforms.js";

/**
 * `cbRest`: where a vertex lies on its mesh before bones and the world move it, in mm; and how far down it hangs. The one
 * varying holds all that pins the drops to a surface, with no UVs.
 */
export const restChunk: IShaderChunk = {
  name: "dropRest",
  uniforms: { cbDropScale: "Float" },
  glsl: /* glsl */ `
varying vec4 vCbRest;
vec4 cbRest(vec3 point, mat4 posed, mat4 unposed) {
  vec3 scale = vec3(length(posed[0].xyz), length(posed[1].xyz), length(posed[2].xyz));
#if NUM_BONE_INFLUENCERS > 0
  // Bones may hold a model's unit, which is a power of ten. They also squeeze a joint, which must not count.
  vec3 own = vec3(length(unposed[0].xyz), length(unposed[1].xyz), length(unposed[2].xyz));
  scale = own * pow(10.0, round(log(scale.x / own.x + 1e-9) / log(10.0)));
#endif
  return vec4(point * scale, -(posed * vec4(point, 0.0)).y) * cbDropScale;
}`,
  wgsl: /* wgsl */ `
varying vCbRest: vec4f;
fn cbRest(point: vec3f, posed: mat4x4f, unposed: mat4x4f) -> vec4f {
  var scale = vec3f(length(posed[0].xyz), length(posed[1].xyz), length(posed[2].xyz));
#if NUM_BONE_INFLUENCERS > 0
  let own = vec3f(length(unposed[0].xyz), length(unposed[1].xyz), length(unposed[2].xyz));
  scale = own * pow(10.0, round(log(scale.x / own.x + 1e-9) / log(10.0)));
#endif
  return vec4f(point * scale, -(posed * vec4f(point, 0.0)).y) * cbDropScale;
}`,
};

/** `cbSurfaceDrop`: the drop under a pixel of a mesh, as the screen sees it. */
export const surfaceDropChunk: IShaderChunk = {
  name: "surfaceDrop",
  needs: [
    dropChunk,
    shelterDepthChunk,
    { name: "dropWipes", samplers: { cbDropWipes: "2d" }, feature: "WIPES", glsl: "", wgsl: "" },
  ],
  uniforms: DROP_UNIFORMS,
  samplers: { cbDropShelter: "data" },
  constants: {
    /** Keeps the borders between the three sheets off the angles at which things are built. */
    SHEET_BIAS: [1, 0.83, 1.13],
    /** The flow takes this many directions in each eighth of a turn, so that lanes are straight on a curved mesh. */
    FLOW_STEPS: 3,
    SPREAD: 0.9,
    /** Between these pushes of the air, in a drop's weights, it is drawn out along the flow. */
    DRAWING_PUSH: [0.5, 2],
    STEEP: [0.25, 0.55],
    /** Drops crowd in some places, and are washed from others. */
    PATCHINESS: 0.72,
    PATCHES_PER_MM: [1 / 530, 1 / 310, 1 / 190, -1 / 390],
    PATCH_PHASES: [0.5, 0.35, 0.6, 0.7],
    PATCH_STRETCH: [0.3, -0.4, 0.2, 0.9],
    /** On paint, and on glass, which has to be seen through. */
    THINNING: [0.45, 1.15],
    PROBE_CELLS: 1.6,
    RAGGED_CELLS: 0.5,
    RAGGED_PER_MM: [1 / 71, 1 / 113, 1 / 89, 1 / 131],
    /** The share of drops on a face along which the rain falls, and what facing it adds. */
    GRAZING: 0.8,
    FACING: 0.9,
    UNDERSIDE_UP: [-0.75, -0.35],
    DETAILED_RADIUS: 2.1,
    /** No drop is drawn on larger pixels than this. */
    FAR_PIXEL_MM: [4, 9],
    /** The waves of a film: across and along the flow, and for each run. */
    FILM_ACROSS: [1 / 173, 1 / 61, 1 / 37, -1 / 83],
    FILM_ALONG: [1 / 410, -1 / 230, 1 / 120, 1 / 67],
    FILM_PER_RUN: [1, -4, 9, 17],
    /** How far it shifts the picture: on the glass, and at most in heights of the view. */
    FILM_BEND_MM: 4,
    FILM_BEND_HEIGHTS: 0.008,
  },
  glsl: /* glsl */ `
varying vec4 vCbRest;
// "spot" has the screen's axes, and "radius" and "bend" are in pixels. "haze" is the water that is too fine to be drawn.
struct CbSurfaceDrop { vec2 spot; float radius; float cover; float luck; float haze; vec2 bend; float film; };
CbSurfaceDrop cbDrop;
CbDropState cbDropStateNow() { return cbDropState; }

// The share of the drops that the rain brings to one side of a surface.
float cbDropsReaching(vec3 offset, vec3 outward, vec2 ragged) {
  vec3 probe = offset + (outward * PROBE_CELLS + vec3(ragged.x, 1.0, ragged.y) * RAGGED_CELLS) / cbDropFrame.cellsPerUnit;
  float open = step(0.0, cbShelterDistance(probe, cbDropFrame, cbDropShelter));
  open *= cbOutsideDryVolumes(probe, cbDropDryX, cbDropDryY, cbDropDryZ);
  return open * smoothstep(UNDERSIDE_UP.x, UNDERSIDE_UP.y, outward.y) * clamp(GRAZING - FACING * dot(outward, cbDropFlow.fall), 0.0, 1.0);
}
vec2 cbSnapped(vec2 way) {
  vec2 sure = way + vec2(0.0, 1e-3);
  return normalize(round(sure * (FLOW_STEPS / (max(abs(sure.x), abs(sure.y)) + 1e-9))));
}
CbSurfaceDrop cbSurfaceDrop(vec3 place, vec3 normal) {
  CbDropState state = cbDropState;
  vec4 rest = vCbRest;
  vec4 stepX = dFdx(rest);
  vec4 stepY = dFdy(rest);
  float pixel = sqrt(max(dot(stepX.xyz, stepX.xyz), dot(stepY.xyz, stepY.xyz))) + 1e-6;
  vec3 offset = place - state.eye;
  vec4 sway = cbRounded(vec4(rest.xz + rest.y, rest.zx - rest.y) * RAGGED_PER_MM);
  vec2 ragged = (sway.xy + sway.zw) * 0.5;
  vec3 outward = dot(normal, offset) > 0.0 ? -normal : normal;
  float reached = cbDropsReaching(offset, outward, ragged);
#ifndef CB_NO_PANE
  float slot = clamp(dot(cbDropFlow.toSample, vec4(rest.xyz, 1.0)), 0.0, 7.0);
  float spray = dot(max(1.0 - abs(slot - vec4(0.0, 1.0, 2.0, 3.0)), vec4(0.0)), cbDropSprayLow);
  spray += dot(max(1.0 - abs(slot - vec4(4.0, 5.0, 6.0, 7.0)), vec4(0.0)), cbDropSprayHigh);
  reached = max(max(reached, cbDropsReaching(offset, -outward, ragged)), max(spray, state.everywhere));
#endif
#ifndef CB_NO_WIPES
  // The map holds how clean a blade has left the glass, and that times the depth at which it passed, in its reaches.
  vec3 swept = (cbDropToWipes * vec4(rest.xyz, 1.0)).xyz;
  vec2 wipe = textureLod(cbDropWipes, swept.xy, 0.0).xy;
  reached *= 1.0 - min(wipe.x, 1.0) * step(abs(wipe.y - wipe.x * swept.z), wipe.x);
#endif
  float amount = state.amount * reached;
  float far = smoothstep(FAR_PIXEL_MM.x, FAR_PIXEL_MM.y, pixel);
  if (amount <= 0.0 || far >= 1.0) return CbSurfaceDrop(vec2(0.0), 1.0, 0.0, 0.0, amount, vec2(0.0), 0.0);

  // The drops lie on the one of three sheets that the surface faces most.
  vec3 face = cross(stepX.xyz, stepY.xyz);
  vec3 facing = abs(face) * SHEET_BIAS;
  bool level = facing.y > max(facing.x, facing.z);
  vec3 axisU = !level && facing.x > facing.z ? vec3(0.0, 0.0, 1.0) : vec3(1.0, 0.0, 0.0);
  vec3 axisV = level ? vec3(0.0, 0.0, 1.0) : vec3(0.0, 1.0, 0.0);
  vec2 point = vec2(dot(rest.xyz, axisU), dot(rest.xyz, axisV));
  vec2 tilt = vec2(dot(face, axisU), dot(face, axisV)) / (dot(face, 1.0 - axisU - axisV) + 1e-20);
  vec2 perX = vec2(dot(stepX.xyz, axisU), dot(stepX.xyz, axisV));
  vec2 perY = vec2(dot(stepY.xyz, axisU), dot(stepY.xyz, axisV));
  mat2 toScreen = mat2(perY.y, -perX.y, -perY.x, perX.x) * (1.0 / (perX.x * perY.y - perX.y * perY.x + 1e-20));

  vec2 gradient = vec2(stepX.w, stepY.w) * toScreen;
  vec2 flow = gradient - tilt * dot(tilt, gradient) / (1.0 + dot(tilt, tilt));
  vec2 slide = vec2(0.0);
  float drawnOut = 0.0;
#ifndef CB_NO_PANE
  // The air slips along a pane, and spreads out over one that it meets head on.
  CbDropFlow air = cbDropFlow;
  vec3 unit = face * inversesqrt(dot(face, face) + 1e-30);
  float headOn = dot(unit, air.stream);
  vec3 spread = rest.xyz - air.source;
  spread -= unit * dot(unit, spread);
  vec3 blown = air.stream - unit * headOn + spread * (SPREAD * abs(headOn) * inversesqrt(dot(spread, spread) + 1.0));
  vec2 breeze = vec2(dot(blown, axisU), dot(blown, axisV));
  flow += breeze * air.push;
  drawnOut = smoothstep(DRAWING_PUSH.x, DRAWING_PUSH.y, air.push * length(breeze));
  slide = cbSnapped(breeze) * state.slide;
#endif
  float steep = smoothstep(STEEP.x, STEEP.y, length(vec3(flow, dot(flow, tilt))));
  flow = cbSnapped(flow);

#ifdef CB_NO_PANE
  float thinning = THINNING.x;
#else
  float thinning = THINNING.y;
#endif
  float washed = clamp(0.45 + 0.3 * dot(cbRounded((point.x + point.y * PATCH_STRETCH) * PATCHES_PER_MM + PATCH_PHASES + 0.1 * sway), vec4(1.0)), 0.0, 1.0);
  CbDropRain rain = CbDropRain(amount * (1.0 - PATCHINESS * washed * sqrt(state.running)), state.running * sqrt(reached), state.lives, state.runs, slide, state.seed);
  CbDrop drop = cbDrops(CbSheet(point, tilt, flow, steep, pixel, thinning, drawnOut), rain);
  vec2 shown = toScreen * drop.spot;
  float radius = max(drop.radius / pixel, 1.0);
  // A small drop has less within it, so that it does not flicker as it crosses the pixels.
  vec2 spot = shown * (sqrt(min(dot(drop.spot, drop.spot), 1.0) / (dot(shown, shown) + 1e-12)) * min(radius * (1.0 / DETAILED_RADIUS), 1.0));
  vec2 bend = vec2(0.0);
  float film = 0.0;
#ifndef CB_NO_BACKDROP
  // In heavy rain, sheets of water run down between the drops.
  vec2 side = vec2(flow.y, -flow.x);
  vec2 lie = vec2(dot(point, side), dot(point, flow));
  vec4 waves = cbRounded((lie.x + 14.0 * ragged.x) * FILM_ACROSS + (lie.y + 20.0 * ragged.y) * FILM_ALONG - state.runs * FILM_PER_RUN);
  film = clamp(state.film * reached * 2.0 - 0.7 + 0.6 * waves.x + 0.3 * waves.y, 0.0, 1.0) * min(4.0 * state.film * reached, 1.0) * steep * (1.0 - far) * (1.0 - 0.6 * drawnOut);
  bend = toScreen * (side * (waves.y + waves.z) + flow * (waves.w + 0.5 * waves.z)) * (0.5 * film * min(FILM_BEND_MM, FILM_BEND_HEIGHTS * state.rows * pixel));
#endif
  return CbSurfaceDrop(spot, radius, drop.cover * (1.0 - far), drop.luck, amount * far, bend, film);
}`,
  wgsl: /* wgsl */ `
varying vCbRest: vec4f;
struct CbSurfaceDrop { spot: vec2f, radius: f32, cover: f32, luck: f32, haze: f32, bend: vec2f, film: f32 }
var<private> cbDrop: CbSurfaceDrop;
fn cbDropStateNow() -> CbDropState { return cbDropState; }

fn cbDropsReaching(offset: vec3f, outward: vec3f, ragged: vec2f) -> f32 {
  let probe = offset + (outward * PROBE_CELLS + vec3f(ragged.x, 1.0, ragged.y) * RAGGED_CELLS) / cbDropFrame.cellsPerUnit;
  var open = step(0.0, cbShelterDistance(probe, cbDropFrame, cbDropShelter));
  open *= cbOutsideDryVolumes(probe, cbDropDryX, cbDropDryY, cbDropDryZ);
  return open * smoothstep(UNDERSIDE_UP.x, UNDERSIDE_UP.y, outward.y) * saturate(GRAZING - FACING * dot(outward, cbDropFlow.fall));
}
fn cbSnapped(way: vec2f) -> vec2f {
  let sure = way + vec2f(0.0, 1e-3);
  return normalize(round(sure * (FLOW_STEPS / (max(abs(sure.x), abs(sure.y)) + 1e-9))));
}
fn cbSurfaceDrop(place: vec3f, normal: vec3f) -> CbSurfaceDrop {
  let state = cbDropState;
  let rest = fragmentInputs.vCbRest;
  let stepX = dpdx(rest);
  let stepY = dpdy(rest);
  let pixel = sqrt(max(dot(stepX.xyz, stepX.xyz), dot(stepY.xyz, stepY.xyz))) + 1e-6;
  let offset = place - state.eye;
  let sway = cbRounded(vec4f(rest.xz + rest.y, rest.zx - rest.y) * RAGGED_PER_MM);
  let ragged = (sway.xy + sway.zw) * 0.5;
  let outward = select(normal, -normal, dot(normal, offset) > 0.0);
  var reached = cbDropsReaching(offset, outward, ragged);
#ifndef CB_NO_PANE
  let slot = clamp(dot(cbDropFlow.toSample, vec4f(rest.xyz, 1.0)), 0.0, 7.0);
  var spray = dot(max(1.0 - abs(slot - vec4f(0.0, 1.0, 2.0, 3.0)), vec4f(0.0)), cbDropSprayLow);
  spray += dot(max(1.0 - abs(slot - vec4f(4.0, 5.0, 6.0, 7.0)), vec4f(0.0)), cbDropSprayHigh);
  reached = max(max(reached, cbDropsReaching(offset, -outward, ragged)), max(spray, state.everywhere));
#endif
#ifndef CB_NO_WIPES
  let swept = (cbDropToWipes * vec4f(rest.xyz, 1.0)).xyz;
  let wipe = textureSampleLevel(cbDropWipes, cbDropWipesSampler, swept.xy, 0.0).xy;
  reached *= 1.0 - min(wipe.x, 1.0) * step(abs(wipe.y - wipe.x * swept.z), wipe.x);
#endif
  let amount = state.amount * reached;
  let far = smoothstep(FAR_PIXEL_MM.x, FAR_PIXEL_MM.y, pixel);
  if (amount <= 0.0 || far >= 1.0) { return CbSurfaceDrop(vec2f(0.0), 1.0, 0.0, 0.0, amount, vec2f(0.0), 0.0); }

  let face = cross(stepX.xyz, stepY.xyz);
  let facing = abs(face) * SHEET_BIAS;
  let level = facing.y > max(facing.x, facing.z);
  let axisU = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), !level && facing.x > facing.z);
  let axisV = select(vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0), level);
  let point = vec2f(dot(rest.xyz, axisU), dot(rest.xyz, axisV));
  let tilt = vec2f(dot(face, axisU), dot(face, axisV)) / (dot(face, 1.0 - axisU - axisV) + 1e-20);
  let perX = vec2f(dot(stepX.xyz, axisU), dot(stepX.xyz, axisV));
  let perY = vec2f(dot(stepY.xyz, axisU), dot(stepY.xyz, axisV));
  let toScreen = mat2x2f(perY.y, -perX.y, -perY.x, perX.x) * (1.0 / (perX.x * perY.y - perX.y * perY.x + 1e-20));

  let gradient = vec2f(stepX.w, stepY.w) * toScreen;
  var flow = gradient - tilt * dot(tilt, gradient) / (1.0 + dot(tilt, tilt));
  var slide = vec2f(0.0);
  var drawnOut = 0.0;
#ifndef CB_NO_PANE
  let air = cbDropFlow;
  let unit = face * inverseSqrt(dot(face, face) + 1e-30);
  let headOn = dot(unit, air.stream);
  var spread = rest.xyz - air.source;
  spread -= unit * dot(unit, spread);
  let blown = air.stream - unit * headOn + spread * (SPREAD * abs(headOn) * inverseSqrt(dot(spread, spread) + 1.0));
  let breeze = vec2f(dot(blown, axisU), dot(blown, axisV));
  flow += breeze * air.push;
  drawnOut = smoothstep(DRAWING_PUSH.x, DRAWING_PUSH.y, air.push * length(breeze));
  slide = cbSnapped(breeze) * state.slide;
#endif
  let steep = smoothstep(STEEP.x, STEEP.y, length(vec3f(flow, dot(flow, tilt))));
  flow = cbSnapped(flow);

#ifdef CB_NO_PANE
  let thinning = THINNING.x;
#else
  let thinning = THINNING.y;
#endif
  let washed = saturate(0.45 + 0.3 * dot(cbRounded((point.x + point.y * PATCH_STRETCH) * PATCHES_PER_MM + PATCH_PHASES + 0.1 * sway), vec4f(1.0)));
  let rain = CbDropRain(amount * (1.0 - PATCHINESS * washed * sqrt(state.running)), state.running * sqrt(reached), state.lives, state.runs, slide, state.seed);
  let drop = cbDrops(CbSheet(point, tilt, flow, steep, pixel, thinning, drawnOut), rain);
  let shown = toScreen * drop.spot;
  let radius = max(drop.radius / pixel, 1.0);
  let spot = shown * (sqrt(min(dot(drop.spot, drop.spot), 1.0) / (dot(shown, shown) + 1e-12)) * min(radius * (1.0 / DETAILED_RADIUS), 1.0));
  var bend = vec2f(0.0);
  var film = 0.0;
#ifndef CB_NO_BACKDROP
  let side = vec2f(flow.y, -flow.x);
  let lie = vec2f(dot(point, side), dot(point, flow));
  let waves = cbRounded((lie.x + 14.0 * ragged.x) * FILM_ACROSS + (lie.y + 20.0 * ragged.y) * FILM_ALONG - state.runs * FILM_PER_RUN);
  film = saturate(state.film * reached * 2.0 - 0.7 + 0.6 * waves.x + 0.3 * waves.y) * min(4.0 * state.film * reached, 1.0) * steep * (1.0 - far) * (1.0 - 0.6 * drawnOut);
  bend = toScreen * (side * (waves.y + waves.z) + flow * (waves.w + 0.5 * waves.z)) * (0.5 * film * min(FILM_BEND_MM, FILM_BEND_HEIGHTS * state.rows * pixel));
#endif
  return CbSurfaceDrop(spot, radius, drop.cover * (1.0 - far), drop.luck, amount * far, bend, film);
}`,
};
