import type { Material } from "@babylonjs/core/Materials/material.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBoxVertexData } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateCylinderVertexData } from "@babylonjs/core/Meshes/Builders/cylinderBuilder.js";
import { CreateSphereVertexData } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";

export type Triple = readonly [x: number, y: number, z: number];

/** A frame that stands on the ground at (x, z), turned by `yaw`. */
export function frameAt(x: number, z: number, yaw = 0): Matrix {
  return Matrix.RotationY(yaw).multiply(Matrix.Translation(x, 0, z));
}

export function inFrame(frame: Matrix, point: Triple): Vector3 {
  return Vector3.TransformCoordinates(new Vector3(...point), frame);
}

/** Gathers colored blocks, tubes and balls into one mesh, and so one draw call. */
export class Kit {
  /** The frame in which pieces are placed from now on. */
  public frame = Matrix.Identity();
  private readonly pieces: VertexData[] = [];

  /** PBR materials take linear vertex colors, and standard ones take them as written. */
  public constructor(private readonly colorSpace: "linear" | "gamma" = "linear") {}

  /** `turn` is pitch, yaw and roll. The texture is laid at one repeat a metre. */
  public box(color: string, size: Triple, center: Triple, turn: Triple = [0, 0, 0]): this {
    const box = CreateBoxVertexData({ width: size[0], height: size[1], depth: size[2] });
    const [positions, normals] = [box.positions!, box.normals!];
    for (let vertex = 0; vertex < 24; vertex++) {
      const [x, y, z] = [0, 1, 2].map((axis) => positions[vertex * 3 + axis] + center[axis]);
      const uv = normals[vertex * 3] ? [z, y] : normals[vertex * 3 + 1] ? [z, x] : [x, y];
      [box.uvs![vertex * 2], box.uvs![vertex * 2 + 1]] = uv;
    }
    return this.add(color, box, new Vector3(...center), Quaternion.FromEulerAngles(...turn));
  }

  public tube(color: string, from: Triple, to: Triple, radius: number, endRadius = radius, sides = 10): this {
    const [start, end] = [new Vector3(...from), new Vector3(...to)];
    const shape = { height: Vector3.Distance(start, end), diameterBottom: 2 * radius, diameterTop: 2 * endRadius };
    const turn = Quaternion.FromUnitVectorsToRef(Vector3.Up(), end.subtract(start).normalize(), new Quaternion());
    return this.add(
      color,
      CreateCylinderVertexData({ ...shape, tessellation: sides }),
      Vector3.Center(start, end),
      turn,
    );
  }

  public ball(color: string, [diameterX, diameterY, diameterZ]: Triple, center: Triple): this {
    const ball = CreateSphereVertexData({ diameterX, diameterY, diameterZ, segments: 4 });
    return this.add(color, ball, new Vector3(...center), Quaternion.Identity());
  }

  public toMesh(name: string, material: Material): Mesh {
    const mesh = new Mesh(name, material.getScene());
    this.pieces[0].merge(this.pieces.slice(1), true).applyToMesh(mesh);
    mesh.material = material;
    return mesh;
  }

  private add(hex: string, piece: VertexData, center: Vector3, turn: Quaternion): this {
    const color = Color3.FromHexString(hex);
    const rgba = [...(this.colorSpace === "linear" ? color.toLinearSpace() : color).asArray(), 1];
    piece.colors = Array.from({ length: (piece.positions!.length / 3) * 4 }, (_, index) => rgba[index % 4]);
    this.pieces.push(piece.transform(Matrix.Compose(Vector3.One(), turn, center).multiply(this.frame)));
    return this;
  }
}
