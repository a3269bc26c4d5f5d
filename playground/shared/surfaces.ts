import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** A repeating texture from a function that gives each texel's four channels, from 0 to 1. */
export function computeTexture(scene: Scene, size: number, texel: (x: number, y: number) => number[]): Texture {
  const data = new Uint8ClampedArray(size * size * 4);
  for (let index = 0; index < size * size; index++) {
    const channels = texel(index % size, Math.floor(index / size));
    for (let channel = 0; channel < 4; channel++) data[index * 4 + channel] = channels[channel] * 255;
  }
  const texture = RawTexture.CreateRGBATexture(new Uint8Array(data.buffer), size, size, scene);
  texture.wrapU = texture.wrapV = Texture.WRAP_ADDRESSMODE;
  texture.anisotropicFilteringLevel = 1;
  return texture;
}

export function createLitMaterial(name: string, scene: Scene, roughness: number): PBRMaterial {
  const material = new PBRMaterial(name, scene);
  material.metallic = 0;
  material.roughness = roughness;
  // Lamps fade out at their range.
  material.useGLTFLightFalloff = true;
  return material;
}

/** Shows vertex colors as they are. */
export function createUnlitMaterial(name: string, scene: Scene): StandardMaterial {
  const material = new StandardMaterial(name, scene);
  material.disableLighting = true;
  material.emissiveColor.setAll(1);
  return material;
}
