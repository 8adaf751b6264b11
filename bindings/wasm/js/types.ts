/** What is known beside the password, and what is wanted back. */
export interface Options {
  /** Account details that an attacker knows, such as names and e-mail addresses. At most 100. */
  userInputs?: readonly string[] | undefined;
  /** The password that this one replaces. `mope/tweaks` knows more ways to change one. */
  previous?: string | undefined;
  /** NIST SP 800-63B-4, for a password on its own or with a second factor. */
  policy?: "nist" | "nist-mfa" | undefined;
  /** The lowest score to accept, from 0 to 4. */
  minScore?: number | undefined;
  /** The fewest code points to accept, counted after NFC normalisation. At most 1,024. */
  minLength?: number | undefined;
  /** Whether to add an explanation. */
  explain?: boolean | undefined;
}

export type Score = 0 | 1 | 2 | 3 | 4;

/** A password's rating: the object of `mope check --json`. It holds no part of the password. */
export interface Estimate {
  /** The base-10 logarithm of the guesses needed, to two decimals. */
  guesses_log10: number;
  /** At most 2 for a password under 8 code points, whatever the guess number. */
  score: Score;
  level: "weak" | "medium" | "strong";
  crack_times_seconds: CrackTimes<number>;
  crack_times_display: CrackTimes<string>;
  /** Empty at scores 3 and 4. */
  feedback: { warning: Message | null; suggestions: Message[] };
  /** The id of the meter's packs together. Scores can change when it does. */
  model: string;
  /** Whether only the first 1,024 code points were rated. */
  truncated: boolean;
  /** Present with `policy`, `minScore` or `minLength`. */
  verdict?: { accepted: boolean; refusals: Message[] };
  /** Present with `explain`. */
  explanation?: Explanation;
}

export interface CrackTimes<T> {
  online_throttling_100_per_hour: T;
  online_no_throttling_10_per_second: T;
  offline_slow_hashing_1e4_per_second: T;
  offline_fast_hashing_1e10_per_second: T;
}

/** English text, with a code that stays the same in every release. */
export interface Message {
  code: string;
  text: string;
}

/** How the estimate came about. It gives the password away, so treat it as the password. */
export interface Explanation {
  spans: Span[];
  /** How surprising each code point is. */
  surprise_bits: number[];
}

/** How `[...password].slice(start, end)` is guessed. Some patterns add fields of their own. */
export interface Span {
  start: number;
  end: number;
  pattern: string;
  guesses_log10: number;
  reversed: boolean;
  leet: boolean;
  /** Present if the pattern is `keyboard`. */
  layout?: "qwerty" | "qwertz" | "azerty" | "dvorak" | "colemak" | "russian" | "keypad" | "other";
}

/** Texts for `<mope-meter>`. What is left out stays English. */
export interface Translations {
  /** The labels of scores 0 to 4. */
  scores?: readonly string[];
  /** By code. */
  warnings?: Readonly<Record<string, string>>;
  /** By code. */
  suggestions?: Readonly<Record<string, string>>;
  /** By code. */
  refusals?: Readonly<Record<string, string>>;
  /** By a span's `pattern`. */
  patterns?: Readonly<Record<string, string>>;
  texts?: Partial<
    Record<"strength" | "unavailable" | "predictable" | "surprising" | "characters", string>
  >;
}

/** The result of zxcvbn 4.4.2. It holds the password. */
export interface ZxcvbnResult {
  password: string;
  guesses: number;
  guesses_log10: number;
  sequence: ZxcvbnMatch[];
  /** In milliseconds. */
  calc_time: number;
  crack_times_seconds: CrackTimes<number>;
  crack_times_display: CrackTimes<string>;
  score: Score;
  feedback: { warning: string; suggestions: string[] };
}

/** One of zxcvbn's matches. `i` and `j` count UTF-16 units, and `j` is the last one. */
export type ZxcvbnMatch = {
  i: number;
  j: number;
  token: string;
  guesses: number;
  guesses_log10: number;
} & (
  | {
      pattern: "dictionary";
      matched_word: string;
      rank: number;
      dictionary_name: "passwords" | "words" | "names" | "phrases" | "user_inputs";
      reversed: boolean;
      l33t: boolean;
      base_guesses: number;
      uppercase_variations: number;
      l33t_variations: number;
      sub?: Record<string, string>;
      sub_display?: string;
    }
  | { pattern: "spatial"; graph: string; turns: number; shifted_count: number }
  | {
      pattern: "repeat";
      base_token: string;
      base_guesses: number;
      base_matches: ZxcvbnMatch[];
      repeat_count: number;
    }
  | { pattern: "sequence"; sequence_name: string; sequence_space: number; ascending: boolean }
  | { pattern: "regex"; regex_name: "recent_year"; regex_match: [string] }
  | { pattern: "date"; separator: string; year: number | null; month: number; day: number }
  | { pattern: "bruteforce" }
);
