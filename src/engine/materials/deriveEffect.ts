import type { Effect, IEffectCreationOptions } from "@babylonjs/core/Materials/effect.js";

/** What a derived effect has beyond its base. */
export interface IEffectEdit {
  /** They must tell the edit apart from any other, since the engine keeps effects by their defines. */
  readonly defines: readonly string[];
  readonly attributes: readonly string[];
  readonly uniforms: readonly string[];
  readonly samplers: readonly string[];
  /** Gets each stage's source with its includes, and with its conditions still in it. */
  edit(stage: string, source: string): string;
}

interface IHiddenOptions {
  _processCodeAfterIncludes: IEffectCreationOptions["processCodeAfterIncludes"];
  _processFinalCode: IEffectCreationOptions["processFinalCode"];
}

/** An edited copy of one of Babylon's effects. With `atOnce`, it is compiled before this returns. */
export function deriveEffect(base: Effect, change: IEffectEdit, atOnce: boolean): Effect {
  const engine = base.getEngine();
  const hidden = base as unknown as IHiddenOptions;
  const { _processCodeAfterIncludes: process } = hidden;
  const options: IEffectCreationOptions = {
    attributes: [...new Set([...base.getAttributesNames(), ...change.attributes])],
    uniformsNames: [...base.getUniformNames(), ...change.uniforms],
    uniformBuffersNames: base.getUniformBuffersNames(),
    samplers: [...base.getSamplers(), ...change.samplers],
    defines: `${[base.defines, ...change.defines].join("\n#define ")}\n`,
    indexParameters: base.getIndexParameters(),
    shaderLanguage: base.shaderLanguage,
    multiTarget: base._multiTarget,
    fallbacks: null,
    onCompiled: null,
    onError: null,
    disableParallelShaderCompilation: atOnce,
    // The base may still be loading its shader's source.
    extraInitializationsAsync: base.isReady()
      ? undefined
      : () => new Promise((resolve) => base.onCompileObservable.addOnce(() => resolve())),
    processCodeAfterIncludes: (stage, source, defines) =>
      change.edit(stage, process?.(stage, source, defines) ?? source),
    processFinalCode: hidden._processFinalCode,
  };
  return engine.createEffect(base.name, options, engine);
}
