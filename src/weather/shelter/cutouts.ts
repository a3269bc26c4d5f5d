import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { clamp } from "../../core/math.js";
import { perScene } from "../../core/perScene.js";
import { hasPixels } from "../../engine/capabilities.js";
import type { ISeeThroughMaterial } from "../../engine/materials/materialKinds.js";
import { readTextureAsync } from "../../render/readTexture.js";

/** Glass keeps rain off, so a blended texture has a hole only where it shows next to nothing. */
const BLENDED_CUTOFF = 0.02;
const USUAL_CUTOFF = 0.4;
/** A cut-out is kept on the CPU at this size at most. */
const MAX_SIDE = 512;
const ALPHA = [0, 0, 0, 1];
const BRIGHTNESS = [0.3, 0.59, 0.11, 0];

/** The holes in a surface: where the texture's channels, weighed by `channels`, add up to less than `cutoff`. */
export interface ICutout {
  readonly texture: BaseTexture;
  readonly uvKind: "uv" | "uv2";
  readonly channels: readonly number[];
  readonly cutoff: number;
}

export function cutoutOf(material: ISeeThroughMaterial | null, mesh: AbstractMesh): ICutout | null {
  const isTested = material?.needAlphaTestingForMesh(mesh);
  if (!material || (!isTested && !material.needAlphaBlendingForMesh(mesh))) return null;
  const opacity = material.opacityTexture ?? material.geometryOpacityTexture;
  const usesColor =
    material.useAlphaFromDiffuseTexture ?? material.useAlphaFromAlbedoTexture ?? material.useAlphaFromBaseColorTexture;
  const color = isTested || usesColor ? material.getAlphaTestTexture() : null;
  const texture = isTested && color?.hasAlpha ? color : (opacity ?? (color?.hasAlpha || isTested ? color : null));
  if (!texture?.isReady() || texture.isCube || texture.coordinatesIndex > 1) return null;
  const uvKind = texture.coordinatesIndex === 1 ? "uv2" : "uv";
  if (!mesh.isVerticesDataPresent(uvKind)) return null;
  const channels = texture === opacity && texture.getAlphaFromRGB ? BRIGHTNESS : ALPHA;
  return { texture, uvKind, channels, cutoff: isTested ? (material.alphaCutOff ?? USUAL_CUTOFF) : BLENDED_CUTOFF };
}

interface ITexels {
  readonly width: number;
  readonly height: number;
  readonly alpha: Uint8Array;
  readonly brightness: Uint8Array | null;
}

const readingsOf = /* @__PURE__ */ perScene(() => ({
  /** Null while the texels are on their way, or if they cannot be read. */
  texels: new WeakMap<BaseTexture, ITexels | null>(),
  /** One at a time, so that a forest's textures do not all come in one frame. */
  queue: Promise.resolve(),
  waiting: 0,
}));

async function readTexels(texture: BaseTexture, scene: Scene): Promise<ITexels> {
  const [width, height] = [texture.getSize().width, texture.getSize().height].map((side) => Math.min(side, MAX_SIDE));
  const rgba = await readTextureAsync(texture, scene, width, height);
  const weigh = ([r, g, b, a]: number[]): Uint8Array =>
    new Uint8Array(width * height).map(
      (_, at) => r * rgba[4 * at] + g * rgba[4 * at + 1] + b * rgba[4 * at + 2] + a * rgba[4 * at + 3],
    );
  return { width, height, alpha: weigh(ALPHA), brightness: texture.getAlphaFromRGB ? weigh(BRIGHTNESS) : null };
}

/** Starts to fetch a cut-out's texels, once. */
export function fetchCutout({ texture }: ICutout, scene: Scene): void {
  const readings = readingsOf(scene);
  if (readings.texels.has(texture) || !hasPixels(scene.getEngine())) return;
  readings.texels.set(texture, null);
  readings.waiting++;
  readings.queue = readings.queue.then(async () => {
    // A texture that has been disposed of meanwhile stays solid.
    readings.texels.set(texture, scene.isDisposed ? null : await readTexels(texture, scene).catch(() => null));
    readings.waiting--;
  });
}

export function isFetchingCutouts(scene: Scene): boolean {
  return readingsOf(scene).waiting > 0;
}

function texelAlong(coordinate: number, count: number, wrap: number): number {
  const index = Math.floor(coordinate * count);
  if (wrap === Texture.CLAMP_ADDRESSMODE) return clamp(index, 0, count - 1);
  const repeat = Math.floor(coordinate);
  const within = index - repeat * count;
  return wrap === Texture.MIRROR_ADDRESSMODE && repeat % 2 ? count - 1 - within : within;
}

/** Whether there is a hole at (u, v). There is none until the texels have been fetched. */
export function isCutOut(cutout: ICutout, scene: Scene, u: number, v: number): boolean {
  const { texture } = cutout;
  fetchCutout(cutout, scene);
  const texels = readingsOf(scene).texels.get(texture);
  if (!texels) return false;
  const { m } = texture.getTextureMatrix();
  const column = texelAlong(u * m[0] + v * m[4] + m[8], texels.width, texture.wrapU);
  const row = texelAlong(u * m[1] + v * m[5] + m[9], texels.height, texture.wrapV);
  const values = cutout.channels === ALPHA ? texels.alpha : texels.brightness;
  return values !== null && values[row * texels.width + column] < 255 * cutout.cutoff;
}
