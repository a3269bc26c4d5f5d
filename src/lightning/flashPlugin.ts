import { defineSurfacePlugin } from "../render/plugins/surfacePlugin.js";
import { definePacked } from "../render/shader/packed.js";
import type { IShaderChunk } from "../render/shader/shaderChunk.js";
import { shelterChunk, ShelterFrame } from "../weather/shelter/shelterChunk.js";

export const FlashState = /* @__PURE__ */ definePacked("FlashState", "Matrix", {
  /** As the shader has its positions. */
  eye: "0.xyz",
  toFlash: "1.xyz",
  color: "2.xyz",
});

const flashChunk: IShaderChunk = {
  name: "flash",
  needs: [shelterChunk],
  uniforms: { cbFlashState: FlashState, cbFlashFrame: ShelterFrame },
  samplers: { cbFlashShadows: "data" },
  constants: {
    /** A flash lights a wide patch of cloud, so its light wraps a little around things. */
    WRAP: 0.15,
  },
  glsl: /* glsl */ `
// The light of a flash on a surface.
vec3 cbFlashLight(vec3 worldPosition, vec3 normal) {
  CbFlashState flash = cbFlashState;
  if (flash.color.b <= 0.0) return vec3(0.0);
  float facing = max(dot(normal, flash.toFlash) + WRAP, 0.0) / (1.0 + WRAP);
  return flash.color * facing * cbShelterExposure(worldPosition - flash.eye, normal, cbFlashFrame, cbFlashShadows);
}`,
  wgsl: /* wgsl */ `
fn cbFlashLight(worldPosition: vec3f, normal: vec3f) -> vec3f {
  let flash = cbFlashState;
  if (flash.color.b <= 0.0) { return vec3f(0.0); }
  let facing = max(dot(normal, flash.toFlash) + WRAP, 0.0) / (1.0 + WRAP);
  return flash.color * facing * cbShelterExposure(worldPosition - flash.eye, normal, cbFlashFrame, cbFlashShadows);
}`,
};

/** Lights the user's materials from the direction of a flash, with shadows, and with no light of the scene's. */
export const flashPlugin = /* @__PURE__ */ defineSurfacePlugin({
  className: "FlashMaterialPlugin",
  priority: 410,
  define: "CLOUDBURST_FLASH",
  features: [],
  litOnly: true,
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
