/** A model, as a data URL. */
declare module "*.glb" {
  const dataUrl: string;
  export default dataUrl;
}

/** A file's text. */
declare module "*?raw" {
  const text: string;
  export default text;
}
