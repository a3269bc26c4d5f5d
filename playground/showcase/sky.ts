import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import { Scene } from "@babylonjs/core/scene.js";
import { setEnvironment } from "../shared/environment.js";
import { NOISE_SIZE, tilingNoise } from "../shared/noise.js";
import { createUnlitMaterial } from "../shared/surfaces.js";

export const SUNSET = new Vector3(-0.2, 0, 1).normalize();
const HAZE = new Color3(0.25, 0.31, 0.4);
const ZENITH = new Color3(0.2, 0.27, 0.4);
const EMBER = new Color3(1, 0.58, 0.3);
const COLUMNS = NOISE_SIZE;

function duskColor(direction: Vector3): Color3 {
  const height = Math.max(direction.y, 0);
  const towardsSun = Math.max(0, Vector3.Dot(direction, SUNSET));
  const glow = (0.75 * towardsSun ** 14 + 0.25 * towardsSun ** 3) * Math.exp(-height * 7);
  return Color3.Lerp(Color3.Lerp(HAZE.scale(1.25), ZENITH, Math.sqrt(height)), EMBER, glow);
}

/** Bands that go right round the scene. Each has a row of vertices for every entry of `rows`. */
function createBands(
  name: string,
  scene: Scene,
  columns: number,
  bands: ((outward: Vector3, column: number) => [Vector3, Color3][])[],
): Mesh {
  const [positions, colors, indices]: number[][] = [[], [], []];
  for (const band of bands) {
    for (let column = 0; column <= columns; column++) {
      const angle = (2 * Math.PI * column) / columns;
      const rows = band(new Vector3(Math.sin(angle), 0, Math.cos(angle)), column % columns);
      rows.forEach(([point, color], row) => {
        const [here, before] = [positions.length / 3, positions.length / 3 - rows.length];
        if (row > 0 && column > 0) indices.push(here, before, before - 1, here, before - 1, here - 1);
        positions.push(point.x, point.y, point.z);
        colors.push(color.r, color.g, color.b, 1);
      });
    }
  }
  const mesh = new Mesh(name, scene);
  Object.assign(new VertexData(), { positions, colors, indices }).applyToMesh(mesh);
  mesh.setVerticesData(
    VertexBuffer.NormalKind,
    positions.map((_, index) => Number(index % 3 === 1)),
  );
  mesh.material = createUnlitMaterial(name, scene);
  mesh.isPickable = false;
  return mesh;
}

/** Dusk: the sky, the haze, the environment, and ranges of hills. Returns the hills. */
export function createDusk(scene: Scene): Mesh {
  scene.clearColor = HAZE.toColor4();
  scene.fogMode = Scene.FOGMODE_EXP2;
  scene.fogDensity = 0.002;
  scene.fogColor = HAZE.scale(0.8);
  setEnvironment(scene, (direction) => duskColor(direction).scale(direction.y < 0 ? 0.4 : 1));

  const elevations = [-0.1, 0, 0.03, 0.06, 0.1, 0.15, 0.22, 0.3, 0.42, 0.6, 0.9, Math.PI / 2];
  const dome = (outward: Vector3): [Vector3, Color3][] =>
    elevations.map((elevation) => {
      const direction = outward.scale(Math.cos(elevation)).addInPlaceFromFloats(0, Math.sin(elevation), 0);
      return [direction.scale(700), duskColor(direction)];
    });
  Object.assign(createBands("sky", scene, 48, [dome]), { infiniteDistance: true, applyFog: false });

  const ridges = tilingNoise(16, 4, 5, 0.5);
  const range = (distance: number, height: number, row: number, haze: number) => {
    return (outward: Vector3, column: number): [Vector3, Color3][] => {
      const peak = height * Math.max(0.08, 2.2 * ridges[row * COLUMNS + column] - 0.55);
      const color = Color3.Lerp(HAZE.scale(0.55), duskColor(outward), haze);
      return [
        [outward.scale(distance).addInPlaceFromFloats(0, -1, 0), Color3.Lerp(color, scene.fogColor, 0.8)],
        [outward.scale(distance).addInPlaceFromFloats(0, peak, 0), color],
      ];
    };
  };
  return createBands("hills", scene, COLUMNS, [range(220, 13, 20, 0.12), range(330, 36, 130, 0.32)]);
}
