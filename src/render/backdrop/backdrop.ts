import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { RenderTargetWrapper } from "@babylonjs/core/Engines/renderTargetWrapper.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { ThinTexture } from "@babylonjs/core/Materials/Textures/thinTexture.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "../../core/cleanup.js";
import { perScene } from "../../core/perScene.js";
import { rigRootOf } from "../../engine/cameras.js";
import { hasPixels } from "../../engine/capabilities.js";
import { canvasFormatOf, copyCanvas, drawCountOf, resolveColors } from "../../engine/frameCopy.js";
import { pictureTasksOf } from "../../engine/frameGraphs.js";
import { boundTargetOf } from "../../engine/postProcesses.js";
import { bindTexture } from "../shader/bindTexture.js";
import { FullPass } from "../shader/fullPass.js";
import { plainTexture } from "../shader/plainTexture.js";
import type { IShaderChunk } from "../shader/shaderChunk.js";
import { BackdropFrame } from "./backdropChunk.js";

const copyShader: IShaderChunk = {
  name: "backdropCopy",
  samplers: { picture: "data" },
  /** One stray pixel must not spoil a whole mip. */
  constants: { BRIGHTEST: [64, 64, 64, 1] },
  glsl: /* glsl */ `
void main() { gl_FragColor = clamp(texelFetch(picture, ivec2(gl_FragCoord.xy), 0), vec4(0.0), BRIGHTEST); }`,
  wgsl: `
@fragment
fn main(input: FragmentInputs) -> FragmentOutputs {
  fragmentOutputs.color = clamp(textureLoad(picture, vec2i(input.position.xy), 0), vec4f(0.0), BRIGHTEST);
}`,
};

/** A copy that has not been taken for this many frames is freed. */
const KEPT_FRAMES = 300;

interface ICopy {
  readonly target: RenderTargetWrapper;
  readonly texture: ThinTexture;
  frame: number;
}

/** Whether a camera's own picture is being drawn: not a mirror's, a probe's, a shadow map, or a headset's, which cannot be read. */
export function isPicturePass(scene: Scene): boolean {
  const pass = scene.getEngine().currentRenderPassId;
  const camera = scene.activeCamera;
  if (!camera || rigRootOf(camera).getClassName() === "WebXRCamera") return false;
  if (scene.frameGraph) return pictureTasksOf(scene).some((task) => task.objectRenderer.renderPassId === pass);
  const output = camera.outputRenderTarget;
  return pass === (output ?? camera).renderPassId && (output?.getViewCount() ?? 1) === 1;
}

/** A copy, with mips, of what a camera has drawn so far, for water to bend. The scene is not drawn a second time. */
class Backdrop {
  private readonly frame = BackdropFrame.create();
  private readonly resources = new Cleanup();
  /** By size and format, in which cameras may differ. */
  private readonly copies = new Map<string, ICopy>();
  private pass: FullPass | null = null;
  private holders = 0;
  private taken: ICopy | null = null;
  private takenRender = NaN;
  private drawsSeen = NaN;

  public constructor(private readonly scene: Scene) {}

  /** Keeps its shader and its textures, until the returned function is called. */
  public hold(): () => void {
    this.holders++;
    this.pass ??= new FullPass(this.scene, copyShader, this.resources);
    return () => {
      if (--this.holders > 0) return;
      this.resources.run();
      this.pass = this.taken = null;
      this.freeOlderThan(Infinity);
    };
  }

  public isReady(): boolean {
    return this.pass!.isReady();
  }

  /** Runs `draw` with the picture as it is now. Draws that follow each other share one copy. */
  public during<T>(draw: () => T): T {
    const { scene } = this;
    const engine = scene.getEngine();
    if (!hasPixels(engine) || !this.isReady()) return draw();
    if (this.takenRender !== scene.getRenderId() || this.drawsSeen !== drawCountOf(engine)) this.take();
    this.frame.setField("there", 1);
    try {
      return draw();
    } finally {
      this.frame.setField("there", 0);
      this.takenRender = scene.getRenderId();
      this.drawsSeen = drawCountOf(engine);
    }
  }

  public bind(effect: Effect): void {
    effect.setMatrix("cbBackdropFrame", this.frame.value);
    bindTexture(effect, "cbBackdrop", this.taken?.texture);
  }

  private take(): void {
    const { scene } = this;
    const engine = scene.getEngine();
    const source = boundTargetOf(engine);
    const viewport = engine.currentViewport ?? { x: 0, y: 0, width: 1, height: 1 };
    const [width, height] = [engine.getRenderWidth(), engine.getRenderHeight()];
    const copy = (this.taken = this.copyFor(source, width, height));
    if (source) {
      resolveColors(engine, source);
      const picture = source.texture && plainTexture(source.texture);
      this.pass!.draw(copy.target, (effect) => bindTexture(effect, "picture", picture));
    } else copyCanvas(engine, copy.target.texture!);
    engine.generateMipmaps(copy.target.texture!);
    if (source) engine.bindFramebuffer(source, 0, undefined, undefined, true);
    engine.setViewport(viewport);
    scene.resetCachedMaterial();
    const isFlipped = engine.isWebGPU && !source;
    this.frame.set({
      corner: [viewport.x * width, viewport.y * height],
      size: [viewport.width * width, viewport.height * height],
      scale: [1 / width, (isFlipped ? -1 : 1) / height],
      shift: [0, Number(isFlipped)],
    });
  }

  private copyFor(source: RenderTargetWrapper | null, width: number, height: number): ICopy {
    const { scene, copies } = this;
    const engine = scene.getEngine();
    const format = source ? Constants.TEXTUREFORMAT_RGBA : canvasFormatOf(engine);
    const type = source?.texture?.type ? Constants.TEXTURETYPE_HALF_FLOAT : Constants.TEXTURETYPE_UNSIGNED_BYTE;
    const key = [width, height, format, type].join();
    if (!copies.has(key)) {
      // A window that is being resized leaves a copy of each size behind.
      this.freeOlderThan(scene.getFrameId() - (copies.size > 2 ? 1 : KEPT_FRAMES));
      const samplingMode = Constants.TEXTURE_TRILINEAR_SAMPLINGMODE;
      const options = { format, type, samplingMode, generateMipMaps: true, generateDepthBuffer: false };
      const target = engine.createRenderTargetTexture({ width, height }, options);
      copies.set(key, { target, texture: plainTexture(target.texture!), frame: 0 });
    }
    return Object.assign(copies.get(key)!, { frame: scene.getFrameId() });
  }

  private freeOlderThan(frame: number): void {
    for (const [key, copy] of this.copies) {
      if (copy.frame >= frame) continue;
      copy.target.dispose();
      this.copies.delete(key);
    }
  }
}

export const backdropOf = /* @__PURE__ */ perScene((scene) => new Backdrop(scene));
