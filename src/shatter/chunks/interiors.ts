import type { Material } from "@babylonjs/core/Materials/material.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { wrap } from "../../core/math.js";
import { perScene } from "../../core/perScene.js";
import { hasPixels } from "../../engine/capabilities.js";
import { keepOutOfContainers } from "../../engine/keepOutOfContainers.js";
import { isPhysical, materialKindOf, type ISurfaceMaterial } from "../../engine/materials/materialKinds.js";
import { readTextureAsync } from "../../render/readTexture.js";
import { isSettled } from "../../render/textures.js";
import type { IInteriorLook } from "../cutting/shards.js";

/** A texture is read at this many texels a side. */
const SAMPLED_SIZE = 128;
/** Broken glass carries light to its edges, through enough of itself to turn it green. In gamma space. */
const EDGE_COLOR = [0.8, 0.95, 0.9];
const EDGE_GLOW = 0.4;
const EDGE_ALPHA = 0.45;
const EDGE_ROUGHNESS = 0.2;
/** A fresh break is never polished. */
const BREAK_ROUGHNESS = 0.85;

const FOLLOWED = "unlit disableLighting maxSimultaneousLights fogEnabled sideOrientation reflectionTexture".split(" ");

interface IInteriorMaterial extends ISurfaceMaterial {
  metallic?: number | null;
  roughness?: number | null;
  readonly metallicTexture?: BaseTexture | null;
  readonly specularColor?: Color3;
}

const interiorsOf = /* @__PURE__ */ perScene(() => new Map<string, Interior>());

/** What broken faces are drawn with where the user gives nothing: a plain material of the kind of the model's own. */
export class Interior {
  public readonly material: IInteriorMaterial;
  /** False while the texture is being read. */
  public ready = true;

  private readonly mean = Color3.White();
  private texture: BaseTexture | null = null;
  private users = 0;

  private constructor(
    private readonly key: string,
    public readonly source: IInteriorMaterial,
    private readonly look: IInteriorLook,
  ) {
    const Kind = source.constructor as new (name: string, scene: Scene) => IInteriorMaterial;
    this.material = Object.assign(new Kind(`${source.name} interior`, source.getScene()), { doNotSerialize: true });
    // A shard's far edges show through it, and complete its outline.
    if (look.glass) Object.assign(this.material, { alpha: EDGE_ALPHA, backFaceCulling: false });
    keepOutOfContainers(this.material, "materials");
    interiorsOf(source.getScene()).set(key, this);
  }

  /** For the submeshes that `name` stands for. Null for a material whose colour cannot be told, which serves itself. */
  public static hold(source: Material, name: string, look: IInteriorLook): Interior | null {
    const { diffuseColor, albedoColor } = source as ISurfaceMaterial;
    if (!["standard", "pbr"].includes(materialKindOf(source)) || !(albedoColor ?? diffuseColor)) return null;
    const key = `${source.uniqueId}/${look.glass ? "glass" : [name, look.tint]}`;
    return (interiorsOf(source.getScene()).get(key) ?? new Interior(key, source, look)).hold();
  }

  public hold(): this {
    this.users++;
    this.follow();
    return this;
  }

  public release(): void {
    if (--this.users > 0) return;
    interiorsOf(this.source.getScene()).delete(this.key);
    this.material.dispose();
  }

  /** Copies what the user has changed on the model's material. */
  public follow(): void {
    const { source, material, look } = this;
    const from = source as unknown as Record<string, unknown>;
    const to = material as unknown as Record<string, unknown>;
    for (const name of FOLLOWED) if (name in from && to[name] !== from[name]) to[name] = from[name];
    const physical = isPhysical(source);
    const color = (material.albedoColor ?? material.diffuseColor)!;
    if (physical) material.roughness = look.glass ? EDGE_ROUGHNESS : Math.max(source.roughness ?? 0, BREAK_ROUGHNESS);
    // With a texture, the factor says little: glTF leaves it at 1.
    if (physical) material.metallic = look.glass || source.metallicTexture ? 0 : (source.metallic ?? 0);
    if (look.glass) {
      color.fromArray(EDGE_COLOR).scaleToRef(EDGE_GLOW, material.emissiveColor!);
      if (physical) color.toLinearSpaceToRef(color);
      if (physical) material.emissiveColor!.toLinearSpaceToRef(material.emissiveColor!);
      return;
    }
    // An unlit standard material often shows its picture as an emissive one.
    const glowing = source.disableLighting ? source.emissiveTexture : null;
    const texture = source.albedoTexture ?? source.diffuseTexture ?? glowing ?? null;
    if (texture !== this.texture) this.read(texture);
    color.copyFrom((source.albedoColor ?? source.diffuseColor)!);
    material.emissiveColor!.copyFrom(source.emissiveTexture ? Color3.BlackReadOnly : source.emissiveColor!);
    if (glowing) material.emissiveColor!.setAll(1);
    material.specularColor?.setAll(0);
    this.shade(color);
    // A standard material multiplies its glow by its texture too.
    if (!physical) this.shade(material.emissiveColor!);
  }

  private shade(color: Color3): void {
    const { tint } = this.look;
    color.multiplyInPlace(this.mean);
    if (tint) color.set(color.r * tint[0], color.g * tint[1], color.b * tint[2]);
  }

  private read(texture: BaseTexture | null): void {
    this.mean.setAll(1);
    this.texture = null;
    this.ready =
      !texture || (isSettled(texture) && !texture.isReady()) || !hasPixels(this.source.getScene().getEngine());
    if (this.ready || !texture?.isReady()) return;
    this.texture = texture;
    const settle = (texels: Uint8Array | null): void => {
      if (this.texture !== texture) return;
      if (texels) this.average(texture, texels);
      this.ready = true;
    };
    readTextureAsync(texture, this.source.getScene(), SAMPLED_SIZE, SAMPLED_SIZE).then(settle, () => settle(null));
  }

  /** Over the surface and not over the texture, most of which an atlas may leave unused. */
  private average(texture: BaseTexture, texels: Uint8Array): void {
    const uvs = this.look.uvs[texture.coordinatesIndex > 0 ? `uv${texture.coordinatesIndex + 1}` : "uv"];
    if (!uvs?.length) return;
    const { m } = texture.getTextureMatrix();
    const texel = new Color3();
    this.mean.setAll(0);
    for (let at = 0; at < uvs.length; at += 2) {
      const [column, row] = [0, 1].map((axis) =>
        Math.floor(wrap(uvs[at] * m[axis] + uvs[at + 1] * m[4 + axis] + m[8 + axis], 1) * SAMPLED_SIZE),
      );
      texel.fromArray(texels, 4 * ((row * SAMPLED_SIZE + column) % SAMPLED_SIZE ** 2 || 0)).scaleInPlace(1 / 255);
      if (isPhysical(this.source)) texel.toLinearSpaceToRef(texel);
      texel.scaleAndAddToRef(2 / uvs.length, this.mean);
    }
  }
}
