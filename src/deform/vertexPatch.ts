import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { Cleanup } from "../core/cleanup.js";
import { deriveEffect } from "../engine/materials/deriveEffect.js";
import { swapsShaders } from "../engine/materials/materialKinds.js";
import { discardShaders } from "../engine/materials/recompile.js";
import { interceptDraws, interceptEffects, keepEffectsOnSubMeshes } from "../engine/meshes/drawHooks.js";

export interface IVertexPatchCode {
  readonly declarations: string;
  /** Statements that run once instances and bones have made `finalWorld`. A function is given the shader. */
  readonly main: string | ((shader: string) => string);
}

/** A deformation, for the shaders of Babylon's passes, which have no hook in which to move a vertex. */
export interface IVertexPatch {
  /** Unique, and usable in an identifier. */
  readonly name: string;
  readonly attributes: readonly string[];
  /** An effect that lists the first of these has the deformation already, from a plugin or a block. */
  readonly uniforms: readonly string[];
  readonly samplers: readonly string[];
  readonly glsl: IVertexPatchCode;
  readonly wgsl: IVertexPatchCode;
}

/** Null if the shader does not place its vertices by `finalWorld`, as all of Babylon's do. */
export function patchVertexShader(shader: string, code: IVertexPatchCode): string | null {
  const made = [...shader.matchAll(/\bfinalWorld\s*=/g)].at(-1)?.index ?? -1;
  const used = shader.slice(made).search(/\bfinalWorld\s*\*\s*vec4/);
  const mainAt = shader.search(/void\s+main\s*\(|@vertex/);
  if (made < 0 || used < 0 || mainAt < 0) return null;
  const at = Math.max(shader.lastIndexOf("\n", made + used), shader.lastIndexOf(";", made + used)) + 1;
  const main = typeof code.main === "string" ? code.main : code.main(shader);
  return [shader.slice(0, mainAt), code.declarations, shader.slice(mainAt, at), main, shader.slice(at)].join("\n");
}

function createVariant(base: Effect, patch: IVertexPatch, onRefused: () => void): Effect {
  const code = base.shaderLanguage === ShaderLanguage.WGSL ? patch.wgsl : patch.glsl;
  const edit = (stage: string, shader: string): string =>
    (stage === "vertex" && patchVertexShader(shader, code)) || shader;
  // A material that has just found its own effect ready draws at once, without asking this one.
  const variant = deriveEffect(base, { ...patch, defines: [`CLOUDBURST_PATCH_${patch.name}`], edit }, base.isReady());
  const check = (): void => {
    const shader = variant.vertexSourceCodeBeforeMigration;
    if (shader && !shader.includes(code.declarations)) onRefused();
  };
  if (variant.isReady()) check();
  else variant.onCompileObservable.addOnce(check);
  return variant;
}

/**
 * Makes every shader that draws a mesh or its instances apply a patch: those of shadows, depth, glow, outlines, picking
 * and the rest, whenever their passes are made. Each is exchanged for a variant as the pass hands it to the submesh.
 */
export class PassFollower {
  private readonly releases = new Map<SubMesh, () => void>();
  private readonly cleanup = new Cleanup();

  /**
   * @param bind Sets the uniforms before each draw, also of a material that has the deformation by itself. If it
   * returns true it has drawn the submesh too.
   * @param onRefused Hears of a shader that the patch does not fit, by the material that the submesh had then.
   */
  public constructor(
    private readonly mesh: Mesh,
    private readonly patch: IVertexPatch,
    bind: Parameters<typeof interceptDraws>[1],
    private readonly onRefused: (material: ReturnType<SubMesh["getMaterial"]>) => void,
  ) {
    this.cleanup.add(interceptDraws(mesh, bind));
    this.cleanup.add(keepEffectsOnSubMeshes(mesh));
    this.update();
  }

  /** Takes in submeshes and instances that were made since. */
  public update(): void {
    let count = this.follow(this.mesh);
    for (const instance of this.mesh.instances) count += this.follow(instance);
    if (count < this.releases.size) this.forgetRemoved();
  }

  public dispose(): void {
    this.cleanup.run();
    for (const release of this.releases.values()) release();
    this.releases.clear();
    for (const mesh of [this.mesh, ...this.mesh.instances]) discardShaders(mesh, swapsShaders);
  }

  private follow(mesh: AbstractMesh): number {
    const count = mesh.subMeshes?.length ?? 0;
    for (let index = 0; index < count; index++) {
      const subMesh = mesh.subMeshes[index];
      if (this.releases.has(subMesh)) continue;
      if (index === 0) discardShaders(mesh, swapsShaders);
      this.releases.set(subMesh, interceptEffects(subMesh, this.replace));
    }
    return count;
  }

  private forgetRemoved(): void {
    for (const subMesh of this.releases.keys()) {
      if (!subMesh.getMesh().subMeshes?.includes(subMesh)) this.releases.delete(subMesh);
    }
  }

  private readonly replace = (effect: Effect, subMesh: SubMesh): Effect => {
    const isGraph = (effect.name as { vertex?: string }).vertex?.startsWith("nodeMaterial");
    if (isGraph || effect.getUniformIndex(this.patch.uniforms[0]) >= 0) return effect;
    const material = subMesh.getMaterial(false);
    return createVariant(effect, this.patch, () => this.onRefused(material));
  };
}
