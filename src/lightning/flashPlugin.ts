import { defineSurfacePlugin } from "../render/plugins/surfacePlugin.js";
import { definePacked } from "../render/shader/packed.js";
import type { IShaderChunk } from "../render/shader/shaderChunk.js";
import { shelterDepthChunk, ShelterFrame } from "../weather/shelter/shelterChunk.js";

export const FlashState = /* @__PURE__ */ definePacked("FlashState", "Matrix", {
  /** As the shader has its positions. */
  eye: "0.xyz",
  toFlash: "1.xyz",
  color: "2.xyz",
});

const flashChunk: IShaderChunk = {
  name: "flash",
  needs: [shelterDepthChunk],
  uniforms: { cbFlashState: FlashState, cbFlashFrame: ShelterFrame },
  samplers: { cbFlashShadows: "data" },
  constants: {
    /** A flash lights a wide patch of cloud, so its light wraps a little around things. */
    WRAP: 0.15,
    /** One sample, moved this many cells off the surface and scattered over this many, makes a soft shadow. */
    LIFT_CELLS: 2,
    SCATTER_CELLS: 1.5,
  },
  glsl: /* glsl */ `
// The light of a flash on a surface.
vec3 cbFlashLight(vec3 worldPosition, vec3 normal) {
  CbFlashState flash = cbFlashState;
  if (flash.color.b <= 0.0) return vec3(0.0);
  float facing = max(dot(normal, flash.toFlash) + WRAP, 0.0) / (1.0 + WRAP);
  vec2 scatter = (fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698)) * vec2(1.0, 7.0)) - 0.5) * SCATTER_CELLS;
  vec3 offset = worldPosition - flash.eye + (normal * LIFT_CELLS + vec3(scatter.x, 0.0, scatter.y)) / cbFlashFrame.cellsPerUnit;
  return flash.color * facing * step(0.0, cbShelterDistance(offset, cbFlashFrame, cbFlashShadows));
}`,
  wgsl: /* wgsl */ `
fn cbFlashLight(worldPosition: vec3f, normal: vec3f) -> vec3f {
  let flash = cbFlashState;
  if (flash.color.b <= 0.0) { return vec3f(0.0); }
  let facing = max(dot(normal, flash.toFlash) + WRAP, 0.0) / (1.0 + WRAP);
  let scatter = (fract(dot(fragmentInputs.position.xy, vec2f(0.7549, 0.5698)) * vec2f(1.0, 7.0)) - 0.5) * SCATTER_CELLS;
  let offset = worldPosition - flash.eye + (normal * LIFT_CELLS + vec3f(scatter.x, 0.0, scatter.y)) / cbFlashFrame.cellsPerUnit;
  return flash.color * facing * step(0.0, cbShelterDistance(offset, cbFlashFrame, cbFlashShadows));
}`,
};

/** Lights the user's materials from the direction of a flash, with shadows, and with no light of the scene's. */
export const flashPlugin = /* @__PURE__ */ defineSurfacePlugin({
  className: "FlashMaterialPlugin",
  priority: 410,
  define: "CLOUDBURST_FLASH",
  features: [],
  litOnly: true,
  isExpendable: true,
  chunk: flashChunk,
  scope: {},
  hooks: (kind, { vec4, varying }) => {
    const [color, albedo] = {
      standard: ["color", "baseColor.rgb * diffuseColor"],
      pbr: ["finalColor", "surfaceAlbedo"],
      openPbr: ["finalColor", "base_color"],
    }[kind];
    return {
      CUSTOM_FRAGMENT_BEFORE_FOG: `${color} += ${vec4}(${albedo} * cbFlashLight(${varying}vPositionW, normalW), 0.0);`,
    };
  },
});
