import { randomInt } from "node:crypto";

const CAP = 60;

export function nextWait(attempt: number): number {
  const wait = randomInt(4) * attempt;
  return Math.min(wait, CAP);
}
