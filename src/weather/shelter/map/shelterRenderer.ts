import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { DepthRenderer } from "@babylonjs/core/Rendering/depthRenderer.js";
import { deriveEffect } from "../../../engine/materials/deriveEffect.js";
import { drawWrapperOf } from "../../../engine/meshes/drawHooks.js";
import { cutoutOf, type ICutout } from "../cutouts.js";
import { stopsRain } from "../shelterCasters.js";

/** The UV set that each of our own depth shaders cuts by. */
const CUT_BY = /CLOUDBURST_CUTOUT_(\w+)/;

/** Babylon's depth shader cuts only alpha-tested materials, always at 0.4, and by the last UV set that a mesh has. */
function withCutout(base: Effect, uvKind: ICutout["uvKind"]): Effect {
  const wgsl = base.shaderLanguage === ShaderLanguage.WGSL;
  const edit = (_stage: string, source: string): string =>
    source
      .replace(/\(uv2?Updated,1\.0,0\.0\)/g, `(${uvKind}Updated,1.0,0.0)`)
      .replace(/(texture\w+\(diffuseSampler[^)]*\))\.a<0\.4/, `dot($1,${wgsl ? "uniforms." : ""}cbCutoutWeights)<1.0`)
      .replace(
        "#define CUSTOM_FRAGMENT_DEFINITIONS",
        wgsl ? "uniform cbCutoutWeights: vec4f;" : "uniform vec4 cbCutoutWeights;",
      )
      .replaceAll("diffuse", "cbCutout");
  const needed = ["ALPHATEST", uvKind === "uv" ? "UV1" : "UV2"].filter(
    (name) => !base.defines.split("\n").includes(`#define ${name}`),
  );
  const defines = [...needed, `CLOUDBURST_CUTOUT_${uvKind}`];
  const uniforms = ["cbCutoutMatrix", "cbCutoutWeights"];
  return deriveEffect(base, { defines, attributes: [uvKind], uniforms, samplers: ["cbCutoutSampler"], edit }, false);
}

/** Draws the depth of just what stops rain. Babylon asks `isReady` right before each draw. */
export class ShelterRenderer extends DepthRenderer {
  /** A mesh was left out because its shader is not compiled yet. */
  public missed = false;

  public override isReady(subMesh: SubMesh, useInstances: boolean): boolean {
    if (!stopsRain(subMesh)) return false;
    const ready = this.prepare(subMesh, useInstances);
    this.missed ||= !ready;
    return ready;
  }

  private prepare(subMesh: SubMesh, useInstances: boolean): boolean {
    const mesh = subMesh.getRenderingMesh();
    const cutout = cutoutOf(subMesh.getMaterial(), mesh);
    const { renderPassId } = this.getDepthMap();
    const last = drawWrapperOf(subMesh, renderPassId);
    const cutBy = last?.effect?.defines.match(CUT_BY)?.[1];
    if (cutBy && cutBy !== cutout?.uvKind) last!.defines = null;
    if (!super.isReady(subMesh, useInstances)) return false;
    if (!cutout) return true;
    const wrapper = drawWrapperOf(subMesh, renderPassId)!;
    if (!CUT_BY.test(wrapper.effect!.defines))
      wrapper.setEffect(withCutout(wrapper.effect!, cutout.uvKind), wrapper.defines);
    const effect = wrapper.effect!;
    if (!effect.isReady()) return false;
    const [r, g, b, a] = cutout.channels.map((weight) => weight / Math.max(cutout.cutoff, 1e-6));
    mesh.getEngine().enableEffect(wrapper);
    effect.setTexture("cbCutoutSampler", cutout.texture);
    effect.setMatrix("cbCutoutMatrix", cutout.texture.getTextureMatrix());
    effect.setFloat4("cbCutoutWeights", r, g, b, a);
    return true;
  }
}
