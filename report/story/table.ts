// The state beside each line of a story, as text and Markdown show it.

import { plain } from "../text/terminal.ts";
import type { BrokerView, PartitionView } from "./cluster-view.ts";
import { braces } from "./events.ts";
import type { Story, StoryLine } from "./story.ts";

const RECORDS_SHOWN = 4;

function brokerCell({ status, records, hw, leads }: BrokerView): string {
  if (status === "destroyed") return " gone";
  const names = records.map((record) => plain(record.name));
  const log = `[${(names.length > RECORDS_SHOWN ? ["..", ...names.slice(1 - RECORDS_SHOWN)] : names).join(" ")}]`;
  if (status === "running") return `${leads ? "*" : " "}${log} hw ${hw}`;
  return status === "registered" ? `${leads ? "*" : " "}${log} starting` : ` ${log} ${status}`;
}

function controllerCell({ isr, elr }: PartitionView): string {
  return elr.length > 0 ? `${braces(isr)} ELR ${braces(elr)}` : braces(isr);
}

/** Each broker's log and high watermark, then the controller's ISR. */
export function stateCells({ steps }: Story, { last }: StoryLine): string[] {
  const { brokers, controller, quorum } = steps[last - 1].after;
  return [...brokers.map(brokerCell), `${controllerCell(controller)}${quorum?.active === null ? " no quorum" : ""}`];
}
