// Backs the demo page with the WebAssembly meter.
import "../dist/element.js";
import { loadTweaks } from "../dist/tweaks.js";

document.getElementById("previous")?.addEventListener("focus", () => loadTweaks(), { once: true });

export const privacy = "What you type never leaves this page.";
