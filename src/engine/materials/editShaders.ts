import type { Effect, IEffectCreationOptions } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { wrapMethod } from "../wrapMethod.js";
import type { IEffectEdit } from "./deriveEffect.js";

function editOptions(options: IEffectCreationOptions, change: IEffectEdit): IEffectCreationOptions {
  return {
    ...options,
    defines: `${[options.defines, ...change.defines].join("\n#define ")}\n`,
    uniformsNames: [...options.uniformsNames, ...change.uniforms],
    samplers: [...options.samplers, ...change.samplers],
    processCodeAfterIncludes: (stage, source) => change.edit(stage, source),
  };
}

/**
 * Edits the shaders that a material without plugins makes from now on. `editFor` gives null for a mesh that keeps the
 * material's own, and `bind` sets what the edit has added. A mesh is drawn with its last shader while the next compiles.
 */
export function editShaders(
  material: Material,
  editFor: (mesh: AbstractMesh) => IEffectEdit | null,
  bind: (effect: Effect, mesh: AbstractMesh) => void,
): void {
  const engine = material.getScene().getEngine();
  const edited = new WeakSet<Effect>();
  wrapMethod(material, "isReadyForSubMesh", (isReady) => (mesh, part, instanced) => {
    const change = editFor(mesh);
    const last = part.effect;
    if (!change && !(last && edited.has(last))) return isReady(mesh, part, instanced);
    // A shader cannot do without a light that it was made for.
    const canWait = material.allowShaderHotSwapping && last?.isReady() && !part.materialDefines?._areLightsDisposed;
    let waits = false;
    const unwrap = wrapMethod(engine, "createEffect", (create) => (name, options, ...rest) => {
      // A procedural texture may make its own effect meanwhile, with lists in place of options.
      if (Array.isArray(options)) return create(name, options, ...rest);
      const effect = create(name, change ? editOptions(options, change) : options, engine);
      if (change) edited.add(effect);
      waits = Boolean(canWait) && !effect.isReady();
      return waits ? last! : effect;
    });
    try {
      return isReady(mesh, part, instanced);
    } finally {
      unwrap();
      if (waits) part.materialDefines!.markAsUnprocessed();
      // A frozen material would settle on the last one.
      if (waits && material.isFrozen) part._drawWrapper._wasPreviouslyReady = false;
    }
  });
  wrapMethod(material, "bindForSubMesh", (bindOwn) => (world, mesh, part) => {
    bindOwn(world, mesh, part);
    if (part.effect && edited.has(part.effect)) bind(part.effect, mesh);
  });
}
