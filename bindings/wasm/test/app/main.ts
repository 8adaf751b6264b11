import { estimate } from "mope";
import "mope/element";
import { loadTweaks } from "mope/tweaks";
import zxcvbn, { init } from "mope/zxcvbn";

await init();
await loadTweaks();

const meter = document.querySelector("mope-meter");
if (meter) meter.userInputs = ["Marlowe"];

// @ts-expect-error The types know the policies.
export const misspelt = () => estimate("", { policy: "strict" });

const { level } = estimate("password2", { previous: "password1" });
document.querySelector("output")?.append(`${level} ${zxcvbn("password").score}`);
