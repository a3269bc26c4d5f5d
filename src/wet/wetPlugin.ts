import type { PluginHostKind } from "../engine/materials/materialKinds.js";
import { defineSurfacePlugin, type IHookSyntax } from "../render/plugins/surfacePlugin.js";
import type { IShaderScope } from "../render/shader/shaderChunk.js";
import { JOINT_RULES } from "../weather/water/joints.js";
import { BEADS_ON_WET } from "./beads/beadHook.js";
import { reflectanceTableHook } from "./reflectanceTable.js";
import { roundingHook } from "./water/roundingChunk.js";
import { wetChunk } from "./wetChunk.js";
import { WET_FEATURES, WET_UNIFORMS } from "./wetUniforms.js";

// No named hook lies between the standard shader's gloss and its lights, nor on every path to the PBR shader's roughness.
const AFTER_STANDARD_GLOSS = "!(?:vec3|var) diffuseBase\\b[^;]*;";
const AFTER_PBR_REFLECTIVITY = "!(?:float|var) microSurface[^;=]*=reflectivityOut[^;]*;";
// Nor is there one for each light, and a PBR material takes no notice of a light's specular colour.
const BEFORE_DAYLIGHT = "!preInfo=compute(?:Hemispheric|Directional)PreLightingInfo[^;]*;";
const BEFORE_GLINT_IS_ADDED = "!specularBase\\+=info\\.specular\\*shadow;";

const HOOK_SCOPE: IShaderScope = {
  uniforms: WET_UNIFORMS,
  constants: {
    CLOUDS_BELOW_HORIZON: -0.2,
    /** Rings and trickles catch some light from any angle. */
    SLOPE_RADIANCE: 2,
    // A standard material's roughness from its specular power, and back.
    ROUGHNESS_AT_POWER_1: 1.7,
    ROUGHNESS_PER_OCTAVE: 0.15,
    SMOOTHEST: 0.2,
    ROUGHEST: 0.8,
    WET_POWER: 10,
    POWER_LIMIT: 0.004,
    DAMP_SPECULAR: 0.25,
    WATER_SPECULAR: 0.3,
    SHEEN_SPECULAR: 3,
    DARKEST_COLOR: 0.03,
    ...JOINT_RULES,
    GAMMA: 2.2,
    /** In its gloom, soaked dark things would go black and pale ones look sunlit, so their light is evened out. */
    ADAPTATION: [0.7, 0.35, 0.11],
    /** More so on the ground, where a pale one would drown what it mirrors. */
    GROUND_ADAPTATION: [0.365, 0.23, 0.022],
    /** Ground that shows the mirror is lit by it, and gives up this share of its own light, unless it is darker than these. */
    MIRROR_SHADE: 0.66,
    SHADED_ALBEDO: [0.06, 0.12],
    /** The light of lamps gives up this share of that. */
    LAMPLIGHT_SHADE: 0.35,
    /** Nor does what is as pale as a road's markings, which have to stay in sight. */
    PAINT_ALBEDO: [0.27, 0.55],
    /** For that, ground is what mirrors this much, or whose normal is higher than this. */
    GROUND_FILM: 0.125,
    GROUND_UP: 0.9,
    /** Under a storm's sky, a surface mirrors as ground does from these heights of its normal on. */
    FILM_UP: [0.8, 0.95],
    /** Roofs and rounded things take this share of that, from these heights on. */
    SLOPED_FILM: 0.42,
    SLOPED_UP: [0.05, 0.5],
    /** With no mirror nothing hides that sky, and all of it would look like frost: on a film, and on water. */
    UNMIRRORED_FILM: [0.28, 0.7],
    /** Ground that lies off the mirror's plane takes this share of its film, and this of `MIRROR_SHADE`. */
    OFF_MIRROR: [0.35, 1.25],
    /** What keeps the rain off a spot hides this much of that sky from it too: on a wall, and more on a floor. */
    COVER_SHADE: [0.18, 0.27, 0],
  },
};

/**
 * The code that calls `cbWetSurface` in each kind of material, by hook. Where a material has no reflection of its own,
 * the water on it reflects the sky's colour, as it also does for clouds that the environment does not show.
 *
 * A standard material has no roughness: it counts as 0.8 up to the default specular power, and as smoother above.
 * It works in gamma space, and its base colour also tints its emission, which must not darken.
 */
function wetHooks(kind: PluginHostKind, syntax: IHookSyntax): Record<string, string> {
  const { local, sample, vec3, vec4, varying, uniform } = syntax;
  const wet = (color: string, roughness: string, metallic: string, cavity = "0.0"): string => `
${local("vec3")} cbOutward = normalW;
#ifdef NORMAL
cbOutward = normalize(${varying}vNormalW);
#endif
${local("cbWetSurfaceResult")} cbWet = cbWetSurface(${vec4}(${varying}vPositionW, 1.0), ${vec4}(cbOutward, 0.0), ${vec4}(normalW, 0.0), ${color}, ${roughness}, ${metallic}, ${cavity});
${roundingHook(kind, syntax)}
${BEADS_ON_WET}
cbWet.wetColor = cbWetBed(cbWet, cbOutward, viewDirectionW);
normalW = cbWet.wetNormal.xyz;
${local("vec4")} cbMirror = cbWetMirrored(${varying}vPositionW - cbWetState.eye, cbOutward, normalW, viewDirectionW, cbWet.wetRoughness, cbWet.wetness, cbWet.water, cbWetState.metresPerUnit, cbWetDraw);
${local("vec3")} cbCalm = cbWetCalm(cbWet, cbOutward, cbWetGround.mapped);
${local("float")} cbRelief = cbWetRelief(cbWet, cbCalm, viewDirectionW, cbWetRush.amount * cbWetGround.mapped, cbWetDraw);`;
  // Joints are dark in a material's occlusion map, and low in the height that it keeps for parallax.
  const cavityOf = (occlusion: string): string => `
${local("float")} cbCavity = (1.0 - ${occlusion}) * OCCLUSION_CAVITY.x - OCCLUSION_CAVITY.y;
#if defined(PARALLAX) && defined(BUMP)
cbCavity = max(cbCavity, 1.0 - HEIGHT_CAVITY * ${sample("bumpSampler", `${varying}vBumpUV`)}.a);
#endif`;
  const sheen = "cbWetSheen(cbWet, viewDirectionW)";
  const sky = "cbWetState.sky";
  const clouds =
    "cbWetState.cloudCover * cbWet.wetness * smoothstep(CLOUDS_BELOW_HORIZON, 0.0, reflect(-viewDirectionW, normalW).y)";
  const skyLight = `
${local("vec3")} cbSkyLight = ${sky} * cbWetDraw.sunHidden * cbWetFacets(cbWet, cbCalm, viewDirectionW);
#ifndef CB_NO_DETAIL
cbSkyLight += cbWetDraw.flash * ${sheen} * (1.0 - cbMirror.a) + ${sky} * cbWetOverhead(cbWet, viewDirectionW, cbWetDraw.farAbove);
if (cbWetRush.amount > 0.0) { cbSkyLight += ${sky} * cbWetDraw.sunHidden * cbWetRush.amount * cbWetGleam(cbWet, cbMirror.g / (${sky}.g + 1e-4), cbMirror.a, cbCalm, viewDirectionW, length(${varying}vPositionW - cbWetState.eye) * cbWetState.metresPerUnit); }
#endif
#ifndef REFLECTION
cbSkyLight += ${sky} * ${sheen} * (1.0 - cbMirror.a);
#endif
cbSkyLight += cbMirror.rgb * cbRelief;`;
  const pbrSky = `${skyLight}\nfinalColor += ${vec4}(cbSkyLight, 0.0);`;

  if (kind === "openPbr") {
    return {
      ...reflectanceTableHook(syntax),
      CUSTOM_FRAGMENT_BEFORE_LIGHTS: `${wet("base_color", "specular_roughness", "base_metalness")}
base_color = cbWet.wetColor;
specular_roughness = cbWet.wetRoughness;`,
      CUSTOM_FRAGMENT_BEFORE_IBLLAYERCOMPOSITION: `slab_glossy_ibl = mix(slab_glossy_ibl, ${sky}, ${clouds}) * (1.0 - cbMirror.a);`,
      CUSTOM_FRAGMENT_BEFORE_FOG: pbrSky,
    };
  }
  if (kind === "pbr") {
    return {
      [AFTER_PBR_REFLECTIVITY]: `
${local("float")} cbOcclusion = aoOut.ambientOcclusionColor.r;
#if defined(METALLICWORKFLOW) && defined(REFLECTIVITY) && defined(AOSTOREINMETALMAPRED)
cbOcclusion = reflectivityOut.ambientOcclusionColor.r;
#endif
${cavityOf("cbOcclusion")}
#ifdef METALLICWORKFLOW
${wet("reflectivityOut.surfaceAlbedo", "reflectivityOut.roughness", "reflectivityOut.metallic", "cbCavity")}
reflectivityOut.surfaceAlbedo = cbWet.wetColor;
#else
${wet("surfaceAlbedo", "reflectivityOut.roughness", "reflectivityOut.reflectanceF0", "cbCavity")}
surfaceAlbedo = cbWet.wetColor;
#endif
reflectivityOut.microSurface += reflectivityOut.roughness - cbWet.wetRoughness;
reflectivityOut.roughness = cbWet.wetRoughness;
${local("float")} cbGlint = 1.0;`,
      ...reflectanceTableHook(syntax),
      [BEFORE_DAYLIGHT]: "cbGlint = 1.0 - cbWetDraw.sunHidden;",
      [BEFORE_GLINT_IS_ADDED]: "info.specular *= cbGlint;\ncbGlint = 1.0;",
      CUSTOM_FRAGMENT_BEFORE_FINALCOLORCOMPOSITION: `
#if defined(REFLECTION) && !defined(UNLIT)
finalRadianceScaled = mix(finalRadianceScaled, ${sky} * colorSpecularEnvironmentReflectance, ${clouds});
finalRadianceScaled *= 1.0 + (SLOPE_RADIANCE * cbWet.water * length(normalW.xz) - cbWet.wetRoughness * cbWet.wetness) * (1.0 - reflectanceF0);
${local("float")} cbOvercast = cbWetDraw.sunHidden * cbWetState.wetness;
${local("float")} cbFilm = cbOvercast * cbWet.wetness * mix(SLOPED_FILM * smoothstep(SLOPED_UP.x, SLOPED_UP.y, cbOutward.y), 1.0, smoothstep(FILM_UP.x, FILM_UP.y, cbOutward.y)) * cbWetFresnel(normalW, viewDirectionW, cbWet.wetRoughness, cbWet.water, cbWetDraw.reflectance);
${local("float")} cbOffMirror = 0.0;
#ifdef CB_NO_MIRROR
cbFilm *= mix(UNMIRRORED_FILM.x, UNMIRRORED_FILM.y, cbWet.water);
#else
cbOffMirror = (1.0 - cbMirror.a) * smoothstep(GROUND_UP, 1.0, cbOutward.y);
cbFilm *= mix(1.0, OFF_MIRROR.x, cbOffMirror * (1.0 - cbWet.water));
#endif
finalRadianceScaled = max(finalRadianceScaled, reflectionOut.environmentRadiance.rgb * (${uniform}vLightingIntensity.z * cbFilm * cbRelief));
finalRadianceScaled *= 1.0 - cbMirror.a;
${local("float")} cbAlbedo = 0.5 * (getLuminance(surfaceAlbedo) + max(surfaceAlbedo.r, max(surfaceAlbedo.g, surfaceAlbedo.b)));
${local("vec3")} cbCurve = mix(ADAPTATION, GROUND_ADAPTATION, max(min(cbFilm / GROUND_FILM, 1.0), smoothstep(GROUND_UP, 1.0, cbOutward.y)));
${local("float")} cbAdapted = cbCurve.x * (cbAlbedo + cbCurve.y) / (cbAlbedo + cbCurve.z);
finalIrradiance *= mix(1.0, cbAdapted, cbOvercast * max(cbWet.wetness, step(cbAdapted, 1.0)));
${local("float")} cbYielded = 1.0 - MIRROR_SHADE * (cbMirror.a + OFF_MIRROR.y * cbOffMirror) * min(cbFilm / GROUND_FILM, 1.0) * smoothstep(SHADED_ALBEDO.x, SHADED_ALBEDO.y, cbAlbedo) * (1.0 - smoothstep(PAINT_ALBEDO.x, PAINT_ALBEDO.y, cbAlbedo));
finalDiffuse *= mix(1.0, cbYielded, LAMPLIGHT_SHADE);
finalIrradiance *= (1.0 - cbFilm) * cbYielded * (1.0 - cbOvercast * cbWet.cover * dot(${vec3}(1.0, max(cbOutward.y, 0.0), 0.0), COVER_SHADE));
#endif`,
      CUSTOM_FRAGMENT_BEFORE_FOG: pbrSky,
    };
  }
  return {
    [AFTER_STANDARD_GLOSS]: `${cavityOf("baseAmbientColor.r")}
${local("vec3")} cbDry = pow(max(baseColor.rgb * diffuseColor, ${vec3}(DARKEST_COLOR)), ${vec3}(GAMMA));
${wet("cbDry", "clamp(ROUGHNESS_AT_POWER_1 - ROUGHNESS_PER_OCTAVE * log2(glossiness + 0.001), SMOOTHEST, ROUGHEST)", "0.0", "cbCavity")}
${local("vec3")} cbDarkening = pow(cbWet.wetColor / cbDry, ${vec3}(1.0 / GAMMA));
${local("float")} cbGlow = min(length(${uniform}vEmissiveColor), 1.0);
#ifdef EMISSIVE
cbGlow = 1.0;
#endif
baseColor *= ${vec4}(mix(cbDarkening, ${vec3}(1.0), cbGlow), 1.0);
diffuseColor *= mix(${vec3}(1.0), cbDarkening, cbGlow);
glossiness = mix(glossiness, max(glossiness, WET_POWER / (cbWet.wetRoughness * cbWet.wetRoughness + POWER_LIMIT)), cbWet.wetness);
specularColor = max(specularColor, ${vec3}(min(DAMP_SPECULAR * cbWet.wetness + WATER_SPECULAR * cbWet.water + SHEEN_SPECULAR * ${sheen}, 1.0)));`,
    CUSTOM_FRAGMENT_BEFORE_FOG: `${skyLight}\ncolor = ${vec4}(cbAddLight(color.rgb, cbSkyLight), color.a);`,
  };
}

export const wetPlugin = /* @__PURE__ */ defineSurfacePlugin({
  className: "WetMaterialPlugin",
  priority: 400,
  define: "CLOUDBURST_WET",
  features: WET_FEATURES,
  litOnly: true,
  chunk: wetChunk,
  scope: HOOK_SCOPE,
  hooks: wetHooks,
});
