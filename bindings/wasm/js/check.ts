// Checks the types of what a caller passes. The module checks the values. No error quotes either.
import type { Options } from "./types.js";

/** What `typeof` gives for each option. */
const OPTION_TYPES = new Map([
  ["userInputs", "object"],
  ["previous", "string"],
  ["policy", "string"],
  ["minScore", "number"],
  ["minLength", "number"],
  ["explain", "boolean"],
]);
const OPTION_NAMES = [...OPTION_TYPES.keys()];

export function checkString(name: string, value: unknown): void {
  if (typeof value !== "string") throw new TypeError(`mope: ${name} must be a string`);
}

export function checkStrings(name: string, list: unknown): void {
  // Unlike `every`, `findIndex` visits the holes of a sparse array.
  if (!Array.isArray(list) || list.findIndex((item) => typeof item !== "string") >= 0) {
    throw new TypeError(`mope: ${name} must be a list of strings`);
  }
}

/** A misspelt or misplaced option would otherwise be a check that silently lapses. */
export function checkNames(options: object, names: readonly string[]): void {
  if (Object.keys(options).some((name) => !names.includes(name))) {
    throw new TypeError(`mope: the options are an object with ${names.join(", ")}`);
  }
}

export function checkOptions(options: Options): void {
  checkNames(options, OPTION_NAMES);
  checkStrings("userInputs", options.userInputs ?? []);
  for (const [name, type] of OPTION_TYPES) {
    const value = options[name as keyof Options] ?? null;
    if (value !== null && typeof value !== type) {
      throw new TypeError(`mope: ${name} must be a ${type}`);
    }
  }
}
