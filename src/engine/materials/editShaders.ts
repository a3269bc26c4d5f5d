import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { Cleanup } from "../../core/cleanup.js";
import { wrapMethod } from "../wrapMethod.js";
import type { IEffectEdit } from "./deriveEffect.js";

/**
 * Edits the shaders that a material without plugins makes from now on, until the returned function is called. `editFor`
 * gives null for a mesh that keeps the material's own, and `bind` sets what the edit has added.
 */
export function editShaders(
  material: Material,
  editFor: (mesh: AbstractMesh) => IEffectEdit | null,
  bind: (effect: Effect, mesh: AbstractMesh) => void,
): () => void {
  const engine = material.getScene().getEngine();
  const edited = new WeakSet<Effect>();
  const cleanup = new Cleanup();
  cleanup.add(
    wrapMethod(material, "isReadyForSubMesh", (isReady) => (mesh, part, instanced) => {
      const change = editFor(mesh);
      if (!change) return isReady(mesh, part, instanced);
      const unwrap = wrapMethod(engine, "createEffect", (create) => (name, given, ...rest) => {
        // A procedural texture may make its own effect meanwhile, with lists in place of options.
        if (Array.isArray(given)) return create(name, given, ...rest);
        const options = given;
        const effect = create(
          name,
          {
            ...options,
            defines: `${[options.defines, ...change.defines].join("\n#define ")}\n`,
            uniformsNames: [...options.uniformsNames, ...change.uniforms],
            samplers: [...options.samplers, ...change.samplers],
            processCodeAfterIncludes: (stage, source) => change.edit(stage, source),
          },
          engine,
        );
        edited.add(effect);
        return effect;
      });
      try {
        return isReady(mesh, part, instanced);
      } finally {
        unwrap();
      }
    }),
  );
  cleanup.add(
    wrapMethod(material, "bindForSubMesh", (bindOwn) => (world, mesh, part) => {
      bindOwn(world, mesh, part);
      if (part.effect && edited.has(part.effect)) bind(part.effect, mesh);
    }),
  );
  return () => cleanup.run();
}
