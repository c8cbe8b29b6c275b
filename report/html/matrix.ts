// The overview of `matrix`: a grid whose cells link to their stories.

import type { Cell, MatrixResult } from "../../commands/matrix.ts";
import { describeFaults } from "../words/faults.ts";
import { describeSettings } from "../words/general.ts";
import {
  describeBlockage,
  describeGate,
  describeLoss,
  matrixChanges,
  matrixNotes,
  settingColumns,
} from "../words/matrix.ts";
import { factsOf } from "./check.ts";
import { type AddStory, defectLinks } from "./links.ts";
import type { Page, TableCell } from "./page.ts";

function gridCell(cell: Cell, addStory: AddStory): TableCell {
  const name = describeSettings(cell.settings);
  const gated = cell.durability.details !== undefined;
  const loss = gated ? cell.durability : cell.details?.lossBeyondGate;
  const faults = describeFaults(loss?.faults ?? {});
  return {
    text: describeGate(cell),
    tone: cell.status,
    details: [
      ...(cell.changed ? [`Changed since Kafka ${cell.changed.from}; see below`] : []),
      `Fewest faults that lose data: ${describeLoss(cell.margin)}`,
      `Writes blocked by: ${describeBlockage(cell.margin)}`,
    ],
    links: [
      ...addStory(gated ? "See the loss" : "See a loss beyond the gate", `${name}: loss by ${faults}`, loss),
      ...addStory("See the blocked write", `${name}: blocked`, cell.availability),
      ...defectLinks(name, cell.durability, addStory),
    ],
  };
}

/** Replication factor and min ISR run down the side, and every other setting that varies along the top. */
export function matrixOverview(result: MatrixResult, addStory: AddStory): Omit<Page, "stories"> {
  const axes = settingColumns(result.cells);
  const label = (cell: Cell, some: typeof axes): string =>
    some.map(([title, show]) => `${title} ${show(cell)}`).join(", ");
  const columns = new Set<string>();
  const rows = new Map<string, Map<string, TableCell>>();
  for (const cell of result.cells) {
    const [row, column] = [label(cell, axes.slice(0, 2)), label(cell, axes.slice(2))];
    columns.add(column);
    rows.set(row, (rows.get(row) ?? new Map()).set(column, gridCell(cell, addStory)));
  }
  const table = [
    ["Settings", ...columns].map((text) => ({ text })),
    ...[...rows].map(([text, cells]) => [{ text }, ...[...columns].map((column) => cells.get(column) ?? { text: "" })]),
  ];
  const cards = matrixChanges(result).map(([title, notes]) => ({ title, notes: factsOf(notes) }));
  const title = "The fewest faults that lose data or block writes";
  return { title, cards, notes: matrixNotes(result), table, opens: "overview" };
}
