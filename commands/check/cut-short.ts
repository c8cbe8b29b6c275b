// What is left of a gate that a signal ends: its failures stand, and nothing in it passes.

import { inconclusive, type Verdict, worst } from "./verdict.ts";

export const CUT_SHORT = inconclusive("the search was cut short");

/** Undefined when `work` throws because of the signal. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T | undefined> {
  return work.catch((error) => {
    if (!signal?.aborted || error !== signal.reason) throw error;
    return undefined;
  });
}

export function withoutPasses<T extends { status: Verdict["status"]; durability: Verdict; availability: Verdict }>(
  judged: T,
): T {
  const [durability, availability] = [judged.durability, judged.availability].map((verdict) =>
    verdict.status === "pass" ? CUT_SHORT : verdict,
  );
  return { ...judged, status: worst([judged.status, "inconclusive"]), durability, availability };
}
