// Text takes the page's own colour and the accents are mixed with it, so the meter suits a light
// or a dark page without being told which it is on.
export const STYLE = `
:host { display: block; position: relative; font-size: 0.875em; line-height: 1.45; }
:host([hidden]) { display: none; }
* {
  --weak: var(--mope-weak, #e5484d);
  --fair: var(--mope-fair, #e79d13);
  --strong: var(--mope-strong, #1f9d6b);
  --faint: color-mix(in srgb, currentColor 14%, transparent);
  --quiet: color-mix(in srgb, currentColor 76%, transparent);
}
[data-score="0"], [data-score="1"] { --accent: var(--weak); }
[data-score="2"] { --accent: var(--fair); }
[data-score="3"], [data-score="4"] { --accent: var(--strong); }

.gauge { display: flex; align-items: center; gap: 0.9em; min-height: 1.6em; }
[part="bar"] { display: flex; flex: 1; gap: 0.3em; }
[part="bar"] span { flex: 1; height: 0.45em; border-radius: 1em; background: var(--faint); }
[data-score="0"] [part="bar"] :nth-child(-n + 1),
[data-score="1"] [part="bar"] :nth-child(-n + 2),
[data-score="2"] [part="bar"] :nth-child(-n + 3),
[data-score="3"] [part="bar"] :nth-child(-n + 4),
[data-score="4"] [part="bar"] span { background: var(--accent); }
[part="label"] {
  min-width: 5.4em;
  text-align: end;
  font-weight: 600;
  color: color-mix(in oklab, var(--accent, currentColor) 62%, currentColor);
}

[part="characters"]:not(:empty) {
  display: flex;
  flex-wrap: wrap;
  align-items: end;
  justify-content: space-between;
  gap: 0.4em 1.5em;
  margin-top: 0.7em;
}
.spans { display: flex; flex-wrap: wrap; gap: 0.5em; min-width: 0; }
.span { position: relative; min-width: 0; }
.cells { display: flex; flex-wrap: wrap; justify-content: center; gap: 2px; }
.cell {
  display: flex;
  flex-direction: column;
  justify-content: end;
  min-width: 1em;
  height: 3.1em;
  font: 1.15em/1.5 ui-monospace, SFMono-Regular, Menlo, Consolas, monospace;
  text-align: center;
  white-space: pre;
}
.cell::before {
  content: "";
  height: calc(0.18em + var(--surprise) * 1.4em);
  border-radius: 0.18em;
  background: color-mix(
    in oklab,
    color-mix(in oklab, var(--weak), var(--fair) clamp(0%, var(--surprise) * 200%, 100%)),
    var(--strong) clamp(0%, var(--surprise) * 200% - 100%, 100%)
  );
}
.kind { min-height: 1.45em; border-top: 1px solid var(--faint); text-align: center; }
.kind, [part="legend"] { font-size: 0.86em; color: var(--quiet); }
[part="legend"] { display: flex; align-items: baseline; gap: 0.5em; margin-inline-start: auto; }
.ramp { display: flex; align-items: end; gap: 1px; font-size: 0.45em; }
.ramp .cell { height: auto; min-width: 0.7em; }

[part="advice"] { margin: 0; padding: 0; list-style: none; }
[part="advice"]:not(:empty) { margin-top: 0.8em; }
[part="advice"] li + li { margin-top: 0.15em; }
[part="refusal"] { color: color-mix(in oklab, var(--weak) 62%, currentColor); }
[part="refusal"], [part="warning"] { font-weight: 600; }
[part="suggestion"] { color: var(--quiet); }

.unseen {
  position: absolute;
  width: 1px;
  height: 1px;
  overflow: hidden;
  clip-path: inset(50%);
  white-space: nowrap;
}
@media (prefers-reduced-motion: no-preference) {
  [part="bar"] span { transition: background 0.15s; }
}
@media (forced-colors: active) {
  [data-score] { --accent: Highlight; }
  [part="bar"] span, .cell::before { forced-color-adjust: none; outline: 1px solid CanvasText; }
}
`;
