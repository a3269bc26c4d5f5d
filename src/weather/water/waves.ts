import { Buffer, VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { EffectWrapper } from "@babylonjs/core/Materials/effectRenderer.js";
import { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { Color4 } from "@babylonjs/core/Maths/math.color.js";
import type { Matrix, Vector2, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "../../core/cleanup.js";
import { unitsPerMeter } from "../../core/units.js";
import { hasPixels } from "../../engine/capabilities.js";
import { Wave, waveFade, WaveFrame } from "./waveShader.js";

/** When more are alive, a new wave replaces the one that is nearest to its end. */
const CAPACITY = 1024;
const RING_SIDES = 12;
const TEXEL_METRES = 0.012;
const NO_SLOPE = /* @__PURE__ */ new Color4(0, 0, 0, 0);

const FIELDS = 5;
const [X, Z, BIRTH, STRENGTH, LIFE] = [0, 1, 2, 3, 4];

/** The rectangle of water that the texture spans, about the origin of its own space. */
export interface IWaveArea {
  readonly span: Vector2;
  readonly toWorld: Matrix;
}

/**
 * The waves of one body of water. None is simulated: each is a ring whose shape is a function of its age, and the GPU adds up
 * their slopes in a texture. So they cross, are the same at any frame rate, and a row of them is a wake.
 */
export class Waves {
  /** Null while the water is calm. */
  public slopes: RenderTargetTexture | null = null;

  private waves: Float64Array | null = null;
  private count = 0;
  private readonly frame = WaveFrame.create();
  private gpu: {
    readonly target: RenderTargetTexture;
    readonly data: Float32Array;
    readonly instances: Buffer;
    readonly buffers: Record<string, VertexBuffer>;
  } | null = null;
  private readonly gpuCleanup = new Cleanup();

  public constructor(
    private readonly scene: Scene,
    private readonly shader: EffectWrapper,
    public maxSide: number,
  ) {}

  /** Starts a wave at a point of the area's space. `birth` is by the water's clock, and `life` in seconds. */
  public add(point: Vector3, birth: number, strength: number, life: number): void {
    const waves = (this.waves ??= new Float64Array(CAPACITY * FIELDS));
    let at = this.count * FIELDS;
    if (this.count < CAPACITY) this.count++;
    else {
      at = 0;
      for (let other = FIELDS; other < waves.length; other += FIELDS) {
        if (waves[other + BIRTH] + waves[other + LIFE] < waves[at + BIRTH] + waves[at + LIFE]) at = other;
      }
    }
    waves[at + X] = point.x;
    waves[at + Z] = point.z;
    waves[at + BIRTH] = birth;
    waves[at + STRENGTH] = strength;
    waves[at + LIFE] = life;
  }

  /** Forgets the waves that are over at `time`, and draws the others if the water can be `seen`. */
  public update(time: number, area: IWaveArea, seen: boolean): void {
    const waves = this.waves!;
    for (let at = (this.count - 1) * FIELDS; at >= 0; at -= FIELDS) {
      const age = time - waves[at + BIRTH];
      if (age > -1e-6 && age < waves[at + LIFE]) continue;
      this.count--;
      waves.copyWithin(at, this.count * FIELDS, (this.count + 1) * FIELDS);
    }
    const canDraw = this.scene.getEngine().getCaps().textureHalfFloatRender || !hasPixels(this.scene.getEngine());
    this.slopes = this.count > 0 && seen && canDraw && this.shader.isReady() ? this.draw(time, area) : null;
  }

  /** Frees what is on the GPU. It is made again when needed. */
  public dispose(): void {
    this.gpuCleanup.run();
    this.gpu = this.slopes = null;
  }

  private draw(time: number, { span, toWorld }: IWaveArea): RenderTargetTexture {
    const { scene, shader, count } = this;
    const engine = scene.getEngine();
    const metres = 1 / unitsPerMeter(scene);
    const longest = Math.max(span.x, span.y) * metres;
    const side = Math.min(this.maxSide, 64 * Math.ceil(longest / TEXEL_METRES / 64));
    if (this.gpu?.target.getRenderWidth() !== side) this.allocate(side);
    const { target, data, instances, buffers } = this.gpu!;
    const waves = this.waves!;
    for (let index = 0; index < count; index++) {
      const at = index * FIELDS;
      const age = Math.max(0, time - waves[at + BIRTH]);
      const height = waves[at + STRENGTH] * waveFade(age, waves[at + LIFE]);
      Wave.write(data, index * 4, { centre: [waves[at + X] * metres, waves[at + Z] * metres], age, height });
    }
    instances.updateDirectly(data, 0, count);

    engine.bindFramebuffer(target.renderTarget!, 0, undefined, undefined, true);
    engine.clear(NO_SLOPE, true, false, false);
    engine.setState(false);
    engine.setAlphaMode(Constants.ALPHA_ONEONE);
    engine.enableEffect(shader.drawWrapper);
    engine.bindBuffers(buffers, null, shader.effect);
    this.frame.set({
      metresToClip: [2 / (span.x * metres), 2 / (span.y * metres)],
      turn: [toWorld.m[0], toWorld.m[2]],
    });
    shader.effect.setVector4("frame", this.frame.value);
    shader.effect.setFloat("coarseness", Math.max(1, longest / side / (1.5 * TEXEL_METRES)));
    engine.drawArraysType(Constants.MATERIAL_TriangleStripDrawMode, 0, 2 * RING_SIDES + 2, count);
    engine.unbindInstanceAttributes();
    engine.setAlphaMode(Constants.ALPHA_DISABLE);
    engine.unBindFramebuffer(target.renderTarget!);
    return target;
  }

  private allocate(side: number): void {
    this.dispose();
    const { scene, gpuCleanup: cleanup } = this;
    const engine = scene.getEngine();
    const options = {
      generateDepthBuffer: false,
      type: Constants.TEXTURETYPE_HALF_FLOAT,
      format: Constants.TEXTUREFORMAT_RG,
      samplingMode: Constants.TEXTURE_BILINEAR_SAMPLINGMODE,
    };
    const target = cleanup.own(new RenderTargetTexture("puddleWaves", side, scene, options));
    target.anisotropicFilteringLevel = 1;
    const ring = Array.from({ length: 2 * RING_SIDES + 2 }, (_, index) => {
      const angle = (2 * Math.PI * (index >> 1)) / RING_SIDES;
      return [Math.cos(angle), Math.sin(angle), index % 2];
    });
    const data = new Float32Array(CAPACITY * 4);
    const instances = cleanup.own(new Buffer(engine, data, true, 4, false, true));
    const buffers = {
      position: cleanup.own(new VertexBuffer(engine, ring.flat(), "position", false, false, 3)),
      wave: instances.createVertexBuffer("wave", 0, 4),
    };
    cleanup.observe(engine.onContextRestoredObservable, () => this.dispose());
    this.gpu = { target, data, instances, buffers };
  }
}
