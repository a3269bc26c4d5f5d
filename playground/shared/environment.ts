import { RawCubeTexture } from "@babylonjs/core/Materials/Textures/rawCubeTexture.js";
import "@babylonjs/core/Materials/Textures/baseTexture.polynomial.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CubeMapToSphericalPolynomialTools } from "@babylonjs/core/Misc/HighDynamicRange/cubemapToSphericalPolynomial.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** The color of the surroundings in a direction, in gamma space. */
export type Surroundings = (direction: Vector3) => Color3;

const SIZE = 64;

// The direction through (u, v), each from -1 to 1, on the faces +X, -X, +Y, -Y, +Z and -Z.
const FACES: ((u: number, v: number) => Vector3)[] = [
  (u, v) => new Vector3(1, -v, -u),
  (u, v) => new Vector3(-1, -v, u),
  (u, v) => new Vector3(u, 1, v),
  (u, v) => new Vector3(u, -1, -v),
  (u, v) => new Vector3(u, -v, 1),
  (u, v) => new Vector3(-u, -v, -1),
];

/** Gives the scene a computed environment, for PBR materials to reflect and be lit by. */
export function setEnvironment(scene: Scene, surroundings: Surroundings): void {
  const faces = FACES.map((directionAt) => {
    const texels = new Uint8ClampedArray(SIZE * SIZE * 4);
    for (let index = 0; index < SIZE * SIZE; index++) {
      const [u, v] = [index % SIZE, Math.floor(index / SIZE)].map((texel) => (2 * texel + 1) / SIZE - 1);
      const { r, g, b } = surroundings(directionAt(u, v).normalize());
      texels.set([r * 255, g * 255, b * 255, 255], index * 4);
    }
    return new Uint8Array(texels.buffer);
  });
  const [format, type] = [Constants.TEXTUREFORMAT_RGBA, Constants.TEXTURETYPE_UNSIGNED_BYTE];
  const cube = new RawCubeTexture(scene, faces, SIZE, format, type, true);
  const [right, left, up, down, front, back] = faces;
  const cubeMap = { right, left, up, down, front, back, size: SIZE, format, type, gammaSpace: true };
  cube.sphericalPolynomial = CubeMapToSphericalPolynomialTools.ConvertCubeMapToSphericalPolynomial(cubeMap);
  cube.lodGenerationScale = 0.8;
  // PBR picks its own mip level, so this changes nothing on a GPU. Software rasterisers draw dashes without it.
  cube.anisotropicFilteringLevel = 1;
  scene.environmentTexture = cube;
}
