import { ShaderStore } from "@babylonjs/core/Engines/shaderStore.js";
import { EffectWrapper } from "@babylonjs/core/Materials/effectRenderer.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../../core/cleanup.js";
import { shaderLanguageOf } from "../../engine/capabilities.js";
import { bindingsOf, chunkSource, type IShaderChunk } from "./shaderChunk.js";

/** The shader of a pass of our own. Without a vertex stage, it is drawn over its whole target. */
export interface IPassShader {
  readonly attributes?: readonly string[];
  readonly vertex?: IShaderChunk;
  readonly fragment: IShaderChunk;
}

export function createPassShader(
  scene: Scene,
  { attributes, vertex, fragment }: IPassShader,
  cleanup: Cleanup,
): EffectWrapper {
  const shaderLanguage = shaderLanguageOf(scene);
  const bindings = (vertex ? [vertex, fragment] : [fragment]).map(bindingsOf);
  const name = `cloudburst_${fragment.name}`;
  const store = ShaderStore.GetShadersStore(shaderLanguage);
  store[`${name}PixelShader`] = chunkSource(fragment, shaderLanguage);
  if (vertex) store[`${name}VertexShader`] = chunkSource(vertex, shaderLanguage);
  const wrapper = new EffectWrapper({
    engine: scene.getEngine(),
    name,
    useShaderStore: true,
    fragmentShader: name,
    ...(vertex && { vertexShader: name, attributeNames: [...(attributes ?? [])] }),
    uniformNames: bindings.flatMap(({ uniforms }) => uniforms),
    samplerNames: bindings.flatMap(({ samplers }) => samplers),
    shaderLanguage,
  });
  // Babylon goes on polling a program that is deleted while it compiles, which is a GL error.
  cleanup.add(() => wrapper.effect.executeWhenCompiled(() => wrapper.dispose()));
  return wrapper;
}
