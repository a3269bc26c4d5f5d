import type { Scene } from "@babylonjs/core/scene.js";
import type { Picture, Region } from "../harness/picture.js";

/** Each face's direction, for a place on it from -1 to 1. */
const FACES = [
  (u, v) => [1, -v, -u],
  (u, v) => [-1, -v, u],
  (u, v) => [u, 1, v],
  (u, v) => [u, -1, -v],
  (u, v) => [u, -v, 1],
  (u, v) => [-u, -v, -1],
];

/** An HDR environment: an even sky over even ground, and a sun 20° up along +Z that gives as much light as the sky. */
export async function sunnyEnvironment(
  scene: Scene,
  { sky = [0.4, 0.5, 0.8], ground = [0.2, 0.2, 0.2], sun = 60 } = {},
) {
  const size = 32;
  const toSun = new BABYLON.Vector3(0, 0.34, 0.94);
  const faces = FACES.map((directionAt) => {
    const texels = Array.from({ length: size * size }, (_, texel) => {
      const [u, v] = [texel % size, Math.floor(texel / size)].map((at) => (2 * at + 1) / size - 1);
      const ray = BABYLON.Vector3.FromArray(directionAt(u, v)).normalize();
      return [...(ray.y < 0 ? ground : ray.dot(toSun) > 0.99 ? sky.map((part) => part + sun) : sky), 1];
    });
    return Float32Array.from(texels.flat());
  });
  const { TEXTUREFORMAT_RGBA: format, TEXTURETYPE_HALF_FLOAT: half, TEXTURETYPE_FLOAT: type } = BABYLON.Constants;
  const halves = faces.map((face) => Uint16Array.from(face, (value) => BABYLON.ToHalfFloat(value)));
  const texture = new BABYLON.RawCubeTexture(scene, halves, size, format, half, true);
  const [right, left, up, down, front, back] = faces;
  texture.gammaSpace = false;
  texture.sphericalPolynomial = BABYLON.CubeMapToSphericalPolynomialTools.ConvertCubeMapToSphericalPolynomial({
    ...{ right, left, up, down, front, back },
    ...{ size, format, type, gammaSpace: false },
  });
  return (scene.environmentTexture = texture);
}

export function matte(scene: Scene, grey: number, settings = {}) {
  const albedoColor = new BABYLON.Color3(grey, grey, grey);
  return Object.assign(new BABYLON.PBRMaterial("matte", scene), { metallic: 0, roughness: 0.9, albedoColor }, settings);
}

export function box(scene: Scene, [width, height, depth]: number[], at: number[], material) {
  const mesh = BABYLON.CreateBox("box", { width, height, depth }, scene);
  return Object.assign(mesh, { position: BABYLON.Vector3.FromArray(at), material });
}

export function look(scene: Scene, eye: number[], target: number[]) {
  scene.activeCamera.position.fromArray(eye);
  scene.activeCamera.setTarget(BABYLON.Vector3.FromArray(target));
}

/** A soaked, paused storm with no streaks, mist or lightning, unless `options` asks for them. */
export function stillStorm(scene: Scene, options = {}) {
  const storm = new CLOUDBURST.Storm({ time: 60, timeScale: 0, lightning: false, rain: { opacity: 0 }, ...options });
  storm.attach(scene);
  return storm;
}

/** The pixels within `reach` of where a world point is drawn. */
export function around(scene: Scene, point: number[], reach = 2): Region {
  const { Matrix, Vector3, Viewport } = BABYLON;
  const { x, y } = Vector3.Project(
    Vector3.FromArray(point),
    Matrix.Identity(),
    scene.getTransformMatrix(),
    new Viewport(0, 0, 1, 1),
  );
  const [dx, dy] = [reach / scene.getEngine().getRenderWidth(), reach / scene.getEngine().getRenderHeight()];
  return [x - dx, y - dy, x + dx, y + dy];
}

export function rgbOf(picture: Picture, region?: Region): number[] {
  return [0, 1, 2].map((channel) => picture.mean(region, (rgb) => rgb[channel]));
}

export function brightest(picture: Picture, region?: Region): number {
  let most = 0;
  picture.count((rgb) => (most = Math.max(most, (rgb[0] + rgb[1] + rgb[2]) / 3)) < 0, region);
  return most;
}
