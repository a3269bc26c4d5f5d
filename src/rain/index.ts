export { RainSystem, type IRainSystemOptions } from "./rainSystem.js";
