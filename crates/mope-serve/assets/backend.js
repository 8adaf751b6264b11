// Backs the demo page with the endpoint that served it.
import { defineMeter } from "./ui/meter.js";

defineMeter(async (password, { userInputs, minScore, minLength, ...rest }) => {
  const renamed = { user_inputs: userInputs, min_score: minScore, min_length: minLength };
  const response = await fetch("v1/estimate", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ password, ...renamed, ...rest }),
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
});

export const privacy = "What you type goes to this server alone, which keeps no record of it.";
