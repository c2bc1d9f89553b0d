export { Client, connect } from "./client.js";
export type { Conditions } from "./conditioner.js";
export { Controls, type ControlsOptions, type Device, type Reading } from "./controls.js";
export type { Axes, PadButton } from "./gamepad.js";
export { type Overlay, type OverlayOptions, showOverlay } from "./overlay.js";
export type * from "./types.js";
