// What <mope-meter> shows. It builds nodes and sets their text, and never parses HTML.
import { STYLE } from "./style.js";

/** @import { Estimate, Explanation, Message, Translations } from "../types.js" */

const SCORES = ["Very weak", "Weak", "Fair", "Good", "Strong"];
const TEXTS = {
  strength: "Password strength",
  unavailable: "The strength could not be checked.",
  predictable: "predictable",
  surprising: "surprising",
  characters: "Characters {first} to {last}:",
};
/** @type {Record<string, string>} */
const PATTERNS = {
  common: "common",
  word: "word",
  phrase: "phrase",
  user_input: "personal",
  repeat: "repeat",
  run: "sequence",
  ordered_list: "sequence",
  keyboard: "keyboard",
  date: "date",
  year: "year",
  separator: "",
  predicted: "familiar",
  random: "random",
  tweak: "like the old one",
};

/** What a character picked at random from the keyboard is worth. It fills its bar. */
const RANDOM_BITS = 6.6;
/** A screen reader is told the result once typing pauses for this many milliseconds. */
const PAUSE = 700;

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 */
function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export class View {
  #bar = element(
    "div",
    { part: "bar", role: "meter", "aria-valuemin": "0", "aria-valuemax": "4" },
    ...SCORES.map(() => element("span", {})),
  );
  #label = element("span", { part: "label", "aria-hidden": "true" });
  #characters = element("div", { part: "characters" });
  #advice = element("ul", { part: "advice" });
  #frame = element(
    "div",
    {},
    element("div", { class: "gauge" }, this.#bar, this.#label),
    this.#characters,
    this.#advice,
  );
  #status = element("div", { class: "unseen", role: "status" });
  #announcing = 0;

  /** @param {ShadowRoot} root */
  constructor(root) {
    // Unlike a <style> element, this passes a strict Content-Security-Policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    root.adoptedStyleSheets = [sheet];
    root.append(this.#frame, this.#status);
    this.show({ estimate: null, password: "", failed: false, translations: {} });
  }

  hideCharacters() {
    this.#characters.replaceChildren();
  }

  /**
   * @param {{ estimate: Estimate | null, password: string, failed: boolean, translations: Translations }} state
   * @returns {string} Why the password is refused, if it is.
   */
  show({ estimate, password, failed, translations }) {
    const texts = { ...TEXTS, ...translations.texts };
    const label = estimate ? ((translations.scores ?? SCORES)[estimate.score] ?? "") : "";
    this.#frame.dataset.score = String(estimate?.score ?? "");
    this.#label.textContent = label;
    Object.assign(this.#bar, {
      ariaLabel: texts.strength,
      ariaHidden: String(!estimate),
      ariaValueNow: String(estimate?.score ?? 0),
      ariaValueText: label,
    });

    /** @type {(group: "refusals" | "warnings" | "suggestions", messages?: Message[]) => string[]} */
    const translate = (group, messages = []) =>
      messages.map(({ code, text }) => translations[group]?.[code] ?? text);
    const warning = estimate?.feedback.warning;
    const advice = {
      refusal: translate("refusals", estimate?.verdict?.refusals),
      warning: failed ? [texts.unavailable] : translate("warnings", warning ? [warning] : []),
      suggestion: translate("suggestions", estimate?.feedback.suggestions),
    };
    this.#advice.replaceChildren(
      ...Object.entries(advice).flatMap(([part, lines]) =>
        lines.map((line) => element("li", { part }, line)),
      ),
    );

    this.hideCharacters();
    if (estimate?.explanation) {
      const patterns = { ...PATTERNS, ...translations.patterns };
      this.#characters.append(...explain(password, estimate.explanation, patterns, texts));
    }

    const summary = label ? [`${texts.strength}: ${label}.`] : [];
    this.#announce([...summary, ...advice.refusal, ...advice.warning].join(" "));
    return advice.refusal.join(" ");
  }

  /** @param {string} text */
  #announce(text) {
    clearTimeout(this.#announcing);
    this.#announcing = window.setTimeout(() => {
      if (this.#status.textContent !== text) this.#status.textContent = text;
    }, PAUSE);
  }
}

/**
 * The password's parts, each character under a bar as tall as it is surprising, and a legend. A
 * screen reader gets each part's place and kind, and does not speak the password.
 * @param {string} password
 * @param {Explanation} explanation
 * @param {Record<string, string | undefined>} patterns
 * @param {typeof TEXTS} texts
 */
function explain(password, { spans, surprise_bits: bits }, patterns, texts) {
  const characters = Array.from(password.slice(0, 2 * bits.length));
  const parts = spans.map(({ start, end, pattern }) => {
    const cells = element("div", { class: "cells", "aria-hidden": "true" });
    for (let at = start; at < end; at++) {
      const character = characters[at] ?? "";
      if (at > start && /\p{M}/u.test(character)) cells.lastElementChild?.append(character);
      else cells.append(cell(character, (bits[at] ?? 0) / RANDOM_BITS));
    }
    const name = patterns[pattern] ?? "";
    const place = texts.characters.replace("{first}", `${start + 1}`).replace("{last}", `${end}`);
    const spoken = element("span", { class: "unseen" }, name && `${place} `);
    return element(
      "div",
      { class: "span" },
      cells,
      element("div", { class: "kind" }, spoken, name),
    );
  });
  const ramp = [0, 0.33, 0.67, 1].map((share) => cell("", share));
  const legend = [texts.predictable, element("span", { class: "ramp" }, ...ramp), texts.surprising];
  return [
    element("div", { class: "spans", dir: "ltr" }, ...parts),
    element("div", { part: "legend", "aria-hidden": "true" }, ...legend),
  ];
}

/**
 * @param {string} character
 * @param {number} share How surprising it is, where 1 is as much as a random one.
 */
function cell(character, share) {
  const node = element("span", { class: "cell" }, character);
  node.style.setProperty("--surprise", Math.min(Math.max(share, 0), 1).toFixed(2));
  return node;
}
