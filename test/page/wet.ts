import type { Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { skyOf } from "../../src/render/sky/sky.js";
import { weatherOf } from "../../src/weather/weather.js";

export { skyOf };

/** Weather with no streaks, whose rate the test sets. */
export function rainless(scene: Scene) {
  const rain = { enabled: true, rate: 0, wind: new BABYLON.Vector3(), time: 1, seed: 1, quality: "low" };
  weatherOf(scene).addRain(Object.assign(rain, { shelter: true, shelterExclude: null }));
  return rain;
}

/** Looks straight down on `width` metres of ground, lit evenly from above. */
export function lookDown(scene: Scene, width = 16) {
  const camera = scene.activeCamera;
  camera.position.set(0, 2, 0);
  camera.rotation.x = Math.PI / 2;
  camera.mode = BABYLON.Camera.ORTHOGRAPHIC_CAMERA;
  const [x, y] = [width / 2, width * 0.375];
  Object.assign(camera, { orthoLeft: -x, orthoRight: x, orthoTop: y, orthoBottom: -y });
  const light = scene.lights[0] ?? new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene);
  // OpenPBR does not compile where no light has a specular colour.
  light.specular.set(1e-6, 1e-6, 1e-6);
}

/** The linear brightness of a region. */
export function linear(picture, region): number {
  return picture.mean(region, (rgb) => (rgb[1] / 255) ** 2.2);
}

/** Level tiles side by side across the view of `lookDown`, and the region of each in the picture. */
export function tiles(materials) {
  const share = 1 / materials.length;
  return materials.map((material, index) => {
    const mesh = BABYLON.CreateGround(`tile${index}`, { width: 16 * share, height: 12 });
    mesh.position.x = 16 * share * (index + 0.5) - 8;
    mesh.material = material;
    return { mesh, region: [share * (index + 0.2), 0.2, share * (index + 0.8), 0.8] };
  });
}

export function standard() {
  return Object.assign(new BABYLON.StandardMaterial("standard"), { diffuseColor: BABYLON.Color3.Gray() });
}

export function pbr(settings) {
  return Object.assign(
    new BABYLON.PBRMaterial("pbr"),
    { albedoColor: BABYLON.Color3.Gray(), specularIntensity: 0 },
    settings,
  );
}

/**
 * An unlit node material that shows what a `WetSurfaceBlock` makes of it: red falls to 0.2 with wetness, blue is water, and
 * green is roughness, or else a half plus four times the normal's X.
 */
export async function blockProbe(scene: Scene, green: "roughness" | "tilt" = "roughness", bumped?: Vector4) {
  const { attribute, createGraphMaterial, systemValue, transform, uniform, wire } = helpers.graphs;
  const world = systemValue("World");
  const worldPosition = transform(attribute("position", "Vector3"), world);
  const worldNormal = transform(attribute("normal", "Vector3"), world, 0);
  const color = uniform("color", BABYLON.Color3.White());
  const wet = wire(new CLOUDBURST.WetSurfaceBlock(), { worldPosition, worldNormal, color });
  if (bumped) wire(wet, { perturbedNormal: uniform("bumped", bumped) });
  const red = wire(new BABYLON.LerpBlock("red"), {
    left: uniform("dry", 1),
    right: uniform("soaked", 0.2),
    gradient: wet.wetness,
  }).output;
  const tilt = wire(new BABYLON.LerpBlock("tilt"), {
    left: uniform("level", 0.5),
    right: uniform("upright", 4.5),
    gradient: wire(new BABYLON.VectorSplitterBlock("normal"), { xyzw: wet.wetNormal }).x,
  }).output;
  const g = green === "tilt" ? tilt : wet.wetRoughness;
  const rgb = wire(new BABYLON.ColorMergerBlock("rgb"), { r: red, g, b: wet.water }).rgb;
  const clipPosition = transform(worldPosition, systemValue("ViewProjection"));
  const material = createGraphMaterial("probe", scene, { clipPosition, fragment: { rgb } }, console.error);
  await new Promise((resolve) => material.onBuildObservable.addOnce(resolve));
  return material;
}

/** A map for 40 m of ground: slabs of half a metre, with joints 3 cm wide that cross at the origin, and are `low` in one channel. */
export function paving(scene: Scene, size = 128, channel = 0, low = 150) {
  const isJoint = (at: number): boolean => Math.min(at, size - 1 - at) < size / 32;
  const texels = Uint8Array.from({ length: 4 * size * size }, (_, index) =>
    index % 4 === channel && (isJoint((index >> 2) % size) || isJoint(Math.floor(index / 4 / size))) ? low : 255,
  );
  const map = BABYLON.RawTexture.CreateRGBATexture(texels, size, size, scene, true);
  return Object.assign(map, { uScale: 80, vScale: 80, wrapU: 1, wrapV: 1, gammaSpace: false });
}
