import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { FunctionBlock } from "../../render/graph/functionBlock.js";
import { LinearBlendBlock } from "../../render/graph/linearBlendBlock.js";
import { transform, uniform, wire, type Source } from "../../render/graph/nodeGraph.js";
import { VertexFog } from "../../render/graph/vertexFog.js";
import { imageProcessedByVertex } from "../../render/graph/vertexImageProcessing.js";
import { GraphMesh, type IGraphMeshOptions } from "../../render/graphMesh.js";
import type { View } from "../../render/view.js";

/** Haze is far away: it lies over puddles, and under glass and bolts. */
const HAZE_ALPHA_INDEX = 1e9;
/** Over bolts, and still under glass. */
export const BEHIND_GLASS_ALPHA_INDEX = 3e9;

export interface ILayerOptions extends Pick<IGraphMeshOptions, "prepare" | "defines" | "mirrored"> {
  /** In metres from the eye. */
  readonly position: Source;
  /** The vertices' gamma-space colour. */
  readonly color: Source;
  /** Colours a pixel. It gets the inputs `color`, and `transmittance`, which is what the scene's fog lets through. */
  readonly paint: FunctionBlock;
}

/**
 * One see-through draw that is placed around the eye, with the scene's fog, image processing and clip planes.
 * `prepare` gives the view whose eye that is, or null to skip the draw.
 */
export function createLayer(
  name: string,
  scene: Scene,
  options: Omit<ILayerOptions, "prepare"> & { prepare(view: View, subMesh: SubMesh): View | null },
  onError: (message: string) => void,
): GraphMesh {
  const { position, color, paint } = options;
  const fog = new VertexFog();
  wire(paint, { color, transmittance: fog.transmittance(position) });
  const eyeToClip = Matrix.Zero();
  const eyeToScene = Matrix.Zero();
  const layer = new GraphMesh(name, scene, {
    graph: {
      clipPosition: transform(position, uniform("eyeToClip", eyeToClip)),
      worldPosition: transform(position, uniform("eyeToScene", eyeToScene)),
      fragment: { rgba: wire(new LinearBlendBlock(), { color: imageProcessedByVertex(paint) }) },
    },
    prepare: (drawn, subMesh) => {
      const view = options.prepare(drawn, subMesh);
      if (!view) return false;
      eyeToClip.copyFrom(view.eyeToClip);
      eyeToScene.copyFrom(view.eyeToScene);
      fog.update(subMesh.getMesh());
      return true;
    },
    defines: options.defines,
    mirrored: options.mirrored,
    onError,
  });
  layer.mesh.alphaIndex = HAZE_ALPHA_INDEX;
  layer.mesh.freezeWorldMatrix();
  layer.ownMaterial.disableDepthWrite = true;
  layer.ownMaterial.alphaMode = Constants.ALPHA_PREMULTIPLIED_PORTERDUFF;
  // Otherwise a wait for the scene would not notice a clip plane set since the last frame.
  layer.ownMaterial.checkReadyOnEveryCall = true;
  return layer;
}

/** Gives a layer's mesh a `slot` number for each corner of this many triangles. A draw sets how many it takes. */
export function applySlots(mesh: Mesh, triangles: number): void {
  const slots = new Float32Array(3 * triangles);
  for (let slot = 0; slot < slots.length; slot++) slots[slot] = slot;
  // The engine wants positions, and takes the mesh's size and bounds from them. The shader reads only `slot`.
  mesh.isUnIndexed = true;
  mesh.setVerticesData(VertexBuffer.PositionKind, new Float32Array(9));
  mesh.setVerticesBuffer(new VertexBuffer(mesh.getEngine(), slots, "slot", { size: 1, stride: 1 }));
  // Particles are near, so no other see-through mesh may paint over them.
  mesh.alphaIndex = Infinity;
}
