export { Client, connect } from "./client.js";
export type { Conditions } from "./conditioner.js";
export { type Overlay, type OverlayOptions, showOverlay } from "./overlay.js";
export type * from "./types.js";
