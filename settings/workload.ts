/** Client behaviour that a run may or may not have. */
export const FEATURES = [
  "reads",
  "retries",
  "late-copies",
  "mixed-acks",
  "transactions",
  "deletion",
  "alter-min-isr",
  "alter-unclean",
] as const;

export type Feature = (typeof FEATURES)[number];
