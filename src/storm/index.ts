export { StormPresets, type IStormPreset, type StormPresetName } from "./presets.js";
export { Storm, type IStormOptions } from "./storm.js";
