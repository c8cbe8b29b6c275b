import { brokerId, brokerIds, hasOwnIds, racksAsTyped, withRacksInOrder } from "../settings/broker-ids.ts";
import { atPlace, InputError } from "../settings/input-error.ts";
import { rulesFor } from "../settings/rules.ts";
import { parseRacks } from "../settings/setting-values.ts";
import { completeSettings, defaultTimers, MAX_BROKERS, type Settings } from "../settings/settings.ts";
import { earlierRecords } from "../settings/starting-state.ts";
import { type Assignment, parseSetting } from "../settings/table.ts";
import { TUNING_KEYS } from "../settings/tuning-keys.ts";
import { votersOf } from "../settings/voters.ts";
import { parseCommand, splitPair } from "./parse-command.ts";
import type { Command, Comment, Scenario, Setup } from "./scenario.ts";

const MAX_LINES = 100_000;

function wordsOf(line: string): string[] {
  const bare = line
    .split("#")[0]
    .replace(/[\s\u200b]+/g, " ")
    .replace(/ ?([=,]) ?/g, "$1")
    .trim();
  return bare === "" ? [] : bare.split(" ");
}

function commentsIn(rows: readonly string[]): Comment[] {
  return rows.flatMap((row, index) => {
    const text = /#+(.*)/s.exec(row)?.[1].replaceAll("\t", " ").trim();
    return text ? [{ number: index + 1, text }] : [];
  });
}

/** Ids of the user's own cannot be guessed, so a `reassign` may bring in further ones, as far as there is room. */
function withFurtherBrokers(given: Assignment, lines: readonly (readonly string[])[]): Assignment {
  const { replicas, otherBrokers = [], brokers, racks } = given;
  if (!replicas) return given;
  const targets = lines.flatMap(([name, list = ""]) => (name.toLowerCase() === "reassign" ? list.split(",") : []));
  const named = [...replicas, ...otherBrokers];
  const further = [...new Set(targets.filter((id) => /^\d{1,9}$/.test(id)).map(Number))]
    .filter((id) => !named.includes(id))
    .slice(0, Math.max(0, (brokers ?? racks?.length ?? MAX_BROKERS) - named.length));
  return further.length === 0 ? given : { ...given, otherBrokers: [...otherBrokers, ...further] };
}

function parseConfig(
  words: readonly string[],
  overrides: Assignment,
  assumptions: Assignment,
  lines: readonly (readonly string[])[],
): Setup {
  const given: Assignment = { ...assumptions };
  for (const [typed, text] of words.map(splitPair)) {
    const key = typed.toLowerCase();
    if (key === "elr" && /^[\d, ]+$/.test(text))
      throw new InputError(`elr is on or off; its members are eligible=${text}`);
    const assignment = TUNING_KEYS.includes(key) ? {} : parseSetting(key, text);
    if (!assignment) throw new InputError(`unknown setting "${typed}"`);
    Object.assign(
      given,
      assignment.racks ? { racks: racksAsTyped(assignment.racks, parseRacks(key, text).ids) } : assignment,
    );
  }
  const all = { ...given, ...overrides };
  const settings = completeSettings(withFurtherBrokers(withRacksInOrder(all), lines));
  const timers = defaultTimers(settings.kafka, all);
  if (timers["replica.fetch.wait.max.ms"] > timers["replica.lag.time.max.ms"]) {
    throw new InputError(
      "replica.fetch.wait.max.ms must not exceed replica.lag.time.max.ms, or Kafka refuses to start",
    );
  }
  return { settings, timers };
}

/** Reads one line after another, and refuses what the settings or earlier lines rule out. */
function commandReader(settings: Settings): (words: readonly string[]) => Command {
  const { kafka, brokers, racks } = settings;
  const ids = hasOwnIds(settings) ? brokerIds(settings) : undefined;
  const records = new Set(earlierRecords(settings));
  const destroyed = new Set<number>();
  let inTransaction = false;
  return (words) => {
    const command = parseCommand(words, { brokers, ids, voters: votersOf(settings).length, records });
    const { type } = command;
    const transactional = type === "produce" && command.txn === true;
    if ((transactional || type === "delete-records") && !rulesFor(settings).transactionsAndDeletion) {
      const feature = transactional ? "transactions" : "DeleteRecords";
      throw new InputError(`Kafka ${kafka} has no ${feature}; they arrived in 0.11`);
    }
    if (type === "start" && destroyed.has(command.broker))
      throw new InputError(`broker ${brokerId(settings, command.broker)} was destroyed, and cannot start`);
    if (type === "commit" || type === "abort") {
      if (!inTransaction) throw new InputError(`no transaction is open to ${type}; produce NAME txn opens one`);
      inTransaction = false;
    }
    if (type === "destroy") destroyed.add(command.broker);
    if (type === "destroy-rack") {
      if (!racks) throw new InputError("destroy-rack needs racks=... in the config line");
      for (const [index, rack] of racks.entries()) if (rack === racks[command.broker - 1]) destroyed.add(index + 1);
    }
    if (type === "produce") records.add(command.record);
    inTransaction ||= transactional;
    return command;
  };
}

/**
 * Reads a whole scenario, so that a mistake on any line is found before anything runs.
 * `overrides` beat `config`, which beats `assumptions`.
 */
export function parseScenario(
  text: string,
  file: string,
  overrides: Assignment = {},
  assumptions: Assignment = {},
): Scenario {
  const rows = text.trimEnd().split(/\r\n?|\n/);
  if (rows.length > MAX_LINES)
    throw new InputError(`a scenario may have ${MAX_LINES} lines`, { file, line: MAX_LINES + 1 });
  const statements = rows
    .map((row, index) => ({ number: index + 1, words: wordsOf(row) }))
    .filter(({ words }) => words.length > 0);
  if (statements.length === 0) throw new InputError("the scenario has no commands", { file, line: 1 });
  const config = statements[0].words[0].toLowerCase() === "config" ? statements.shift() : undefined;
  const setup = atPlace({ file, line: config?.number ?? 1 }, () =>
    parseConfig(
      config?.words.slice(1) ?? [],
      overrides,
      assumptions,
      statements.map(({ words }) => words),
    ),
  );
  const readCommand = commandReader(setup.settings);
  const lines = statements.map(({ number, words }) => ({
    number,
    command: atPlace({ file, line: number }, () => readCommand(words)),
  }));
  return { file, ...setup, lines, comments: commentsIn(rows) };
}
