import type { PluginHostKind } from "../../../engine/materials/materialKinds.js";
import { defineSurfacePlugin, type IHookSyntax } from "../../../render/plugins/surfacePlugin.js";
import { dropLookChunk } from "./dropLookChunk.js";
import { DROP_FEATURES } from "./dropUniforms.js";
import { restChunk } from "./surfaceDropChunk.js";

/** Drops stand on what is smoother than the first roughness, and soak into what is rougher than the second. */
export const BEADING_ROUGHNESS = [0.28, 0.4];

// No named hook lies on every path to the PBR shader's roughness, nor where a material looks through itself.
const AFTER_PBR_REFLECTIVITY = "!reflectivityOut=reflectivityBlock[^;]*;";
const BEFORE_FLAT_REFRACTION = "!refractionCoords\\.y=1\\.0-refractionCoords\\.y;";
const BEFORE_CUBE_REFRACTION = "!refractionVector\\.y=refractionVector\\.y\\*[\\w.]+;";
const AFTER_PREPASS_TEST = "!(?:float|var) writeGeometryInfo\\b[^;]*;";

function dropHooks(kind: PluginHostKind, { local, vec3, varying }: IHookSyntax): Record<string, string> {
  const color = kind === "standard" ? "color" : "finalColor";
  const hooks: Record<string, string> = {
    CUSTOM_FRAGMENT_MAIN_BEGIN: `
${local("vec3")} cbDropNormal = ${vec3}(0.0, 1.0, 0.0);
#ifdef NORMAL
cbDropNormal = normalize(${varying}vNormalW);
#endif
cbDrop = cbSurfaceDrop(${varying}vPositionW, cbDropNormal);`,
    [BEFORE_FLAT_REFRACTION]: "refractionCoords = cbThroughDrop(refractionCoords);",
    [BEFORE_CUBE_REFRACTION]: "refractionVector.y += cbDropLook(cbDrop).y * cbDrop.cover;",
    CUSTOM_FRAGMENT_BEFORE_FRAGCOLOR: `${local("float")} cbOwnAlpha = ${color}.a;
${color} = cbWithDrop(${color}, cbDrop, viewDirectionW);`,
    // A drop makes clear glass opaque, but must not put it into a prepass's depths and normals.
    [AFTER_PREPASS_TEST]: `$0writeGeometryInfo *= max(step(PREPASS_ALPHA, cbOwnAlpha), step(${color}.a, cbOwnAlpha));`,
  };
  const soakedUp = (roughness: string): string => `
#if defined(CB_NO_PANE) && !defined(CLEARCOAT)
cbDrop.cover *= 1.0 - smoothstep(BEADING_ROUGHNESS.x, BEADING_ROUGHNESS.y, ${roughness});
#endif`;
  if (kind === "openPbr") hooks.CUSTOM_FRAGMENT_BEFORE_LIGHTS = soakedUp("specular_roughness");
  if (kind === "pbr") hooks[AFTER_PBR_REFLECTIVITY] = `$0${soakedUp("reflectivityOut.roughness")}`;
  return hooks;
}

/** Draws the beads of `WetSurfaces` and the drops of `WetGlass`. It sees the roughness before the surface is wetted. */
export const dropPlugin = /* @__PURE__ */ defineSurfacePlugin({
  className: "DropsMaterialPlugin",
  priority: 390,
  define: "CLOUDBURST_DROPS",
  features: DROP_FEATURES,
  litOnly: false,
  isExpendable: true,
  chunk: dropLookChunk,
  scope: { constants: { BEADING_ROUGHNESS, PREPASS_ALPHA: 0.4 } },
  hooks: dropHooks,
  vertex: {
    chunk: restChunk,
    scope: {},
    hooks: (_kind, { varying }) => {
      const [output, input, mesh] = varying ? ["vertexOutputs.", "vertexInputs.", "mesh."] : ["", "", ""];
      return {
        CUSTOM_VERTEX_UPDATE_WORLDPOS: `${output}vCbRest = cbRest(${input}position, finalWorld, ${mesh}world);`,
      };
    },
  },
});
