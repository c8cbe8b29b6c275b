import type { Margin } from "../../commands/check/margin.ts";
import type { Cell, MatrixResult } from "../../commands/matrix.ts";
import { formatValue } from "../../settings/format.ts";
import { groupBy } from "../../settings/group-by.ts";
import { KNOWN_DEFECTS } from "../../settings/known-defects.ts";
import type { Settings } from "../../settings/settings.ts";
import { MAIN_SETTINGS, rowsInOrder, type SettingRow } from "../../settings/table.ts";
import { describeBounds } from "./check.ts";
import { defectsWorthTelling } from "./defects.ts";
import { describeBudget, describeFaultSets } from "./faults.ts";
import { CUT_SHORT, describeOutage, plural } from "./general.ts";
import { listNote, type Note } from "./note.ts";
import { changeNotes, upgradeTitle } from "./upgrade.ts";

const COLUMN_ROWS = rowsInOrder(...MAIN_SETTINGS, "flushMessages", "brokers", "mode", "elr");

function showSetting(row: SettingRow, settings: Settings): string {
  const value = settings[row.field];
  if (row.field === "brokers" && value === settings.replicationFactor) return "rf";
  return value === null ? "never" : formatValue(row, value);
}

/** The settings that tell the cells apart, each with its title. */
export function settingColumns(cells: readonly Cell[]): [title: string, show: (cell: Cell) => string][] {
  const differs = (show: (cell: Cell) => unknown): boolean => new Set(cells.map(show)).size > 1;
  return COLUMN_ROWS.flatMap((row) => {
    const show = ({ settings }: Cell): string => showSetting(row, settings);
    // A fixed cluster shows as "rf" only where the two happen to be equal, which is no difference.
    const varies = differs(show) && differs(({ settings }) => settings[row.field]);
    const always = row.field !== "uncleanLeaderElection" && MAIN_SETTINGS.some((field) => field === row.field);
    return row.column && (always || varies) ? [[row.column, show]] : [];
  });
}

export function describeLoss({ loss }: Margin): string {
  return describeFaultSets(loss).join("; ") || "none found";
}

export function describeBlockage({ brokersDown, rackDown }: Margin): string {
  if (brokersDown === null) return "always";
  return `${plural(brokersDown + 1, "broker")} down${rackDown === false ? ", or one rack" : ""}`;
}

export function describeGate({ status, durability, availability }: Cell): string {
  const failures = [durability.status === "fail" && "loss", availability.status === "fail" && "blocked"];
  return status === "fail" ? `FAIL (${failures.filter(Boolean).join(", ")})` : status.toUpperCase();
}

export function describeDefects({ durability }: Cell): string {
  const ids = defectsWorthTelling(durability).map(({ id }) => id);
  return ids.join(", ") || (durability.faults ? "-" : "none found");
}

/** What differs from the previous release's row with the same settings, and why. */
export function describeCellChange({ settings, changed }: Cell): Note[] {
  return changed ? changeNotes(changed.changes, { from: changed.from, to: settings.kafka }) : [];
}

/** For the rows that are marked as changed, a title and the notes. Rows that change alike are told together. */
export function matrixChanges({ cells }: MatrixResult): [title: string, notes: Note[]][] {
  const columns = settingColumns(cells).filter(([title]) => title !== "Kafka");
  const name = (cell: Cell): string => columns.map(([title, show]) => `${title} ${show(cell)}`).join(", ");
  const marked = cells.flatMap((cell) => {
    if (!cell.changed) return [];
    return {
      cell,
      title: upgradeTitle({ from: cell.changed.from, to: cell.settings.kafka }),
      notes: describeCellChange(cell),
    };
  });
  return [...groupBy(marked, ({ title, notes }) => JSON.stringify([title, notes])).values()].map((alike) => [
    alike[0].title,
    [listNote("Changed", "", [...new Set(alike.map(({ cell }) => name(cell)))]), ...alike[0].notes],
  ]);
}

/** The header row, then one row for each cell. */
export function matrixRows({ cells }: MatrixResult): string[][] {
  const columns = settingColumns(cells);
  const rows = cells.map((cell) => [
    ...columns.map(([title, show]) => (title === "Kafka" && cell.changed ? `${show(cell)} (changed)` : show(cell))),
    describeGate(cell),
    describeBlockage(cell.margin),
    describeLoss(cell.margin),
    describeDefects(cell),
  ]);
  return [
    [...columns.map(([title]) => title), "Gate", "Writes blocked by", "Fewest faults that lose data", "Known defects"],
    ...rows,
  ];
}

export function matrixNotes({ cells, policy, interrupted }: MatrixResult): string[] {
  const passed = cells.filter(({ durability }) => durability.status === "pass").map(({ durability }) => durability);
  const states = passed.reduce((sum, verdict) => sum + (verdict.states ?? 0), 0);
  const bounds = passed.at(0)?.bounds;
  const exhaustive = bounds ? `, and ${describeBounds(bounds)} (${plural(states, "state")})` : "";
  const effort =
    passed.length > 0
      ? ` A pass has searched ${passed.every(({ operatorLevel }) => operatorLevel?.complete) ? "every order" : "many orders, but not always every order,"} of these faults${exhaustive}; races between messages only by sample (${plural(passed[0].runs, "run")}).`
      : "";
  const releases = new Set(
    cells.map(({ settings }) => `Kafka ${settings.kafka} with ELR ${settings.elr ? "on" : "off"}`),
  );
  const defects = [...new Set(passed.flatMap(defectsWorthTelling).map(({ id }) => id))];
  return [
    ...(interrupted ? [`Inconclusive: ${CUT_SHORT}, and rows may be missing.`] : []),
    `Gate: survive ${describeBudget(policy.survive)}; and take writes with ${describeOutage(policy.writableWith)} down.${effort}`,
    `The fewest faults are those that need no race between messages.${releases.size === 1 ? ` All rows are ${[...releases][0]}.` : ""}`,
    ...defects.map(
      (id) => `A pass does not cover Kafka's known defect ${id}, where it is listed. ${KNOWN_DEFECTS[id].lowersRisk}`,
    ),
    ...new Set(
      cells.flatMap(({ status, durability, availability }) =>
        status === "inconclusive" ? `Inconclusive: ${durability.reason ?? availability.reason}` : [],
      ),
    ),
  ];
}
