import { Document, NodeIO, type Accessor, type Material, type Mesh, type TypedArray } from "@gltf-transform/core";
import { paintLiveryAsync } from "./livery.js";
import { canopy, fuselage, wing, type MaterialName, type Part } from "./parts.js";
import { toVertices } from "./shading.js";

function createMaterials(document: Document, livery: Uint8Array): Record<MaterialName, Material> {
  const material = (name: MaterialName, metallic: number, roughness: number): Material =>
    document.createMaterial(name).setMetallicFactor(metallic).setRoughnessFactor(roughness);
  const texture = document.createTexture("livery").setImage(livery).setMimeType("image/png");
  return {
    paint: material("paint", 0.1, 0.38).setBaseColorTexture(texture),
    metal: material("metal", 0.7, 0.4).setBaseColorFactor([0.12, 0.125, 0.14, 1]),
    glass: material("glass", 0.3, 0.06).setBaseColorFactor([0.01, 0.05, 0.08, 0.82]).setAlphaMode("BLEND"),
    glow: material("glow", 0, 0.9).setBaseColorFactor([0, 0.02, 0.04, 1]).setEmissiveFactor([0.15, 0.75, 1]),
  };
}

function createMesh(document: Document, name: string, part: Part, materials: Record<MaterialName, Material>): Mesh {
  const accessor = (type: "SCALAR" | "VEC2" | "VEC3", array: TypedArray): Accessor =>
    document.createAccessor().setType(type).setArray(array).setBuffer(document.getRoot().listBuffers()[0]);
  const mesh = document.createMesh(name);
  for (const [materialName, pieces] of Object.entries(part)) {
    const { positions, normals, uvs, indices } = toVertices(pieces);
    const material = materials[materialName as MaterialName];
    const primitive = document
      .createPrimitive()
      .setMaterial(material)
      .setIndices(accessor("SCALAR", new Uint16Array(indices)))
      .setAttribute("POSITION", accessor("VEC3", new Float32Array(positions)))
      .setAttribute("NORMAL", accessor("VEC3", new Float32Array(normals)));
    if (material.getBaseColorTexture()) primitive.setAttribute("TEXCOORD_0", accessor("VEC2", new Float32Array(uvs)));
    mesh.addPrimitive(primitive);
  }
  return mesh;
}

/** The bytes of ship.glb. */
export async function buildShipAsync(): Promise<Uint8Array> {
  const document = new Document();
  document.createBuffer();
  const materials = createMaterials(document, await paintLiveryAsync());
  const wingMesh = createMesh(document, "wing", wing(), materials);
  const ship = document
    .createNode("ship")
    .addChild(document.createNode("fuselage").setMesh(createMesh(document, "fuselage", fuselage(), materials)))
    .addChild(document.createNode("canopy").setMesh(createMesh(document, "canopy", canopy(), materials)))
    .addChild(document.createNode("leftWing").setMesh(wingMesh))
    .addChild(document.createNode("rightWing").setMesh(wingMesh).setScale([-1, 1, 1]));
  document.getRoot().setDefaultScene(document.createScene("ship").addChild(ship));
  return new NodeIO().writeBinary(document);
}
