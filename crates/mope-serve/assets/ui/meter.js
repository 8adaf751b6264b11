// The files in this folder are plain JavaScript because `mope serve` embeds them as they are.
// The npm package copies them to its `js/ui/`, where they are linted and their types are found.
import { View } from "./view.js";

/** @import { Estimate, Options, Translations } from "../types.js" */
/** @typedef {(password: string, options: Options) => Estimate | Promise<Estimate>} Rate */

// Frameworks import components on the server too, where there is no DOM.
const Base = /** @type {typeof HTMLElement} */ (globalThis.HTMLElement ?? Object);
const FIELD_EVENTS = ["input", "change", "focusin", "reset"];

/** @type {Rate} */
let defaultRate;
let generatedIds = 0;

/**
 * Registers `<mope-meter>`.
 * @param {Rate} rate How it rates a password.
 */
export function defineMeter(rate) {
  defaultRate = rate;
  if (globalThis.customElements && !customElements.get("mope-meter")) {
    customElements.define("mope-meter", MopeMeter);
  }
}

/** `<mope-meter for="id">` shows the strength of the password in that field. */
export class MopeMeter extends Base {
  static observedAttributes = [
    "for",
    "user-inputs",
    "previous",
    "policy",
    "min-score",
    "min-length",
  ];

  #view = new View(this.attachShadow({ mode: "open" }));
  /** Showing a password is a change of the field's type. */
  #typeObserver = new MutationObserver(() => this.refresh());
  /** @type {AbortController | undefined} */
  #listening;
  /** @type {HTMLInputElement | null} */
  #field = null;
  /** @type {Estimate | null} */
  #estimate = null;
  /** @type {Translations} */
  #translations = {};
  /** @type {readonly string[]} */
  #userInputs = [];
  /** @type {{ estimate: Rate } | null} */
  #meter = null;
  /** The reason last given to the field, to tell it from one that the page gave. */
  #refusal = "";
  /** Counts ratings, so that a slow one cannot overwrite a newer one. */
  #turn = 0;

  /** The latest rating, or `null` while the field is empty. */
  get estimate() {
    return this.#estimate;
  }

  /** Texts to use in place of the English ones. */
  get translations() {
    return this.#translations;
  }
  set translations(translations) {
    this.#translations = translations ?? {};
    void this.refresh();
  }

  /** Account details that are in no field of the page. */
  get userInputs() {
    return this.#userInputs;
  }
  set userInputs(userInputs) {
    this.#userInputs = userInputs ?? [];
    void this.refresh();
  }

  /** A `Meter` to use in place of the built-in one. */
  get meter() {
    return this.#meter;
  }
  set meter(meter) {
    this.#meter = meter;
    void this.refresh();
  }

  connectedCallback() {
    // A property set before the element was defined would hide its setter.
    for (const name of ["translations", "userInputs", "meter"]) {
      const early = Object.getOwnPropertyDescriptor(this, name);
      if (early && Reflect.deleteProperty(this, name)) Reflect.set(this, name, early.value);
    }
    // Listening at the root follows a field that is added or replaced later.
    this.#listening = new AbortController();
    const options = { capture: true, signal: this.#listening.signal };
    for (const type of FIELD_EVENTS) {
      this.getRootNode().addEventListener(type, (event) => this.#notice(event), options);
    }
    void this.refresh();
  }

  disconnectedCallback() {
    this.#listening?.abort();
    this.#listening = undefined;
    this.#turn++;
    this.#follow(null);
  }

  attributeChangedCallback() {
    void this.refresh();
  }

  /** Rates the field again. Call it after setting the field's value from a script. */
  async refresh() {
    if (!this.#listening) return;
    const turn = ++this.#turn;
    const [field = null] = this.#fields("for");
    this.#follow(field);
    const password = field?.value ?? "";
    const shown = field?.type !== "password";
    if (!shown) this.#view.hideCharacters();

    let estimate = null;
    let failed = false;
    try {
      // An empty field is rated too, which loads the model before the first key is pressed.
      const options = this.#options(shown);
      estimate = await (this.#meter?.estimate(password, options) ?? defaultRate(password, options));
    } catch (error) {
      failed = true;
      reportError(error);
    }
    if (turn !== this.#turn) return;

    this.#estimate = password ? estimate : null;
    const translations = this.#translations;
    this.#refuse(this.#view.show({ estimate: this.#estimate, password, failed, translations }));
    this.dispatchEvent(new CustomEvent("mope-estimate", { detail: this.#estimate, bubbles: true }));
  }

  /** @param {Event} event */
  #notice({ type, target }) {
    if (type === "reset") {
      // The event comes before the fields are cleared.
      setTimeout(() => this.refresh());
    } else if (this.#fields("for", "user-inputs", "previous").some((field) => field === target)) {
      void this.refresh();
    }
  }

  /**
   * The fields whose ids these attributes list.
   * @param {...string} attributes
   */
  #fields(...attributes) {
    const root = /** @type {Document | ShadowRoot} */ (this.getRootNode());
    return attributes
      .flatMap((attribute) => this.getAttribute(attribute)?.match(/\S+/g) ?? [])
      .map((id) => root.getElementById(id))
      .filter((element) => element instanceof HTMLInputElement);
  }

  /**
   * @param {boolean} explain
   * @returns {Options}
   */
  #options(explain) {
    const details = this.#fields("user-inputs").map((field) => field.value);
    const minScore = this.getAttribute("min-score");
    const minLength = this.getAttribute("min-length");
    return {
      userInputs: [...details, ...this.#userInputs].filter(Boolean),
      previous: this.#fields("previous")[0]?.value || undefined,
      policy: /** @type {Options["policy"]} */ (this.getAttribute("policy") || undefined),
      minScore: minScore ? Number(minScore) : undefined,
      minLength: minLength ? Number(minLength) : undefined,
      explain,
    };
  }

  /**
   * Lets go of one field and takes up another.
   * @param {HTMLInputElement | null} field
   */
  #follow(field) {
    if (field === this.#field) return;
    this.#refuse("");
    this.#typeObserver.disconnect();
    this.id ||= `mope-meter-${++generatedIds}`;
    this.#describe(false);
    this.#field = field;
    this.#describe(true);
    if (field) this.#typeObserver.observe(field, { attributeFilter: ["type"] });
  }

  /**
   * Makes the meter part of what a screen reader says of the field, or undoes that.
   * @param {boolean} described
   */
  #describe(described) {
    const ids = this.#field?.getAttribute("aria-describedby")?.match(/\S+/g) ?? [];
    const others = ids.filter((id) => id !== this.id);
    const all = described ? [...others, this.id] : others;
    if (all.length > 0) this.#field?.setAttribute("aria-describedby", all.join(" "));
    else this.#field?.removeAttribute("aria-describedby");
  }

  /**
   * Keeps the form from being sent while there is a reason.
   * @param {string} reason
   */
  #refuse(reason) {
    const field = this.#field;
    if (field && (!field.validity.customError || field.validationMessage === this.#refusal)) {
      field.setCustomValidity(reason);
    }
    this.#refusal = reason;
  }
}
