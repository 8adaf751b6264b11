// The page around the meter. `mope serve` and the npm package each give it a `backend.js`.
import { privacy } from "./backend.js";

/** @import { Estimate } from "../js/types.js" */

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const meter = /** @type {HTMLElement} */ (document.querySelector("mope-meter"));
const password = byId("password");
const inWords = new Intl.NumberFormat("en", {
  notation: "compact",
  compactDisplay: "long",
  maximumSignificantDigits: 2,
});

/** @param {boolean} shown */
function reveal(shown) {
  password.type = shown ? "text" : "password";
  byId("reveal").textContent = shown ? "Hide" : "Show";
}

/** @param {number} log10 */
function guesses(log10) {
  if (log10 < 14) return [inWords.format(Math.round(10 ** log10))];
  const power = document.createElement("sup");
  power.textContent = log10.toFixed(0);
  return ["10", power];
}

meter.addEventListener("mope-estimate", (event) => {
  const estimate = /** @type {CustomEvent<Estimate | null>} */ (event).detail;
  byId("guesses").replaceChildren(...(estimate ? guesses(estimate.guesses_log10) : ["–"]));
  const times = new Map(Object.entries(estimate?.crack_times_display ?? {}));
  for (const cell of document.querySelectorAll("dd")) cell.textContent = times.get(cell.id) ?? "–";
  if (estimate) byId("model").textContent = `Model ${estimate.model}.`;
});

byId("reveal").addEventListener("click", () => reveal(password.type === "password"));
byId("policy").addEventListener("change", () => meter.setAttribute("policy", byId("policy").value));
for (const example of byId("examples").querySelectorAll("button")) {
  example.addEventListener("click", () => {
    password.value = example.textContent;
    reveal(true);
    password.focus();
  });
}
byId("privacy").textContent = privacy;
