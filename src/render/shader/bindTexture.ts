import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { InternalTexture } from "@babylonjs/core/Materials/Textures/internalTexture.js";
import { ThinTexture } from "@babylonjs/core/Materials/Textures/thinTexture.js";
import { hasPixels } from "../../engine/capabilities.js";
import type { SamplerKind } from "../../engine/materials/blockCode.js";

const blanks = /* @__PURE__ */ new WeakMap<InternalTexture, ThinTexture>();

function blankOf(engine: AbstractEngine, kind: SamplerKind): ThinTexture | null {
  if (kind === "cube" && !hasPixels(engine)) return null;
  const empty = kind === "cube" ? engine.emptyCubeTexture : engine.emptyTexture;
  if (!blanks.has(empty)) blanks.set(empty, new ThinTexture(empty));
  return blanks.get(empty)!;
}

/** Binds a blank texture for one that is missing or not ready, since neither back end draws with an empty slot. */
export function bindTexture(
  effect: Effect,
  name: string,
  texture: ThinTexture | null | undefined,
  kind: SamplerKind = "2d",
): void {
  // Made before the first texture is bound, since making one on WebGL unbinds another.
  const blank = blankOf(effect.getEngine(), kind);
  effect.setTexture(name, texture?.isReady() ? texture : blank);
}
