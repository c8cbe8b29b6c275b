/** Why a mutant leaves the protocol safe and live (model-labelled). Any other survivor counts as a miss. */
export const HARMLESS: Readonly<Record<string, string>> = {
  "removed-replica-remembered": "A replica rejoins the ISR only by a fetch, which overwrites what was remembered.",
  "partition-epoch-not-taken": "The controller refuses the next proposal, until metadata brings the same epoch.",
  "leader-epoch-unchecked": "The partition epoch rises with every leader epoch, and is still checked.",
  "removed-log-kept": "A replica that is added back reconciles its old log like any returning follower.",
  "removed-replica-fetches": "Its next fetch carries no leader epoch, so the leader fences it.",
  "exit-skips-log-start": "The log start falls back as it may after any crash, and no record is lost.",
};
