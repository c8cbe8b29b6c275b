import * as z from "zod";
import type { RunEvent } from "../../properties/execution.ts";
import { OWN_ID, type OwnProperty } from "../../properties/own-property.ts";
import { PROPERTY_IDS } from "../../properties/property.ts";
import { AGREEMENT, type Recording } from "../../properties/recording.ts";
import { BUDGET_KINDS } from "../../settings/budget.ts";
import { atPlace, InputError } from "../../settings/input-error.ts";
import { parseRelease } from "../../settings/releases.ts";
import { completeSettings, MAX_BROKERS, type Settings } from "../../settings/settings.ts";
import { SETTING_ROWS, SETTINGS } from "../../settings/table.ts";
import { MAX_VOTERS } from "../../settings/voters.ts";
import { lineOf, parseJsonFile, validateJson } from "./json-file.ts";
import { REPORT_SCHEMA, type Report } from "./report.ts";

/** Not all of `z`, which would bring its every translation into the command line's bundle. */
const BUILDERS = { array: z.array, boolean: z.boolean, enum: z.enum, int: z.int, literal: z.literal, string: z.string };

const MAX_EVENTS = 100_000;

const broker = z.int().min(1).max(MAX_BROKERS);
const count = z.int().min(0);
const limit = z.int().min(1).optional();
const flag = z.literal(true).optional();
const record = z.string().min(1).max(200);
const property = z.enum(PROPERTY_IDS);

function at<const Type extends string, Shape extends z.ZodRawShape>(type: Type | readonly Type[], shape: Shape) {
  return z.strictObject({ type: z.literal(typeof type === "string" ? [type] : type), broker, ...shape });
}

const event: z.ZodType<RunEvent> = z.discriminatedUnion(
  "type",
  [
    at("fetch", { leader: broker, limit, stray: flag }),
    at("fetch-wakeup", { leader: broker, limit }),
    at("fetch-response", { leader: broker }),
    at(["alter-partition", "produce-request"], { stray: flag }),
    at("metadata", { limit, merged: flag }),
    at("register", { early: flag }),
    at(["alter-partition-response", "produce-response", "load-metadata", "unfence", "exit", "start"], {}),
    at(["fence", "produce-timeout", "flush", "roll", "checkpoint-hw", "checkpoint-log-start", "list-offsets"], {}),
    at("shrink-isr", { followers: z.array(broker) }),
    at("grace-end", { follower: broker }),
    at(["retention", "delete-records"], { offset: z.int() }),
    at("produce", {
      record,
      acks: SETTINGS.acks.schema(BUILDERS).optional(),
      producer: z.enum(["idempotent", "transactional"]).optional(),
      forced: flag,
      delayed: flag,
    }),
    at("retry", { record }),
    at("send", { record, size: z.int().min(1).max(100).optional() }),
    at(["resend", "produce-answer", "request-timeout"], {}),
    at("end-txn", { outcome: z.enum(["commit", "abort"]) }),
    at("consume", { isolation: z.enum(["read_uncommitted", "read_committed"]), offset: count.optional() }),
    at(["stop", "crash", "disk-loss", "destroy", "destroy-rack", "lag"], {}),
    at("power-loss", { keep: count.optional() }),
    at("cut", { peer: count.max(MAX_BROKERS), drop: flag }),
    at("isolate", { drop: flag }),
    z.strictObject({ type: z.literal(["elect", "elect-unclean", "election-scan", "delivery-timeout", "settle"]) }),
    z.strictObject({
      type: z.literal(["controller-crash", "controller-start"]),
      voter: z.int().min(1).max(MAX_VOTERS).optional(),
    }),
    z.strictObject({ type: z.literal("reassign"), replicas: z.array(broker) }),
    z.strictObject({ type: z.literal("heal"), broker: broker.optional(), faultsOnly: flag }),
    z.strictObject({ type: z.literal("alter-min-isr"), value: z.int().min(1) }),
    z.strictObject({ type: z.literal("alter-unclean"), value: z.boolean() }),
  ],
  { error: "not a known type of event" },
);

export const SETTINGS_SCHEMA = z.strictObject(
  Object.fromEntries(
    SETTING_ROWS.map((row) => [
      row.field,
      "inOlderReports" in row ? row.schema(BUILDERS).optional() : row.schema(BUILDERS),
    ]),
  ) as { [Field in keyof Settings]-?: z.ZodType<Settings[Field]> },
);

const OLDER_SETTINGS = Object.fromEntries(SETTING_ROWS.map((row) => [row.field, row.inOlderReports]));

export const BUDGET_SCHEMA = z.partialRecord(z.enum(BUDGET_KINDS), z.union([count, z.literal("any")]));

function fitsEvents({ changes }: Recording, events: readonly RunEvent[]): boolean {
  const spelledOut = events.every(({ type }) => type !== "settle");
  return spelledOut && changes.length === events.length && Object.keys(changes[0] ?? {}).length > 0;
}

const schema = z
  .object({
    schema: z.literal([1, REPORT_SCHEMA], {
      error: `this version of isrcheck reads reports of schema 1 to ${REPORT_SCHEMA}`,
    }),
    violation: z.object({
      property: z.string(),
      step: count,
      permitted: z.boolean(),
      record: z.string().optional(),
      broker: broker.optional(),
      message: z.string(),
      statement: z.string().optional(),
    }),
    fixed: z.boolean().optional(),
    settings: SETTINGS_SCHEMA,
    question: z
      .strictObject({
        properties: z.array(property),
        anyLoss: z.boolean(),
        own: z
          .array(z.object({ id: z.string().regex(OWN_ID) }))
          .min(1)
          .optional(),
        recording: z
          .strictObject({ target: z.string(), changes: z.array(z.record(z.string(), z.string())) })
          .optional(),
      })
      .refine(({ properties, own, recording }) => properties.length > 0 || own || recording, {
        path: ["properties"],
        error: "names no property",
      }),
    budget: BUDGET_SCHEMA.optional(),
    found: z.object({ version: z.string(), command: z.array(z.string()) }).optional(),
    events: z.array(event),
  })
  .refine(
    ({ violation, question }) =>
      [...PROPERTY_IDS, question.recording && AGREEMENT, ...(question.own ?? []).map(({ id }) => id)].includes(
        violation.property,
      ),
    {
      path: ["violation", "property"],
      error: "not a known property",
    },
  )
  .refine(({ question: { recording }, events }) => !recording || fitsEvents(recording, events), {
    path: ["question", "recording"],
    error: "needs one entry for each event, with facts in the first, and no settle among the events",
  });

function findOwn(id: string, given: readonly OwnProperty[], file: string): OwnProperty {
  const property = given.find((one) => one.id === id);
  if (property) return property;
  const remedy = "replay it from the library, with replay(file, { own: [property] })";
  throw new InputError(`cannot judge ${id}: it is a user's own property, whose code no report holds; ${remedy}`, {
    file,
  });
}

/** A report only names a user's own properties, so their code must be in `supplied`. */
export function parseReport(text: string, file: string, supplied: readonly OwnProperty[] = []): Report {
  const json = parseJsonFile(text, file, "report");
  const events = (json as { events?: unknown } | null)?.events;
  if (Array.isArray(events) && events.length > MAX_EVENTS) {
    throw new InputError(`a report may hold ${MAX_EVENTS} events, and this has ${events.length}`, { file });
  }
  const parsed = validateJson(json, schema, text, file, "report");
  const given = parsed.settings;
  const settings = atPlace({ file, line: lineOf(text.slice(0, 100_000), ["settings"]) }, () =>
    completeSettings({ ...OLDER_SETTINGS, ...given, kafka: parseRelease(given.kafka) }),
  );
  const { own, ...ours } = parsed.question;
  const question = own ? { ...ours, own: own.map(({ id }) => findOwn(id, supplied, file)) } : ours;
  return { ...parsed, settings, question };
}
