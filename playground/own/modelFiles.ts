import type { AssetContainer } from "@babylonjs/core/assetContainer.js";
import { LoadAssetContainerAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import "@babylonjs/core/Meshes/thinInstanceMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import "@babylonjs/loaders/glTF/2.0/Extensions/EXT_mesh_gpu_instancing.js";
import "@babylonjs/loaders/glTF/2.0/Extensions/EXT_texture_webp.js";
import "@babylonjs/loaders/glTF/2.0/Extensions/KHR_lights_punctual.js";
import "@babylonjs/loaders/glTF/2.0/Extensions/KHR_materials_clearcoat.js";
import "@babylonjs/loaders/glTF/2.0/Extensions/KHR_materials_emissive_strength.js";
import "@babylonjs/loaders/glTF/2.0/Extensions/KHR_materials_ior.js";
import "@babylonjs/loaders/glTF/2.0/Extensions/KHR_materials_pbrSpecularGlossiness.js";
import "@babylonjs/loaders/glTF/2.0/Extensions/KHR_materials_transmission.js";
import "@babylonjs/loaders/glTF/2.0/Extensions/KHR_materials_unlit.js";
import "@babylonjs/loaders/glTF/2.0/Extensions/KHR_materials_volume.js";
import "@babylonjs/loaders/glTF/2.0/Extensions/KHR_mesh_quantization.js";
import "@babylonjs/loaders/glTF/2.0/Extensions/KHR_texture_transform.js";
import "@babylonjs/loaders/glTF/2.0/glTFLoader.js";

interface IGltfOutline {
  asset?: { version?: string };
  extensionsUsed?: string[];
  buffers?: { uri?: string }[];
  images?: { uri?: string }[];
}

/** Babylon would fetch the decoders of these from its CDN. */
const NEEDS_DECODER = /draco|meshopt|basisu/;

async function readOutlineAsync(file: File): Promise<IGltfOutline | null> {
  try {
    if ((await file.slice(0, 4).text()) !== "glTF") return JSON.parse(await file.text());
    const [fileLength, jsonLength] = new Uint32Array(await file.slice(8, 16).arrayBuffer());
    return fileLength > file.size ? null : JSON.parse(await file.slice(20, 20 + jsonLength).text());
  } catch {
    return null;
  }
}

/** A glTF model, and the files that it refers to. */
export interface IModelFiles {
  readonly name: string;
  loadAsync(scene: Scene, onProgress: (share: number) => void): Promise<AssetContainer>;
}

/** Checks the glTF model among `files`, which takes whatever it refers to from them alone. Errors are for the user. */
export async function openModelFilesAsync(files: File[]): Promise<IModelFiles> {
  const model = files.find(({ name }) => /\.(glb|gltf)$/i.test(name));
  if (!model) throw new Error("It is not a .glb or .gltf file.");
  const outline = await readOutlineAsync(model);
  if (!outline?.asset?.version?.startsWith("2")) throw new Error("It is damaged, or not glTF 2.");
  const compression = outline.extensionsUsed?.find((name) => NEEDS_DECODER.test(name));
  if (compression) throw new Error(`It is compressed with ${compression}. Export it without compression.`);

  const fileFor = (uri: string): File => {
    const name = decodeURIComponent(uri).split(/[\\/]/).pop()!;
    const file = files.find((candidate) => candidate.name.toLowerCase() === name.toLowerCase());
    if (!file) throw new Error(`It needs ${name}. Drop the model and its other files together.`);
    return file;
  };
  for (const { uri } of [...(outline.buffers ?? []), ...(outline.images ?? [])]) {
    if (uri && !uri.startsWith("data:")) fileFor(uri);
  }
  return { name: model.name, loadAsync: (scene, onProgress) => loadAsync(model, fileFor, scene, onProgress) };
}

async function loadAsync(
  model: File,
  fileFor: (uri: string) => File,
  scene: Scene,
  onProgress: (share: number) => void,
): Promise<AssetContainer> {
  const urls: string[] = [];
  const preprocessUrlAsync = async (uri: string): Promise<string> => {
    urls.push(URL.createObjectURL(fileFor(uri)));
    return urls.at(-1)!;
  };
  try {
    return await LoadAssetContainerAsync(model, scene, {
      onProgress: ({ loaded, total }) => total > 0 && onProgress(loaded / total),
      pluginOptions: { gltf: { preprocessUrlAsync } },
    });
  } finally {
    urls.forEach((url) => URL.revokeObjectURL(url));
  }
}

/** Calls `open` with the files that are dropped on the page. Returns a function that asks for files instead. */
export function receiveFiles(open: (files: File[]) => void): () => void {
  const onDrag = (event: DragEvent): void => {
    // Left alone, the browser would leave the page for the file.
    event.preventDefault();
    document.body.classList.toggle("dragging", event.type === "dragover");
    if (event.type === "drop" && event.dataTransfer?.files.length) open([...event.dataTransfer.files]);
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, onDrag);
  return () => {
    const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
    input.onchange = () => input.files?.length && open([...input.files]);
    input.click();
  };
}
