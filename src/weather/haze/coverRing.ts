import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../../core/cleanup.js";
import { unitsPerMeter } from "../../core/units.js";
import { rigRootOf } from "../../engine/cameras.js";
import { bindTexture } from "../../render/shader/bindTexture.js";
import { FullPass } from "../../render/shader/fullPass.js";
import type { IShaderChunk } from "../../render/shader/shaderChunk.js";
import { shelterDepthChunk, ShelterFrame } from "../shelter/shelterChunk.js";
import type { ShelterReader } from "../shelter/shelterReader.js";

export const BEARINGS = 64;
/** A ring's texel holds the square root of its distance, as a share of this. */
export const LONGEST_COVER_M = 400;

const ringShader: IShaderChunk = {
  name: "coverRing",
  needs: [shelterDepthChunk],
  uniforms: { frame: ShelterFrame, unitsPerMeter: "Float" },
  samplers: { shelter: "data" },
  constants: {
    LONGEST_COVER_M,
    STEPS: 64,
    /** Steps lengthen with the distance. */
    FIRST_STEP_M: 0.4,
    STEP_GROWTH: 0.035,
    /** Cover no longer counts once a ray has been in the open for this long. */
    OPEN_M: 6,
  },
  glsl: /* glsl */ `
varying vec2 vUV;
void main() {
  float across = 1.0 - abs(4.0 * vUV.x - 2.0);
  vec3 ray = normalize(vec3(across, 0.0, (1.0 - abs(across)) * sign(0.5 - vUV.x)));
  float range = 0.0;
  float open = 0.0;
  float covered = 0.0;
  float taken = 0.0;
  do {
    vec3 offset = ray * range * unitsPerMeter;
    // A hall that reaches past the map's end is taken to go on.
    if (cbShelterReach(cbShelterPoint(offset, frame).xy, frame) >= 1.0) break;
    float stride = FIRST_STEP_M + STEP_GROWTH * range;
    float isOpen = step(0.0, cbShelterDistance(offset, frame, shelter));
    open += isOpen * stride;
    covered += (1.0 - isOpen) * stride * max(1.0 - open / OPEN_M, 0.0);
    range += stride;
  } while (++taken < STEPS);
  float start = open == 0.0 && covered > 0.0 ? LONGEST_COVER_M : covered;
  gl_FragColor = vec4(vec3(sqrt(start / LONGEST_COVER_M)), 1.0);
}`,
  wgsl: /* wgsl */ `
varying vUV: vec2f;
@fragment
fn main(input: FragmentInputs) -> FragmentOutputs {
  let across = 1.0 - abs(4.0 * fragmentInputs.vUV.x - 2.0);
  let ray = normalize(vec3f(across, 0.0, (1.0 - abs(across)) * sign(0.5 - fragmentInputs.vUV.x)));
  var range = 0.0;
  var open = 0.0;
  var covered = 0.0;
  var taken = 0.0;
  loop {
    let offset = ray * range * unitsPerMeter;
    if (cbShelterReach(cbShelterPoint(offset, frame).xy, frame) >= 1.0) { break; }
    let stride = FIRST_STEP_M + STEP_GROWTH * range;
    let isOpen = step(0.0, cbShelterDistance(offset, frame, shelter));
    open += isOpen * stride;
    covered += (1.0 - isOpen) * stride * max(1.0 - open / OPEN_M, 0.0);
    range += stride;
    taken += 1;
    if (taken >= STEPS) { break; }
  }
  let start = select(covered, LONGEST_COVER_M, open == 0.0 && covered > 0.0);
  fragmentOutputs.color = vec4f(vec3f(sqrt(start / LONGEST_COVER_M)), 1.0);
}`,
};

/** For each camera, how far it is in each direction from the eye out into the rain. The haze begins only there. */
export class CoverRings {
  private readonly pass: FullPass;
  private readonly rings = new Map<Camera, RenderTargetTexture>();
  private readonly shown = new WeakMap<RenderTargetTexture, { readonly version: number; readonly frame: Matrix }>();

  public constructor(
    private readonly scene: Scene,
    private readonly shelter: ShelterReader,
    cleanup: Cleanup,
  ) {
    this.pass = new FullPass(scene, ringShader, cleanup);
    cleanup.add(() => this.update([]));
  }

  public isReady(): boolean {
    return this.pass.isReady();
  }

  public of(camera: Camera): RenderTargetTexture | null {
    return this.rings.get(rigRootOf(camera)) ?? null;
  }

  /** Draws the rings of these cameras, and frees all others. */
  public update(cameras: readonly Camera[]): void {
    const { scene, shelter, rings } = this;
    for (const [camera, ring] of rings) {
      if (cameras.includes(camera)) continue;
      ring.dispose();
      rings.delete(camera);
    }
    for (const camera of this.isReady() ? cameras : []) {
      if (!rings.has(camera)) rings.set(camera, this.createRing());
      const ring = rings.get(camera)!;
      shelter.prepare(camera, camera.globalPosition);
      const last = this.shown.get(ring);
      if (last?.version === shelter.mapVersion && last.frame.equals(shelter.frame.value)) continue;
      this.shown.set(ring, {
        version: shelter.mapVersion,
        frame: (last?.frame ?? new Matrix()).copyFrom(shelter.frame.value),
      });
      this.pass.draw(ring.renderTarget!, (effect) => {
        effect.setMatrix("frame", shelter.frame.value);
        effect.setFloat("unitsPerMeter", unitsPerMeter(scene));
        bindTexture(effect, "shelter", shelter.map);
      });
    }
  }

  private createRing(): RenderTargetTexture {
    const options = { generateDepthBuffer: false, samplingMode: Constants.TEXTURE_BILINEAR_SAMPLINGMODE };
    const ring = new RenderTargetTexture("cloudburstCover", { width: BEARINGS, height: 1 }, this.scene, options);
    return Object.assign(ring, { anisotropicFilteringLevel: 1, wrapU: Constants.TEXTURE_WRAP_ADDRESSMODE });
  }
}
