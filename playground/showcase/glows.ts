import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import { computeTexture, createUnlitMaterial } from "../shared/surfaces.js";

/** A halo round a lamp or, with `beam`, the shaft of light that reaches that far from it. */
export interface IGlow {
  position: Vector3;
  color: string;
  radius: number;
  strength: number;
  /** A halo's height over its width. Default 1. */
  flatness?: number;
  beam?: Vector3;
}

const CORNERS = [-1, -1, 1, -1, 1, 1, -1, 1];
const SIZE = 256;

/** The texture's left half is a halo, and its right half a shaft that widens upward. */
function brightnessAt(x: number, y: number): number {
  const [across, along] = [((x % (SIZE / 2)) + 0.5) / (SIZE / 4) - 1, (y + 0.5) / SIZE];
  if (x < SIZE / 2) {
    const distance = Math.hypot(across, 2 * along - 1);
    return Math.max(0, 1 - distance) ** 2 * (0.35 + 0.9 / (1 + (distance * 9) ** 2));
  }
  const inside = Math.max(0, 1 - (across / (0.03 + 0.97 * along)) ** 2);
  return inside ** 2 * (1 - along) ** 2 * Math.min(1, along * 25);
}

/** Light in the damp air, as cards that face `camera`: one draw call, and far cheaper than a bloom pass. */
export function createGlows(glows: IGlow[], camera: Camera): Mesh {
  const scene = camera.getScene();
  const material = createUnlitMaterial("glows", scene);
  material.opacityTexture = computeTexture(scene, SIZE, (x, y) => [1, 1, 1, brightnessAt(x, y)]);
  Object.assign(material, { alphaMode: Constants.ALPHA_ADD, backFaceCulling: false, fogEnabled: false });

  const positions = new Float32Array(glows.length * 12);
  const mesh = Object.assign(new Mesh("glows", scene), { material, isPickable: false, hasVertexAlpha: true });
  const [toEye, across, along] = [new Vector3(), new Vector3(), new Vector3()];
  const eye = new Vector3(NaN);
  const faceCamera = (): void => {
    eye.copyFrom(camera.position);
    for (let index = 0; index < glows.length; index++) {
      const { position, radius, beam, flatness = 1 } = glows[index];
      eye.subtractToRef(position, toEye).normalize();
      Vector3.CrossToRef(toEye, beam ?? Vector3.UpReadOnly, across)
        .normalize()
        .scaleInPlace(radius);
      Vector3.CrossToRef(across, toEye, along);
      for (let corner = 0; corner < 4; corner++) {
        const rise = CORNERS[corner * 2 + 1];
        // A halo floats in front of its lamp, which would otherwise cut through it.
        const point = toEye.scaleToRef(beam ? 0 : Math.min(radius, 0.5), scratch).addInPlace(position);
        (beam ?? along).scaleAndAddToRef(beam ? (rise + 1) / 2 : rise * flatness, point);
        across.scaleAndAddToRef(CORNERS[corner * 2], point).toArray(positions, index * 12 + corner * 3);
      }
    }
  };
  const scratch = new Vector3();
  faceCamera();
  Object.assign(new VertexData(), {
    positions,
    indices: glows.flatMap((_, index) => [0, 1, 2, 0, 2, 3].map((corner) => index * 4 + corner)),
    uvs: glows.flatMap(({ beam }) => CORNERS.map((side, i) => (i % 2 ? (side + 1) / 2 : (side + (beam ? 3 : 1)) / 4))),
    colors: glows.flatMap(({ color, strength }) =>
      Array(4)
        .fill([...Color3.FromHexString(color).asArray(), strength])
        .flat(),
    ),
  }).applyToMesh(mesh, true);
  scene.onBeforeRenderObservable.add(() => {
    camera.getViewMatrix();
    if (eye.equals(camera.position)) return;
    faceCamera();
    mesh.updateVerticesData(VertexBuffer.PositionKind, positions);
  });
  return mesh;
}
