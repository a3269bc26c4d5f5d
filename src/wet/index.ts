export { WetSurfaceBlock } from "./wetSurfaceBlock.js";
export { WetSurfaces, type IWetSurfacesOptions } from "./wetSurfaces.js";
