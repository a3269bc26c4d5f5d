import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Matrix, type Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { lerp, ramp } from "../../../core/math.js";
import { shiningLights, type SceneLight } from "../../../render/sceneLights.js";
import { definePacked } from "../../../render/shader/packed.js";
import type { IShaderChunk } from "../../../render/shader/shaderChunk.js";
import { skyOf } from "../../../render/sky/sky.js";
import type { View } from "../../../render/view.js";
import { weatherOf } from "../../weather.js";

/** The screen's axes, and three lamps by lanes: their way from the eye along those axes, and where that puts a glint. */
const GlintPlaces = /* @__PURE__ */ definePacked("GlintPlaces", "Matrix", {
  right: "0.xyz",
  up: "1.xyz",
  across: "2.xyz",
  above: "3.xyz",
});

/**
 * `cbGlints`: the linear light of three lamps in a drop of `radius` pixels. Each is a spark no narrower than a pixel, and
 * a crescent on the rim beyond it. They are brightest in the drops that are seen near the lamp.
 */
export const glintChunk: IShaderChunk = {
  name: "dropGlints",
  /** Each lamp has a column of colour. The last is how far aside of a drop's middle its way puts it, and `FALLOFF`. */
  uniforms: { cbGlintPlaces: GlintPlaces, cbGlintColors: "Matrix" },
  constants: {
    /** Few drops spark brightly, or a pane would look like glitter: the least, the most, and the power of their luck. */
    SPARK: [0.03, 2.4, 7],
    GLINT_RADIUS: 0.2,
    PIXEL_BLUR: 0.9,
    FARTHEST: 0.72,
    CRESCENT: 0.075,
    FULL_RADIUS: 3.5,
  },
  glsl: /* glsl */ `
vec3 cbGlints(vec2 spot, float radius, float luck, vec3 ray) {
  CbGlintPlaces places = cbGlintPlaces;
  mat4 colors = cbGlintColors;
  vec3 across = (places.across - dot(ray, places.right)) * colors[3].xyz;
  vec3 above = (places.above - dot(ray, places.up)) * colors[3].xyz;
  vec3 aside = across * across + above * above + 0.02;
  vec3 toUnit = inversesqrt(aside);
  vec3 kept = min(FARTHEST * toUnit, vec3(1.0));
  vec3 missX = across * kept - spot.x;
  vec3 missY = above * kept - spot.y;
  float area = GLINT_RADIUS * GLINT_RADIUS + PIXEL_BLUR / (radius * radius);
  vec3 spark = max(1.0 - (missX * missX + missY * missY) / area, vec3(0.0));
  vec3 crescent = max((across * spot.x + above * spot.y) * toUnit + 0.05, vec3(0.0));
  vec3 light = spark * spark * (GLINT_RADIUS * GLINT_RADIUS / area) * (SPARK.x + SPARK.y * pow(luck + 1e-4, SPARK.z)) * min(radius / FULL_RADIUS, 1.0) + CRESCENT * crescent * crescent;
  return (colors * vec4(light / (0.5 + colors[3].w * aside * aside * aside), 0.0)).rgb;
}`,
  wgsl: /* wgsl */ `
fn cbGlints(spot: vec2f, radius: f32, luck: f32, ray: vec3f) -> vec3f {
  let places = cbGlintPlaces;
  let colors = cbGlintColors;
  let across = (places.across - dot(ray, places.right)) * colors[3].xyz;
  let above = (places.above - dot(ray, places.up)) * colors[3].xyz;
  let aside = across * across + above * above + 0.02;
  let toUnit = inverseSqrt(aside);
  let kept = min(FARTHEST * toUnit, vec3f(1.0));
  let missX = across * kept - spot.x;
  let missY = above * kept - spot.y;
  let area = GLINT_RADIUS * GLINT_RADIUS + PIXEL_BLUR / (radius * radius);
  let spark = max(1.0 - (missX * missX + missY * missY) / area, vec3f(0.0));
  let crescent = max((across * spot.x + above * spot.y) * toUnit + 0.05, vec3f(0.0));
  let light = spark * spark * (GLINT_RADIUS * GLINT_RADIUS / area) * (SPARK.x + SPARK.y * pow(luck + 1e-4, SPARK.z)) * min(radius / FULL_RADIUS, 1.0) + CRESCENT * crescent * crescent;
  return (colors * vec4f(light / (0.5 + colors[3].w * aside * aside * aside), 0.0)).rgb;
}`,
};

const LAMPS = 3;
/** A glint's radiance for each unit of light that falls on the drop, and its limit. */
const MIRRORED_GAIN = 4;
const THROUGH_GAIN = 7;
const BRIGHTEST = 12;
/** A drop turns what shines through it upside down. */
const THROUGH_REACH = -0.75;
/** How fast a glint fades as the lamp lies further aside, on paint and on glass. A drop turns little light through a wide angle. */
const FALLOFF = [8, 40];
/** A lamp can be seen from outside its cone. */
const SPILL = 0.4;
/** A lamp too weak to be meant physically counts with this share of its intensity. */
const UNPHYSICAL_SHARE = 0.15;

/** The share of a light's colour that arrives at `point`. */
function shareAt(light: SceneLight, point: Vector3, scene: Scene): number {
  if (!light.isLamp) return light.kind === "directional" ? 1 - skyOf(scene).sunHidden : 0;
  const way = point.subtract(light.position);
  const range = way.length() + 1e-6;
  const isOutside = light.kind === "spot" && way.dot(light.direction) / range < Math.cos(light.halfAngle);
  const falloff = Math.max(1 / range ** 2, UNPHYSICAL_SHARE / Math.max(light.intensity, 1));
  return falloff * ramp([1, 0.7], range / light.source.range) * (isOutside ? SPILL : 1);
}

/** Where the brightest lights show in a drop. Drops are only seen from close by, so one answer serves a whole view. */
export class Glints {
  /** The light that shines through a drop from ahead. */
  public readonly ahead = new Color3();

  private readonly places = GlintPlaces.create();
  /** For a drop on paint, which mirrors them all, and for one on glass, through which those ahead shine. */
  private readonly colors = [Matrix.Zero(), Matrix.Zero()];

  public read(scene: Scene, view: View): void {
    const { forward, up } = view;
    const right = view.right.scale(scene.useRightHandedSystem ? -1 : 1);
    const point = view.origin.add(forward.scale(view.unitsPerMeter));
    const { flash } = weatherOf(scene);
    const lamps = shiningLights(scene)
      .map((light) => ({
        color: light.color.scale(shareAt(light, point, scene)),
        way: light.isLamp ? light.position.subtract(point).normalize() : light.direction.negate(),
      }))
      .concat({ color: flash.color, way: flash.direction })
      .sort((a, b) => b.color.toLuminance() - a.color.toLuminance())
      .slice(0, LAMPS);
    const [across, above] = [right, up].map((axis) => lamps.map(({ way }) => way.dot(axis)));
    this.places.set({ right, up, across, above });
    this.ahead.setAll(0);
    this.colors.forEach((matrix, onGlass) => {
      const numbers = new Array<number>(16).fill(0);
      lamps.forEach(({ color, way }, lamp) => {
        const ahead = way.dot(forward);
        // A lamp to the side does both, so that none jumps as the camera turns.
        const through = onGlass * ramp([-0.2, 0.2], ahead);
        const gain = Math.min(lerp(MIRRORED_GAIN, THROUGH_GAIN, through), BRIGHTEST / (color.toLuminance() + 1e-6));
        color.scale(gain).toArray(numbers, 4 * lamp);
        color.scaleAndAddToRef(gain * through * Math.max(ahead, 0), this.ahead);
        numbers[12 + lamp] = lerp(0.85 / Math.sqrt(2.01 - 2 * Math.min(ahead, 1)), THROUGH_REACH, through);
      });
      numbers[15] = FALLOFF[onGlass];
      matrix.fromArray(numbers);
    });
  }

  public bind(effect: Effect, onGlass: boolean): void {
    effect.setMatrix("cbGlintPlaces", this.places.value);
    effect.setMatrix("cbGlintColors", this.colors[Number(onGlass)]);
  }
}
