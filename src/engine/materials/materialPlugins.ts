import type { Material } from "@babylonjs/core/Materials/material.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import type { MaterialPluginBase } from "@babylonjs/core/Materials/materialPluginBase.js";
import { overridesOf } from "../overrides.js";
import "@babylonjs/core/Materials/materialPluginManager.js";

/**
 * A material's plugin of that name, made for an effect's sake if it has none. A plugin can never be removed again. With
 * `keepShaders`, meshes go on drawing as they did, until the caller has them `recompile`.
 */
export function ensurePlugin<Plugin extends MaterialPluginBase>(
  material: Material,
  name: string,
  create: () => Plugin,
  keepShaders = false,
): Plugin {
  const existing = material.pluginManager?.getPlugin<Plugin>(name);
  if (existing) return existing;
  // It has nothing to save, but cloning throws if the original has plugins and the copy ends up with none.
  const doNotSerialize = material.pluginManager !== undefined;
  const overrides = overridesOf(material.getScene());
  return overrides.during(() => {
    // So `resetDrawCache` finds nothing. Taking a wrap of it off again would make V8 slow to read the material for good.
    if (keepShaders) overrides.set(material.getScene(), "meshes", []);
    return Object.assign(create(), { doNotSerialize });
  });
}

/** Makes a material read normals even where it is unlit. */
export function requireNormals(defines: MaterialDefines): void {
  defines._needNormals = true;
}
