import type { IBlockSpec } from "../render/graph/blockSpec.js";
import { shelterChunk } from "../weather/shelter/shelterChunk.js";
import { RING_SLOPE } from "../weather/water/facetChunk.js";
import { JOINT_RULES } from "../weather/water/joints.js";
import { RING_PERIOD, ringsChunk } from "../weather/water/rings.js";
import { GRASS_GREEN } from "./ground/groundMeshes.js";
import { sunbreakChunk } from "./sunbreak.js";
import { SHEET_SPEED_MPS, wallWaterChunk } from "./wallWaterChunk.js";
import { POOL_RULES, poolChunk } from "./water/poolChunk.js";
import { lieChunk } from "./water/lie.js";
import { poolWavesChunk } from "./water/poolWaves.js";
import { GRAIN_TILES_PER_M } from "./water/rush.js";
import { WET_UNIFORMS } from "./wetUniforms.js";

/** A surface whose normal is lower than this is a wall. */
export const WALL_UP = 0.94;

/**
 * `cbWetSurface`: a surface's colour, roughness and normal once wet, how wet it is, how much water stands on it, how
 * covered it is, and how deep it lies in a joint.
 * `WetInputs` sets its uniforms.
 *
 * Two samples of one noise serve both kinds of surface. On level ground they are its mottle and its grain. On a wall they
 * are upright stains, which also bend the trickles, and a sheet of water that runs down.
 */
export const WET_SURFACE = {
  className: "WetSurfaceBlock",
  stage: "Fragment",
  inputs: {
    worldPosition: "Vector4",
    worldNormal: "Vector4",
    perturbedNormal: "Vector4",
    color: "Color3",
    roughness: "Float",
    metallic: "Float",
    cavity: "Float",
  },
  optional: ["cavity"],
  outputs: {
    wetColor: "Color3",
    wetRoughness: "Float",
    wetNormal: "Vector4",
    wetness: "Float",
    water: "Float",
    cover: "Float",
    sunk: "Float",
  },
  uniforms: WET_UNIFORMS,
  needs: [
    shelterChunk,
    ringsChunk,
    wallWaterChunk,
    sunbreakChunk,
    lieChunk,
    poolChunk,
    poolWavesChunk,
    { name: "wetShelter", samplers: { cbWetShelter: "data" }, glsl: "", wgsl: "" },
    { name: "wetNoise", samplers: { cbWetNoise: "2d" }, feature: "DETAIL", glsl: "", wgsl: "" },
  ],
  constants: {
    WALL_UP,
    /** Heights of the normal at which trickles have begun, and the grain has. */
    TRICKLE_UP: 0.8,
    GRAIN_UP: 0.98,
    /** An underside stays dry, but water clings to a wall that overhangs. */
    UNDERSIDE_UP: [-0.95, -0.7],
    GROUND_TILE_M: 32,
    GRAIN_TILES_PER_M,
    /** Under a fast camera, the slopes of the grain and of a normal map lose this share. */
    RUSH_SMOOTHING: 0.7,
    /** And nearby the film's smooth patches are drawn out into lanes: by these shares of the fine grain and the coarse one. */
    RUSH_LANES: [0.4, 0.2],
    /** The square of the range at which the lanes have lost half. */
    RUSH_LANES_M2: 130,
    STAIN_TILE_M: [8, 32],
    SHEET_TILE_M: [4, 64],
    SHEET_SPEED_MPS,
    BROAD_MIP_BIAS: -1.5,
    FINE_MIP_BIAS: -1,
    /** In a pool's depth: how far the noise moves its shore, the least width of that, and how much sooner joints fill. */
    SHORE_GRAIN: [0.05, 0.2],
    MIN_SHORE: 0.22,
    JOINT_DEPTH: 0.9,
    /** On soaked ground, water stands in joints deeper than this. */
    JOINT_CAVITY: [0.45, 0.8],
    /** It lies low in them, until it comes up to their brim at these depths of a pool's shore. */
    SUNK_CAVITY: [0.2, 0.7],
    BRIMMING_DEPTH: [-0.6, -0.1],
    ...JOINT_RULES,
    WALL_PROBE_CELLS: 0.75,
    /** How ragged the edge of a dry patch is, by the broad and the fine noise. */
    RAGGED_M: [0.1, 0.08],
    ...POOL_RULES,
    GRASS_GREEN,
    FLOW_WETNESS: 0.6,
    GRAIN_SLOPE: 0.1,
    /** Ground with no normal map would look like a canal, so grit stands out of its film: by the fine noise, and on average. */
    GRIT: [0.9, 0.24],
    GRIT_PATCHES: [0.3, 0.5],
    /** A tilt of a quarter of a degree shows that there is such a map. Within the root of this range, grit would be blots. */
    NORMAL_MAPPED: 100_000,
    FULL_GRIT_M2: 25,
    /** Small drops pit the water, at the peaks of the grain: from which height of it, how often a second, and how steeply. */
    PIT_GRAIN: 0.13,
    PITS_HZ: 3,
    PIT_SLOPE: 5,
    RING_SLOPE,
    /** In close-up one ring would fill the picture and pits would be blots, so both fade within the root of this. */
    FULL_RINGS_M2: 1.6,
    /** A film has fewer rings than a pool. */
    FILM_RING_LAYERS: 1,
    /** Stands for the rings where they are not drawn. */
    ROUGHNESS_PER_RING_LAYER: 0.05,
    /** Porosity is guessed to run from 0 to 1 over these roughnesses. */
    SEALED_ROUGHNESS: 0.15,
    POROUS_ROUGHNESS: 0.45,
    /** The share of diffuse light that a film of water sends back into the surface (Lekner and Dorf 1988). */
    TRAPPED_LIGHT: 0.47,
    PORE_DARKENING: 0.08,
    /** Wet blades and leaves droop, and shade each other. */
    LEAF_DARKENING: 0.46,
    /** A green wall is painted. It turns to leaves as its normal rises to these heights, or as it curves to this radius. */
    LEAFY_UP: [0.1, 0.35],
    LEAFY_RADIUS_M: 1,
    /** More so under a storm: on a field, and on a hillside, which its even light would leave no form. */
    STORM_DARKENING: [0.1, 0.3],
    /** Their film mirrors a grey sky. */
    LEAF_GREYING: 0.38,
    /** Under a storm a sheltered lawn takes this share of both, or it would look sunlit. */
    SHELTERED_GRASS: 0.85,
    /** And open country lies in swathes of light and shade, which give it depth: whole waves in `RING_PERIOD`. */
    SWATHES_X: [2, -3, 5, 1],
    SWATHES_Z: [3, 2, -1, -7],
    SWATHE_SHARES: [0.22, 0.22, 0.18, 0.15],
    /** The light ones gain this much more, and are warm. */
    SWATHE_HUE: [3, 2.1, 0.8],
    SWATHE_WARP: 0.12,
    SWATHE_SHADE: 0.14,
    RING_PERIOD,
    POOL_DARKENING: 0.25,
    /** Where water gathers it darkens by this much more: in patches on the ground, in runs down a wall, and on a lawn. */
    STAINS: [0.08, 0.32, 0.24],
    SODDEN_RATE: 2.5,
    /** A trickle is a lens, which turns this much of any light towards the eye. */
    TRICKLE_ALBEDO: 0.03,
    SOFT_ROUGHNESS: [0.3, 0.5],
    /** The share of its roughness that a soft surface keeps. */
    DAMP_ROUGHNESS: 0.78,
    /** The share of its roughness that a soaked surface keeps, and how much more where it stands highest out of the film. */
    FILM_ROUGHNESS: [0.2, 0.36],
    /** As the rain grows, its water fills the pores of what is rough, down to this roughness. */
    FILLED_PER_RING_LAYER: 0.22,
    ROUGHEST_FILM: 0.34,
    WATER_ROUGHNESS: 0.07,
    /** Where the ground stands out of its film, gloss brings out a normal map's relief, which a cloudy sky's even light would hide. */
    FILM_RELIEF: 0.9,
    STANDS_OUT: [0, 0.5],
    /** That gain is halved where the map already tilts by one over this. A wall has the second gain. */
    RELIEF_LIMIT: 8,
    WALL_RELIEF: 0.5,
  },
  glsl: /* glsl */ `
  CbWetState state = cbWetState;
  if (state.wetness <= 0.0) return Result(color, roughness, perturbedNormal, 0.0, 0.0, 0.0, 0.0);
  vec3 offset = worldPosition.xyz - state.eye;
  vec3 metres = offset * state.metresPerUnit;
  CbWetGround map = cbWetGround;
  vec2 rest = vec2(dot(map.restX, vec4(metres, 1.0)), dot(map.restZ, vec4(metres, 1.0)));
  vec3 stepX = dFdx(metres);
  vec3 stepY = dFdy(metres);
  vec3 outward = normalize(worldNormal.xyz);
  bool isInside = !gl_FrontFacing && dot(outward, offset) > 0.0;
  if (isInside) outward = -outward;
  CbWetDraw axes = cbWetDraw;
  bool steep = outward.y < WALL_UP;
#ifdef CB_NO_DETAIL
  vec4 broad = vec4(0.0);
  vec4 fine = vec4(0.0);
  float rush = 0.0;
#else
  vec4 sideways = abs(dot(outward, axes.alongX.xyz)) > abs(dot(outward, axes.alongZ.xyz)) ? axes.alongZ : axes.alongX;
  vec2 wall = vec2(dot(sideways, vec4(metres, 1.0)), metres.y + state.eyeInMetres.y);
  vec4 broad = texture(cbWetNoise, steep ? wall / STAIN_TILE_M : rest / GROUND_TILE_M, BROAD_MIP_BIAS) - 0.5;
  vec2 sheet = (wall + vec2(0.0, state.time * SHEET_SPEED_MPS)) / SHEET_TILE_M;
  CbWetRush way = cbWetRush;
  float rush = way.amount * map.mapped;
  vec2 grainAt = rush > 0.0 ? vec2(dot(way.across, vec4(metres, 1.0)), dot(way.along, vec4(metres, 1.0))) : rest * GRAIN_TILES_PER_M;
  vec4 fine = texture(cbWetNoise, steep ? sheet : grainAt, FINE_MIP_BIAS) - 0.5;
#endif
  vec2 ragged = steep ? vec2(0.0) : broad.yz * RAGGED_M.x + fine.yz * RAGGED_M.y;
  CbGround ground = cbGroundAt(metres, rest, outward, ragged, state.wetness * state.wetness, state.pooling, map);
  float shore = clamp(1.5 * fwidth(ground.depth), MIN_SHORE, 1.0);

  vec3 probe = offset + outward * (1.0 - outward.y) * WALL_PROBE_CELLS / cbWetFrame.cellsPerUnit + vec3(ragged, 0.0).xzy / state.metresPerUnit;
  float exposure = cbShelterExposure(probe, outward, cbWetFrame, cbWetShelter);
  float open = mix(exposure, ground.soaked, steep ? 0.0 : ground.memory);
  open *= smoothstep(UNDERSIDE_UP.x, UNDERSIDE_UP.y, outward.y);
  if (state.dryVolumes > 0.0) open *= cbOutsideDryVolumes(offset, cbWetDryX, cbWetDryY, cbWetDryZ);
  float rise = steep ? 0.5 + broad.x : ground.rise;
  float wetness = smoothstep(0.0, 1.0, state.wetness * (1.0 + SOAK_LAG) - rise * SOAK_LAG) * open;
  float green = smoothstep(GRASS_GREEN.x, GRASS_GREEN.y, (color.g - max(color.r, color.b)) / max(color.g, 0.001));
#ifndef CB_NO_DETAIL
  float curvature = length(fwidth(outward)) / (length(abs(stepX) + abs(stepY)) + 1e-9);
  green *= min(axes.soft + map.holdsWater + LEAFY_RADIUS_M * curvature + smoothstep(LEAFY_UP.x, LEAFY_UP.y, abs(outward.y)), 1.0);
#endif
  float soft = max(axes.soft, green) * smoothstep(SOFT_ROUGHNESS.x, SOFT_ROUGHNESS.y, roughness) * (1.0 - metallic);
  float water = 0.0;
  float ripple = 0.0;
  float sunk = 0.0;
  vec3 slope = vec3(0.0);
  float sodden = clamp(-SODDEN_RATE * (broad.x + 0.4 * broad.y), -1.0, 1.0);
  // How far the surface stands out of its film of water, from 0 to 1.
  float relief = 0.55 - 0.18 * sodden;
  if (steep) {
#ifndef CB_NO_DETAIL
    // The shelter cannot tell the two sides of a thin hull apart.
    float flow = float(!isInside) * smoothstep(FLOW_WETNESS, 1.0, wetness) * (1.0 - soft) * (1.0 - smoothstep(TRICKLE_UP, WALL_UP, outward.y));
    float pixel = abs(dot(stepX, sideways.xyz)) + abs(dot(stepY, sideways.xyz)) + 0.0001;
    CbWallWater running = cbWallWater(wall, pixel, broad, fine, sodden, cbWetRings.layers, state.time);
    water = running.water * flow;
    slope = (sideways.xyz * running.slope.x + vec3(0.0, running.slope.y, 0.0)) * flow;
#endif
  } else {
    float joint = clamp(max(cavity, BEVEL_CAVITY * (1.0 - abs(dot(perturbedNormal.xyz, outward)))), 0.0, 1.0);
    float depth = ground.depth + dot(vec2(broad.x, fine.w), SHORE_GRAIN) * step(-0.9, ground.depth) + JOINT_DEPTH * joint;
    float holds = open * open * (1.0 - soft) * (1.0 - ground.track);
    float inJoint = smoothstep(JOINT_CAVITY.x, JOINT_CAVITY.y, joint) * wetness * wetness * map.holdsWater * min(10.0 * state.pooling, 1.0);
    // Where little water can stand, the soft shore must not show either.
    float standing = clamp(0.5 + (depth - 1.0 + holds) / shore, 0.0, 1.0) * min(4.0 * holds, 1.0) * min(50.0 * state.pooling * state.wetness * state.wetness, 1.0);
    water = max(standing, inJoint * holds);
    sunk = smoothstep(SUNK_CAVITY.x, SUNK_CAVITY.y, joint) * (1.0 - smoothstep(BRIMMING_DEPTH.x, BRIMMING_DEPTH.y, ground.depth)) * (1.0 - soft) * map.holdsWater * smoothstep(WALL_UP, GRAIN_UP, outward.y);
    wetness = max(wetness * (1.0 - TRACK_DRYING * ground.track), water);
    float lanes = rush * dot(fine.yw, RUSH_LANES) / (1.0 + dot(metres, metres) / RUSH_LANES_M2);
    float mottle = 0.3 + 0.45 * clamp(-depth, 0.0, 1.0) * ground.rise - 0.26 * sodden + 0.6 * broad.w + 0.18 * fine.w + lanes;
#ifndef CB_NO_DETAIL
    float gritty = max(1.0 - NORMAL_MAPPED * (1.0 - abs(dot(normalize(perturbedNormal.xyz), outward))), 0.0) * (1.0 - rush) * map.holdsWater * min(dot(metres, metres) / FULL_GRIT_M2, 1.0);
    mottle += gritty * (dot(broad.wz, GRIT_PATCHES) + GRIT.x * fine.z + GRIT.y);
#endif
    relief = clamp(mottle + ground.track, -0.1, 1.5);
    // Standing water is level, whatever lies under it.
    slope = (vec3(0.0, 1.0, 0.0) - outward) * water * map.mapped;
#ifdef CB_NO_DETAIL
    ripple = ROUGHNESS_PER_RING_LAYER * cbWetRings.layers;
#else
    float shown = min(dot(metres, metres) / FULL_RINGS_M2, 1.0);
    slope += vec3(fine.y, 0.0, fine.z) * GRAIN_SLOPE * (1.0 - RUSH_SMOOTHING * rush) * (0.5 + relief) * sqrt(shown) * wetness * (1.0 - water) * smoothstep(WALL_UP, GRAIN_UP, outward.y);
    float ringing = max(water, (0.5 + 0.5 * sodden) * (1.0 - rush) * wetness * holds * smoothstep(WALL_UP, GRAIN_UP, outward.y));
    if (ringing > 0.0) {
      CbRings rain = cbWetRings;
      rain.layers = min(rain.layers, FILM_RING_LAYERS + rain.layers * water);
      CbRipple rings = cbRainRings(rest, stepX.xz, stepY.xz, rain);
      vec2 tilt = rings.slope * RING_SLOPE * ringing * exposure * shown;
      if (axes.waves > 0.0) tilt += water * cbPoolWaves(metres.xz, length(abs(stepX.xz) + abs(stepY.xz)), int(axes.waves));
      // From far above the fine grain is lost, and the broad one takes its place.
      vec4 grain = mix(fine, broad, axes.farAbove);
      float pit = max(abs(grain.y * grain.z) - PIT_GRAIN, 0.0) * max(1.0 - 2.0 * fract(2.0 * grain.w + PITS_HZ * state.time), 0.0);
      tilt += normalize(metres.xz + 1e-4) * (PIT_SLOPE * pit * (1.0 - rush) * ringing * exposure * shown * shown * cbWetRings.layers);
      slope -= vec3(tilt.x, 0.0, tilt.y);
      ripple = rings.roughness * exposure;
    }
#endif
  }

  float guessed = clamp((roughness - SEALED_ROUGHNESS) / (POROUS_ROUGHNESS - SEALED_ROUGHNESS), 0.0, 1.0);
  float porosity = state.porosity < 0.0 ? guessed : state.porosity;
  float soaked = porosity * (1.0 - metallic) * wetness;
  float trapped = TRAPPED_LIGHT * soaked;
  float drooped = green * max(soaked, SHELTERED_GRASS * soft * porosity * max(outward.y, 0.0) * axes.sunHidden * state.wetness);
  float shade = LEAF_DARKENING + mix(STORM_DARKENING.x, STORM_DARKENING.y, min(2.0 - 2.0 * outward.y, 1.0)) * axes.sunHidden * map.holdsWater;
  float stain = sodden * (steep ? mix(STAINS.y, STAINS.x, soft) : mix(STAINS.x, STAINS.z, soft));
  vec3 wetColor = color * (1.0 - trapped) * (1.0 - max(PORE_DARKENING + stain, 0.0) * soaked - shade * drooped) / (1.0 - trapped * min(color, vec3(1.0)));
#ifndef CB_NO_SWATHES
  float swathe = dot(cbRipples((rest.x * SWATHES_X + rest.y * SWATHES_Z) / RING_PERIOD + SWATHE_WARP * broad.x), SWATHE_SHARES);
  wetColor *= 1.0 + (swathe + max(swathe, 0.0) * SWATHE_HUE - SWATHE_SHADE) * drooped * axes.sunHidden * map.holdsWater;
#endif
  wetColor = mix(wetColor, vec3(0.65 * wetColor.g), LEAF_GREYING * drooped);
  wetColor = steep ? wetColor + TRICKLE_ALBEDO * water * (1.0 - wetColor) : wetColor * (1.0 - POOL_DARKENING * water);
#ifndef CB_NO_SWATHES
  wetColor *= 1.0 + cbSunbreak(cbWetSunbreak, outward, length(metres), swathe) * (wetness * (1.0 - metallic));
#endif
  float filmRoughness = mix(roughness, mix(min(roughness, max(1.0 - FILLED_PER_RING_LAYER * cbWetRings.layers, ROUGHEST_FILM)) * dot(vec2(1.0, relief), FILM_ROUGHNESS), roughness * DAMP_ROUGHNESS, soft), wetness);
  float wetRoughness = mix(filmRoughness, min(roughness, WATER_ROUGHNESS) + ripple, water);
  vec3 bumped = perturbedNormal.xyz;
  vec3 plain = outward * sign(dot(outward, bumped));
  float gain = steep ? WALL_RELIEF : FILM_RELIEF / (1.0 + RELIEF_LIMIT * length(bumped - plain));
  float flattened = steep ? 0.0 : RUSH_SMOOTHING * rush * wetness;
  vec3 filmed = mix(bumped, plain, mix(-gain * smoothstep(STANDS_OUT.x, STANDS_OUT.y, relief) * wetness * (1.0 - soft), 1.0, max(water, flattened))) + slope;
  return Result(wetColor, wetRoughness, vec4(wetness > 0.0 ? normalize(filmed) : bumped, 0.0), wetness, water, 1.0 - max(exposure, ground.lee), sunk * wetness);`,
  wgsl: /* wgsl */ `
  let state = cbWetState;
  if (state.wetness <= 0.0) { return Result(color, roughness, perturbedNormal, 0.0, 0.0, 0.0, 0.0); }
  let offset = worldPosition.xyz - state.eye;
  let metres = offset * state.metresPerUnit;
  let map = cbWetGround;
  let rest = vec2f(dot(map.restX, vec4f(metres, 1.0)), dot(map.restZ, vec4f(metres, 1.0)));
  let stepX = dpdx(metres);
  let stepY = dpdy(metres);
  var outward = normalize(worldNormal.xyz);
  let isInside = !fragmentInputs.frontFacing && dot(outward, offset) > 0.0;
  if (isInside) { outward = -outward; }
  let axes = cbWetDraw;
  let steep = outward.y < WALL_UP;
#ifdef CB_NO_DETAIL
  let broad = vec4f(0.0);
  let fine = vec4f(0.0);
  let rush = 0.0;
#else
  let sideways = select(axes.alongX, axes.alongZ, abs(dot(outward, axes.alongX.xyz)) > abs(dot(outward, axes.alongZ.xyz)));
  let wall = vec2f(dot(sideways, vec4f(metres, 1.0)), metres.y + state.eyeInMetres.y);
  let broad = textureSampleBias(cbWetNoise, cbWetNoiseSampler, select(rest / GROUND_TILE_M, wall / STAIN_TILE_M, steep), BROAD_MIP_BIAS) - 0.5;
  let sheet = (wall + vec2f(0.0, state.time * SHEET_SPEED_MPS)) / SHEET_TILE_M;
  let way = cbWetRush;
  let rush = way.amount * map.mapped;
  let grainAt = select(rest * GRAIN_TILES_PER_M, vec2f(dot(way.across, vec4f(metres, 1.0)), dot(way.along, vec4f(metres, 1.0))), rush > 0.0);
  let fine = textureSampleBias(cbWetNoise, cbWetNoiseSampler, select(grainAt, sheet, steep), FINE_MIP_BIAS) - 0.5;
#endif
  let ragged = select(broad.yz * RAGGED_M.x + fine.yz * RAGGED_M.y, vec2f(0.0), steep);
  let ground = cbGroundAt(metres, rest, outward, ragged, state.wetness * state.wetness, state.pooling, map);
  let shore = clamp(1.5 * fwidth(ground.depth), MIN_SHORE, 1.0);

  let probe = offset + outward * (1.0 - outward.y) * WALL_PROBE_CELLS / cbWetFrame.cellsPerUnit + vec3f(ragged, 0.0).xzy / state.metresPerUnit;
  let exposure = cbShelterExposure(probe, outward, cbWetFrame, cbWetShelter);
  var open = mix(exposure, ground.soaked, select(ground.memory, 0.0, steep));
  open *= smoothstep(UNDERSIDE_UP.x, UNDERSIDE_UP.y, outward.y);
  if (state.dryVolumes > 0.0) { open *= cbOutsideDryVolumes(offset, cbWetDryX, cbWetDryY, cbWetDryZ); }
  let rise = select(ground.rise, 0.5 + broad.x, steep);
  var wetness = smoothstep(0.0, 1.0, state.wetness * (1.0 + SOAK_LAG) - rise * SOAK_LAG) * open;
  var green = smoothstep(GRASS_GREEN.x, GRASS_GREEN.y, (color.g - max(color.r, color.b)) / max(color.g, 0.001));
#ifndef CB_NO_DETAIL
  let curvature = length(fwidth(outward)) / (length(abs(stepX) + abs(stepY)) + 1e-9);
  green *= min(axes.soft + map.holdsWater + LEAFY_RADIUS_M * curvature + smoothstep(LEAFY_UP.x, LEAFY_UP.y, abs(outward.y)), 1.0);
#endif
  let soft = max(axes.soft, green) * smoothstep(SOFT_ROUGHNESS.x, SOFT_ROUGHNESS.y, roughness) * (1.0 - metallic);
  var water = 0.0;
  var ripple = 0.0;
  var sunk = 0.0;
  var slope = vec3f(0.0);
  let sodden = clamp(-SODDEN_RATE * (broad.x + 0.4 * broad.y), -1.0, 1.0);
  var relief = 0.55 - 0.18 * sodden;
  if (steep) {
#ifndef CB_NO_DETAIL
    let flow = f32(!isInside) * smoothstep(FLOW_WETNESS, 1.0, wetness) * (1.0 - soft) * (1.0 - smoothstep(TRICKLE_UP, WALL_UP, outward.y));
    let pixel = abs(dot(stepX, sideways.xyz)) + abs(dot(stepY, sideways.xyz)) + 0.0001;
    let running = cbWallWater(wall, pixel, broad, fine, sodden, cbWetRings.layers, state.time);
    water = running.water * flow;
    slope = (sideways.xyz * running.slope.x + vec3f(0.0, running.slope.y, 0.0)) * flow;
#endif
  } else {
    let joint = saturate(max(cavity, BEVEL_CAVITY * (1.0 - abs(dot(perturbedNormal.xyz, outward)))));
    let depth = ground.depth + dot(vec2f(broad.x, fine.w), SHORE_GRAIN) * step(-0.9, ground.depth) + JOINT_DEPTH * joint;
    let holds = open * open * (1.0 - soft) * (1.0 - ground.track);
    let inJoint = smoothstep(JOINT_CAVITY.x, JOINT_CAVITY.y, joint) * wetness * wetness * map.holdsWater * min(10.0 * state.pooling, 1.0);
    let standing = saturate(0.5 + (depth - 1.0 + holds) / shore) * min(4.0 * holds, 1.0) * min(50.0 * state.pooling * state.wetness * state.wetness, 1.0);
    water = max(standing, inJoint * holds);
    sunk = smoothstep(SUNK_CAVITY.x, SUNK_CAVITY.y, joint) * (1.0 - smoothstep(BRIMMING_DEPTH.x, BRIMMING_DEPTH.y, ground.depth)) * (1.0 - soft) * map.holdsWater * smoothstep(WALL_UP, GRAIN_UP, outward.y);
    wetness = max(wetness * (1.0 - TRACK_DRYING * ground.track), water);
    let lanes = rush * dot(fine.yw, RUSH_LANES) / (1.0 + dot(metres, metres) / RUSH_LANES_M2);
    var mottle = 0.3 + 0.45 * saturate(-depth) * ground.rise - 0.26 * sodden + 0.6 * broad.w + 0.18 * fine.w + lanes;
#ifndef CB_NO_DETAIL
    let gritty = max(1.0 - NORMAL_MAPPED * (1.0 - abs(dot(normalize(perturbedNormal.xyz), outward))), 0.0) * (1.0 - rush) * map.holdsWater * min(dot(metres, metres) / FULL_GRIT_M2, 1.0);
    mottle += gritty * (dot(broad.wz, GRIT_PATCHES) + GRIT.x * fine.z + GRIT.y);
#endif
    relief = clamp(mottle + ground.track, -0.1, 1.5);
    slope = (vec3f(0.0, 1.0, 0.0) - outward) * water * map.mapped;
#ifdef CB_NO_DETAIL
    ripple = ROUGHNESS_PER_RING_LAYER * cbWetRings.layers;
#else
    let shown = min(dot(metres, metres) / FULL_RINGS_M2, 1.0);
    slope += vec3f(fine.y, 0.0, fine.z) * GRAIN_SLOPE * (1.0 - RUSH_SMOOTHING * rush) * (0.5 + relief) * sqrt(shown) * wetness * (1.0 - water) * smoothstep(WALL_UP, GRAIN_UP, outward.y);
    let ringing = max(water, (0.5 + 0.5 * sodden) * (1.0 - rush) * wetness * holds * smoothstep(WALL_UP, GRAIN_UP, outward.y));
    if (ringing > 0.0) {
      var rain = cbWetRings;
      rain.layers = min(rain.layers, FILM_RING_LAYERS + rain.layers * water);
      let rings = cbRainRings(rest, stepX.xz, stepY.xz, rain);
      var tilt = rings.slope * RING_SLOPE * ringing * exposure * shown;
      if (axes.waves > 0.0) { tilt += water * cbPoolWaves(metres.xz, length(abs(stepX.xz) + abs(stepY.xz)), i32(axes.waves)); }
      let grain = mix(fine, broad, axes.farAbove);
      let pit = max(abs(grain.y * grain.z) - PIT_GRAIN, 0.0) * max(1.0 - 2.0 * fract(2.0 * grain.w + PITS_HZ * state.time), 0.0);
      tilt += normalize(metres.xz + 1e-4) * (PIT_SLOPE * pit * (1.0 - rush) * ringing * exposure * shown * shown * cbWetRings.layers);
      slope -= vec3f(tilt.x, 0.0, tilt.y);
      ripple = rings.roughness * exposure;
    }
#endif
  }

  let guessed = saturate((roughness - SEALED_ROUGHNESS) / (POROUS_ROUGHNESS - SEALED_ROUGHNESS));
  let porosity = select(state.porosity, guessed, state.porosity < 0.0);
  let soaked = porosity * (1.0 - metallic) * wetness;
  let trapped = TRAPPED_LIGHT * soaked;
  let drooped = green * max(soaked, SHELTERED_GRASS * soft * porosity * max(outward.y, 0.0) * axes.sunHidden * state.wetness);
  let shade = LEAF_DARKENING + mix(STORM_DARKENING.x, STORM_DARKENING.y, min(2.0 - 2.0 * outward.y, 1.0)) * axes.sunHidden * map.holdsWater;
  let stain = sodden * select(mix(STAINS.x, STAINS.z, soft), mix(STAINS.y, STAINS.x, soft), steep);
  var wetColor = color * (1.0 - trapped) * (1.0 - max(PORE_DARKENING + stain, 0.0) * soaked - shade * drooped) / (1.0 - trapped * min(color, vec3f(1.0)));
#ifndef CB_NO_SWATHES
  let swathe = dot(cbRipples((rest.x * SWATHES_X + rest.y * SWATHES_Z) / RING_PERIOD + SWATHE_WARP * broad.x), SWATHE_SHARES);
  wetColor *= 1.0 + (swathe + max(swathe, 0.0) * SWATHE_HUE - SWATHE_SHADE) * drooped * axes.sunHidden * map.holdsWater;
#endif
  wetColor = mix(wetColor, vec3f(0.65 * wetColor.g), LEAF_GREYING * drooped);
  wetColor = select(wetColor * (1.0 - POOL_DARKENING * water), wetColor + TRICKLE_ALBEDO * water * (1.0 - wetColor), steep);
#ifndef CB_NO_SWATHES
  wetColor *= 1.0 + cbSunbreak(cbWetSunbreak, outward, length(metres), swathe) * (wetness * (1.0 - metallic));
#endif
  let filmRoughness = mix(roughness, mix(min(roughness, max(1.0 - FILLED_PER_RING_LAYER * cbWetRings.layers, ROUGHEST_FILM)) * dot(vec2f(1.0, relief), FILM_ROUGHNESS), roughness * DAMP_ROUGHNESS, soft), wetness);
  let wetRoughness = mix(filmRoughness, min(roughness, WATER_ROUGHNESS) + ripple, water);
  let bumped = perturbedNormal.xyz;
  let plain = outward * sign(dot(outward, bumped));
  let gain = select(FILM_RELIEF / (1.0 + RELIEF_LIMIT * length(bumped - plain)), WALL_RELIEF, steep);
  let flattened = select(RUSH_SMOOTHING * rush * wetness, 0.0, steep);
  let filmed = mix(bumped, plain, mix(-gain * smoothstep(STANDS_OUT.x, STANDS_OUT.y, relief) * wetness * (1.0 - soft), 1.0, max(water, flattened))) + slope;
  return Result(wetColor, wetRoughness, vec4f(select(bumped, normalize(filmed), wetness > 0.0), 0.0), wetness, water, 1.0 - max(exposure, ground.lee), sunk * wetness);`,
} as const satisfies IBlockSpec;
