import { defineBlock } from "../core/functionBlock.js";

// Rain and haze cover the screen several times over in colours that hardly change across a triangle. So their image
// processing is done once a vertex, by Babylon's own function, unless it needs the pixel's place or a texture. The
// stock block stays in the graph for those cases, and the compiler drops it in the others.
const IF_BY_VERTEX = "#if !defined(VIGNETTE) && !defined(DITHER) && !defined(COLORGRADING) && !defined(RAIN_TINTED)";

const INCLUDES = `
${IF_BY_VERTEX}
#include<helperFunctions>
#include<imageProcessingDeclaration>
#include<imageProcessingFunctions>
#endif`;

/** Image-processes a gamma-space colour, mixed with `horizon` by the alpha of that. */
export const RainDevelopBlock = /* @__PURE__ */ defineBlock({
  className: "RainDevelopBlock",
  stage: "Vertex",
  call: "cbRainDevelop",
  inputs: { color: "Color4", horizon: "Color4" },
  outputs: { developed: "Color3" },
  chunk: {
    name: "rainDevelop",
    glsl: /* glsl */ `${INCLUDES}
vec3 cbRainDevelop(vec4 color, vec4 horizon) {
  vec3 rgb = mix(color.rgb, horizon.rgb, horizon.a);
${IF_BY_VERTEX}
#ifdef IMAGEPROCESSINGPOSTPROCESS
  rgb = toLinearSpace(rgb);
#elif defined(IMAGEPROCESSING)
  rgb = applyImageProcessing(vec4(toLinearSpace(rgb), 1.0)).rgb;
#endif
#endif
  return rgb;
}`,
    wgsl: /* wgsl */ `${INCLUDES}
fn cbRainDevelop(color: vec4f, horizon: vec4f) -> vec3f {
  var rgb = mix(color.rgb, horizon.rgb, horizon.a);
${IF_BY_VERTEX}
#ifdef IMAGEPROCESSINGPOSTPROCESS
  rgb = toLinearSpaceVec3(rgb);
#elif defined(IMAGEPROCESSING)
  rgb = applyImageProcessing(vec4f(toLinearSpaceVec3(rgb), 1.0)).rgb;
#endif
#endif
  return rgb;
}`,
  },
});

/** Takes the colour that was developed at the vertices, where there is one. */
export const RainDevelopedBlock = /* @__PURE__ */ defineBlock({
  className: "RainDevelopedBlock",
  stage: "Fragment",
  call: "cbRainDeveloped",
  inputs: { byPixel: "Color4", byVertex: "Color3" },
  outputs: { rgba: "Color4" },
  chunk: {
    name: "rainDeveloped",
    glsl: /* glsl */ `
vec4 cbRainDeveloped(vec4 byPixel, vec3 byVertex) {
${IF_BY_VERTEX}
  return vec4(byVertex, byPixel.a);
#else
  return byPixel;
#endif
}`,
    wgsl: /* wgsl */ `
fn cbRainDeveloped(byPixel: vec4f, byVertex: vec3f) -> vec4f {
${IF_BY_VERTEX}
  return vec4f(byVertex, byPixel.a);
#else
  return byPixel;
#endif
}`,
  },
});
