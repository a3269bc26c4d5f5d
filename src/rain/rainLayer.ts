import { ClipPlanesBlock } from "@babylonjs/core/Materials/Node/Blocks/Dual/clipPlanesBlock.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import { Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { createUnboundedEffectMesh } from "../core/effectMesh.js";
import { imageProcessed } from "../core/imageProcessing.js";
import { createGraphMaterial, transform, uniform, wire, type Source } from "../core/nodeGraph.js";
import { RainDevelopBlock, RainDevelopedBlock } from "./developBlocks.js";
import { fogUniformToRef, RainFogBlock } from "./fogBlock.js";
import { RainSkyLightBlock } from "./lightBlocks.js";
import type { IRainContext } from "./rainContext.js";

/** One draw call of a rain: a static mesh, and a material that places it for each view. */
export abstract class RainLayer {
  public readonly mesh: Mesh;
  public material!: NodeMaterial;

  /** Whether there is anything to draw. The mesh stays listed all the same, in case the scene's list is frozen. */
  public shown = false;

  /** A colour that the layer's own gives way to, by its alpha. */
  protected readonly horizon = new Color4(0, 0, 0, 0);
  private readonly fog = new Vector4();

  /** `lookThrough` fills the context for the view that is being drawn, or says that the rain is not for it. */
  protected constructor(
    name: string,
    protected readonly context: IRainContext,
    lookThrough: (mesh: Mesh) => boolean,
  ) {
    const mesh = (this.mesh = createUnboundedEffectMesh(name, context.scene));
    // Haze is far away: it lies over puddles, and under glass and bolts.
    mesh.alphaIndex = 1e9;
    mesh.freezeWorldMatrix();
    const { render } = mesh;
    mesh.render = (subMesh, enableAlphaMode, replacement): Mesh => {
      const { material } = this;
      if (mesh.material !== material || !context.rain.enabled) return mesh;
      // A shader that is not needed yet is compiled all the same. The engine would never ask again for a frozen one.
      if (!subMesh.effect || material.isFrozen) material.isReadyForSubMesh(mesh, subMesh);
      if (!this.shown || !lookThrough(mesh)) return mesh;
      const { verticesCount } = subMesh;
      if (this.aim(subMesh)) {
        fogUniformToRef(context.scene, mesh.applyFog && material.fogEnabled, this.fog);
        // The inputs differ for each view, even if this material was the last to draw.
        context.scene.resetCachedMaterial();
        render.call(mesh, subMesh, enableAlphaMode, replacement);
      }
      subMesh.verticesCount = verticesCount;
      return mesh;
    };
  }

  /** Starts the compile. Once a user has disposed of the mesh or the material, there is nothing to wait for. */
  public isReady(): boolean {
    const { mesh, material } = this;
    if (mesh.isDisposed() || mesh.material !== material) return true;
    return mesh.subMeshes.map((subMesh) => material.isReadyForSubMesh(mesh, subMesh)).every(Boolean);
  }

  public dispose(): void {
    this.mesh.dispose();
    this.material.dispose();
  }

  /** Blended before gamma, as under an HDR pipeline, the same alpha would show far more on a dark ground. */
  protected get blendScale(): number {
    return this.context.scene.imageProcessingConfiguration.applyByPostProcess ? 0.6 : 1;
  }

  /** Sets the inputs for the context's view, and says whether to draw. */
  protected abstract aim(subMesh: SubMesh): boolean;

  /** The light of the sky, the suns and lightning on a drop that is seen along `toEye`. */
  protected skyLight(toEye: Source): Source {
    const { ambient, sunDirections, sunColors } = this.context.lights;
    return wire(new RainSkyLightBlock(), {
      toEye,
      ambient: uniform("ambient", ambient),
      directions: uniform("sunDirections", sunDirections),
      colors: uniform("sunColors", sunColors),
    });
  }

  /**
   * Ends the graph with the scene's fog, image processing and clip planes. `point` is in metres from the eye, and
   * `drawnAt` is where it is drawn. `paint` gets the vertices' gamma-space `color`, and how clear of fog they are.
   */
  protected finishGraph(point: Source, drawnAt: Source, color: Source, paint: NodeMaterialBlock): void {
    const { scene, view, onError } = this.context;
    const worldPosition = transform(point, uniform("eyeToScene", view.eyeToScene));
    const clearness = wire(new RainFogBlock(), { place: point, fog: uniform("fog", this.fog) });
    const horizon = uniform("horizon", this.horizon);
    wire(paint, { color, clearness, ...(paint.getInputByName("horizon") && { horizon }) });
    const rgba = wire(new RainDevelopedBlock(), {
      byPixel: imageProcessed(paint),
      byVertex: wire(new RainDevelopBlock(), { color, horizon }),
    });
    const outputs = {
      clipPosition: transform(drawnAt, uniform("eyeToClip", view.eyeToClip)),
      fragment: { rgba },
      others: [wire(new ClipPlanesBlock("clipPlanes"), { worldPosition })],
    };
    this.material = this.mesh.material = createGraphMaterial(this.mesh.name, scene, outputs, onError);
    this.material.backFaceCulling = false;
    this.material.disableDepthWrite = true;
    // Otherwise a wait for the scene would not notice a clip plane set since the last frame.
    this.material.checkReadyOnEveryCall = true;
  }
}
