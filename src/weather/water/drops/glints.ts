import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Matrix, type Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { ramp } from "../../../core/math.js";
import { shiningLights, type SceneLight } from "../../../render/sceneLights.js";
import type { IShaderChunk } from "../../../render/shader/shaderChunk.js";
import { skyOf } from "../../../render/sky/sky.js";
import type { View } from "../../../render/view.js";
import { weatherOf } from "../../weather.js";

/** `cbGlints`: the linear light of three lamps in a drop of `radius` pixels. No glint is narrower than a pixel. */
export const glintChunk: IShaderChunk = {
  name: "dropGlints",
  uniforms: { cbDropGlints: "Matrix" },
  constants: { GLINT_RADIUS: 0.2, PIXEL_BLUR: 1.1 },
  glsl: /* glsl */ `
vec3 cbGlints(vec2 spot, float radius) {
  mat4 lamps = cbDropGlints;
  vec3 across = vec3(lamps[0].w, lamps[1].w, lamps[2].w) - spot.x;
  vec3 above = lamps[3].xyz - spot.y;
  float area = GLINT_RADIUS * GLINT_RADIUS + PIXEL_BLUR / (radius * radius);
  vec3 inside = max(1.0 - (across * across + above * above) / area, vec3(0.0));
  return (lamps * vec4(inside * inside * (GLINT_RADIUS * GLINT_RADIUS / area), 0.0)).rgb;
}`,
  wgsl: /* wgsl */ `
fn cbGlints(spot: vec2f, radius: f32) -> vec3f {
  let lamps = cbDropGlints;
  let across = vec3f(lamps[0].w, lamps[1].w, lamps[2].w) - spot.x;
  let above = lamps[3].xyz - spot.y;
  let area = GLINT_RADIUS * GLINT_RADIUS + PIXEL_BLUR / (radius * radius);
  let inside = max(1.0 - (across * across + above * above) / area, vec3f(0.0));
  return (lamps * vec4f(inside * inside * (GLINT_RADIUS * GLINT_RADIUS / area), 0.0)).rgb;
}`,
};

const LAMPS = 3;
/** A glint's radiance for each unit of light that falls on the drop, and its limit. */
const MIRRORED_GAIN = 2.5;
const THROUGH_GAIN = 7;
const BRIGHTEST = 14;
/** A lamp can be seen from outside its cone. */
const SPILL = 0.4;
/** A lamp too weak to be meant physically counts with this share of its intensity. */
const UNPHYSICAL_SHARE = 0.15;

/** The share of a light's colour that arrives at `point`. */
function shareAt(light: SceneLight, point: Vector3, scene: Scene): number {
  if (!light.isLamp) return light.kind === "directional" ? 1 - skyOf(scene).sunHidden : 0;
  const way = point.subtract(light.position);
  const range = way.length() + 1e-6;
  const inCone = light.kind === "spot" && way.dot(light.direction) / range > Math.cos(light.halfAngle);
  const falloff = Math.max(1 / range ** 2, UNPHYSICAL_SHARE / Math.max(light.intensity, 1));
  return (
    falloff *
    ramp([light.source.range, 0.7 * light.source.range], range) *
    (light.kind === "spot" && !inCone ? SPILL : 1)
  );
}

/** Where the brightest lights show in a drop. Drops are only seen from close by, so one answer serves a whole view. */
export class Glints {
  /** For a drop on paint, which mirrors them, and for one on glass, through which those ahead shine. */
  public readonly mirrored = Matrix.Zero();
  public readonly through = Matrix.Zero();
  /** The sum of those that shine through. */
  public readonly ahead = new Color3();

  public read(scene: Scene, { origin, forward, right, up, unitsPerMeter }: View): void {
    const point = origin.add(forward.scale(unitsPerMeter));
    const { flash } = weatherOf(scene);
    const lamps = shiningLights(scene)
      .map((light) => ({
        color: light.color.scale(shareAt(light, point, scene)),
        way: light.isLamp ? light.position.subtract(point).normalize() : light.direction.negate(),
      }))
      .concat({ color: flash.color, way: flash.direction })
      .sort((a, b) => b.color.toLuminance() - a.color.toLuminance())
      .slice(0, LAMPS);
    this.ahead.setAll(0);
    const hand = scene.useRightHandedSystem ? -1 : 1;
    for (const matrix of [this.mirrored, this.through]) {
      const numbers = new Array<number>(16).fill(0);
      lamps.forEach(({ color, way }, lamp) => {
        const ahead = way.dot(forward);
        const shinesThrough = matrix === this.through && ahead > 0;
        const reach = shinesThrough ? -0.75 : 0.85 / Math.sqrt(2.01 - 2 * ahead);
        const gain = Math.min(shinesThrough ? THROUGH_GAIN : MIRRORED_GAIN, BRIGHTEST / (color.toLuminance() + 1e-6));
        color.scale(gain).toArray(numbers, 4 * lamp);
        if (shinesThrough) color.scaleAndAddToRef(gain * ahead, this.ahead);
        numbers[4 * lamp + 3] = reach * hand * way.dot(right);
        numbers[12 + lamp] = reach * way.dot(up);
      });
      matrix.fromArray(numbers);
    }
  }
}
