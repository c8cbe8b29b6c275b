/** Something went wrong with the brokers themselves, so that nothing can be said about the scenario. */
export class ClusterError extends Error {
  override readonly name = "ClusterError";
}
