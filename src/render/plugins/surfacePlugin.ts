import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import { MaterialPluginBase } from "@babylonjs/core/Materials/materialPluginBase.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { UniformBuffer } from "@babylonjs/core/Materials/uniformBuffer.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { RegisterClass } from "@babylonjs/core/Misc/typeStore.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { canHostPlugin, isUnlit, materialKindOf, type PluginHostKind } from "../../engine/materials/materialKinds.js";
import { ensurePlugin } from "../../engine/materials/materialPlugins.js";
import { bindingsOf, chunkSource, expandCode, type IShaderChunk, type IShaderScope } from "../shader/shaderChunk.js";
import { languageName, type Language } from "../shader/shaderTypes.js";
import type { ShaderDefines } from "../shader/shaderVariant.js";
import { claimTextures, grantTextures, type ITextureClaim } from "./textureBudget.js";
import { hasSpareVarying } from "./varyingBudget.js";

/** The words in which a hook's code differs between the languages. */
export interface IHookSyntax {
  readonly language: Language;
  /** Declares a variable of a type. */
  local(type: string): string;
  sample(texture: string, uv: string): string;
  readonly vec3: string;
  readonly vec4: string;
  /** These stand before a name. */
  readonly varying: string;
  readonly uniform: string;
}

export const SYNTAX: Readonly<Record<Language, IHookSyntax>> = {
  glsl: {
    language: "glsl",
    local: (type) => type,
    sample: (texture, uv) => `texture2D(${texture}, ${uv})`,
    vec3: "vec3",
    vec4: "vec4",
    varying: "",
    uniform: "",
  },
  wgsl: {
    language: "wgsl",
    local: () => "var",
    sample: (texture, uv) => `textureSample(${texture}, ${texture}Sampler, ${uv})`,
    vec3: "vec3f",
    vec4: "vec4f",
    varying: "fragmentInputs.",
    uniform: "uniforms.",
  },
};

/** Code that an effect adds to the pixels of the user's Standard, PBR and OpenPBR materials. */
export interface ISurfacePluginSpec {
  /** Saved materials may hold it, so it never changes. */
  readonly className: string;
  /** Code at one hook runs in this order. */
  readonly priority: number;
  readonly define: string;
  readonly features: readonly string[];
  readonly litOnly: boolean;
  /** Where a material has no room for all plugins, this one goes without first. Otherwise those of a later `priority` do. */
  readonly isExpendable?: boolean;
  readonly chunk: IShaderChunk;
  /** What the names in `hooks` stand for. */
  readonly scope: IShaderScope;
  /** The code that calls the chunk, by hook. It goes before what a hook that starts with "!" matches, or with a leading "$0" after it. */
  hooks(kind: PluginHostKind, syntax: IHookSyntax): Record<string, string>;
  /** Code for the vertex stage, which hands on one varying. A material that has no room for that goes without the plugin. */
  readonly vertex?: Pick<ISurfacePluginSpec, "chunk" | "scope" | "hooks">;
}

/** What a plugin asks of its effect. */
export interface IPluginSource {
  /** Null for a mesh that goes without. */
  definesOf(mesh: AbstractMesh, material: Material): ShaderDefines | null;
  /**
   * Also called while a shader outlasts its effect, until the next has compiled. A draw that `repeats` the shader and the
   * material of the one just before it finds that one's uniforms and textures still bound.
   */
  bind(effect: Effect, mesh: AbstractMesh, material: Material, repeats?: boolean): void;
}

export interface ISurfacePlugin {
  register(): void;
  /** Gives a material the plugin, or takes over the one that it was cloned with. False if it cannot host one. */
  host(material: Material, source: IPluginSource): boolean;
}

interface IBindable {
  readonly spec: ISurfacePluginSpec;
  readonly source: IPluginSource | null;
}

const pluginsOf = /* @__PURE__ */ new WeakMap<Material, IBindable[]>();

function isInShader(define: string, { materialDefines: defines }: SubMesh, effect: Effect): boolean {
  // Dirty defines mean that the previous shader is still drawing.
  return defines?.isDirty ? effect.defines.includes(define) : Boolean(defines?.[define]);
}

function customCode(
  spec: ISurfacePluginSpec,
  stage: string,
  kind: PluginHostKind,
  language: ShaderLanguage,
): Record<string, string> | null {
  const own = stage === "fragment" ? spec : spec.vertex;
  if (!own) return null;
  const guarded = (code: string): string => `\n#ifdef ${spec.define}\n${code}\n#endif\n`;
  const name = languageName(language);
  const code: Record<string, string> = {
    [`CUSTOM_${stage.toUpperCase()}_DEFINITIONS`]: guarded(chunkSource(own.chunk, language)),
  };
  for (const [hook, text] of Object.entries(own.hooks(kind, SYNTAX[name]))) {
    const added = guarded(expandCode(text.replace("$0", ""), name, own.scope));
    code[hook] = hook[0] !== "!" ? added : text.startsWith("$0") ? `$0${added}` : `${added}$0`;
  }
  return code;
}

export function defineSurfacePlugin(spec: ISurfacePluginSpec): ISurfacePlugin {
  const { className, define } = spec;
  // So that a mesh that goes without has one shader, whatever the others have.
  const off = Object.fromEntries(spec.features.map((feature) => [`CB_NO_${feature}`, false]));
  const codes: Record<string, Record<string, string> | null> = {};

  class SurfacePlugin extends MaterialPluginBase implements ITextureClaim {
    public source: IPluginSource | null = null;
    public readonly spec = spec;

    /** All of ours on the material, and those in the shader of its last draw. */
    private readonly siblings: IBindable[];
    private bound: readonly IBindable[] = [];

    public constructor(material: Material) {
      super(material, className, spec.priority, { [define]: false, ...off });
      register();
      this.siblings = pluginsOf.get(material) ?? [];
      pluginsOf.set(material, this.siblings);
      // The first binds for all, since this runs for every draw.
      this.registerForExtraEvents = this.siblings.push(this) === 1;
      this._enable(true);
      claimTextures(material, this);
    }

    public override getClassName(): string {
      return className;
    }

    public override isCompatible(): boolean {
      return true;
    }

    public override prepareDefines(defines: MaterialDefines, _scene: Scene, mesh: AbstractMesh): void {
      // Babylon also asks in frames in which nothing has changed.
      if (!defines.isDirty) return;
      const fits = !spec.vertex || hasSpareVarying(this._material, defines);
      const own = fits ? grantTextures(this, this._material, mesh, defines) : null;
      Object.assign(defines, own ?? off, { [define]: Boolean(own) });
    }

    public override getUniforms(): { externalUniforms: string[] } {
      return {
        externalUniforms: [spec, spec.vertex].flatMap((stage) => (stage ? bindingsOf(stage.chunk).uniforms : [])),
      };
    }

    public override getSamplers(samplers: string[]): void {
      samplers.push(...bindingsOf(spec.chunk).samplers);
    }

    public override hardBindForSubMesh(
      _buffer: UniformBuffer,
      scene: Scene,
      _engine: AbstractEngine,
      subMesh: SubMesh,
    ): void {
      const { effect } = subMesh;
      if (!effect) return;
      const repeats = scene.getCachedEffect() === effect && scene.getCachedMaterial() === this._material;
      if (!repeats) this.bound = this.siblings.filter((plugin) => isInShader(plugin.spec.define, subMesh, effect));
      const mesh = subMesh.getRenderingMesh();
      for (const { source } of this.bound) source?.bind(effect, mesh, this._material, repeats);
    }

    public override getCustomCode(stage: string, language = ShaderLanguage.GLSL): Record<string, string> | null {
      const kind = materialKindOf(this._material) as PluginHostKind;
      return (codes[stage + kind + language] ??= customCode(spec, stage, kind, language));
    }

    public wantedFor(mesh: AbstractMesh): ShaderDefines | null {
      return spec.litOnly && isUnlit(this._material) ? null : (this.source?.definesOf(mesh, this._material) ?? null);
    }
  }

  function register(): void {
    RegisterClass(`BABYLON.${className}`, SurfacePlugin);
  }

  return {
    register,
    host(material, source): boolean {
      if (!canHostPlugin(material)) return false;
      ensurePlugin(material, className, () => new SurfacePlugin(material), true).source = source;
      return true;
    },
  };
}
