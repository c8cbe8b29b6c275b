import { readdirSync, readFileSync } from "node:fs";

/** The ids of a process's children. Linux lists each under the thread that started it. */
export function childrenOf(pid) {
  try {
    const threads = readdirSync(`/proc/${pid}/task`);
    return threads.flatMap((id) => readFileSync(`/proc/${pid}/task/${id}/children`, "utf8").match(/\d+/g) ?? []);
  } catch {
    return [];
  }
}
