// Importing this registers <mope-meter>, which loads the meter when it first appears.
import { estimate, init } from "./index.js";
import type { Estimate } from "./types.js";
import { defineMeter, MopeMeter } from "./ui/meter.js";

export { MopeMeter };

// The module that imports this one runs first, so that its own `init(address)` is the one to count.
const pageHasRun = new Promise((resolve) => setTimeout(resolve));

defineMeter(async (password, options) => {
  await pageHasRun;
  await init();
  return estimate(password, options);
});

declare global {
  interface HTMLElementTagNameMap {
    "mope-meter": MopeMeter;
  }
  interface HTMLElementEventMap {
    "mope-estimate": CustomEvent<Estimate | null>;
  }
}
