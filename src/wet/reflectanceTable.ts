import type { IHookSyntax } from "../render/plugins/surfacePlugin.js";

const AFTER_LOOKUP = "!(?:vec4|var) brdfLookup\\b[^;]*\\(environmentBrdfSampler[^;]*;";

const GLSL = /* glsl */ `
vec2 cbSide = vec2(textureSize(environmentBrdfSampler, 0));
vec2 cbPlace = clamp(UV * cbSide - vec2(0.5, 0.0), vec2(0.0), cbSide - vec2(1.001, 0.5));
brdfLookup = mix(texelFetch(environmentBrdfSampler, ivec2(cbPlace), 0), texelFetch(environmentBrdfSampler, ivec2(cbPlace) + ivec2(1, 0), 0), fract(cbPlace.x));`;

const WGSL = /* wgsl */ `
let cbSide = vec2f(textureDimensions(environmentBrdfSampler));
let cbPlace = clamp(UV * cbSide - vec2f(0.5, 0.0), vec2f(0.0), cbSide - vec2f(1.001, 0.5));
brdfLookup = mix(textureLoad(environmentBrdfSampler, vec2i(cbPlace), 0), textureLoad(environmentBrdfSampler, vec2i(cbPlace) + vec2i(1, 0), 0), fract(cbPlace.x));`;

/**
 * The hook that reads Babylon's table of reflectances past its anisotropic filter. Rippled normals make that filter very
 * slow for no gain, and some drivers apply it even at an explicit level. The table is steep only along the angle.
 */
export function reflectanceTableHook({ language }: IHookSyntax): Record<string, string> {
  return { [AFTER_LOOKUP]: `$0${language === "wgsl" ? WGSL : GLSL}` };
}
