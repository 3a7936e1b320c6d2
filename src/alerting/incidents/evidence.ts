import type { Fact } from "../../channels/notification.ts";
import type { Check } from "../../checks/check.ts";
import type { Result } from "../../checks/result.ts";
import { furtherSegments } from "../../checks/segments/summary.ts";
import { leafOf } from "../../contract/property-path.ts";
import type { Evidence } from "./incident.ts";
import { factsOf, spanOf, timeOf } from "../messages/phrases.ts";

export const MORE_SEGMENTS = "More segments";

/** What a reader needs to know about one result, from the result and from the contract. */
export function evidenceOf(check: Check, result: Result, earlier?: Evidence): Evidence {
  return {
    title: titleOf(result),
    text: result.message,
    facts: result.status === "error" ? [] : [...resultFacts(result), ...meaningFacts(check)],
    samples: result.samples ?? [],
    sql: result.failingRowsSql,
    diagnosis: diagnosisOf(result) ?? earlier?.diagnosis,
  };
}

export function diagnosisOf({ diagnosis, message }: Result): Evidence["diagnosis"] {
  return diagnosis && { summary: diagnosis.summary, sql: diagnosis.sql, of: message };
}

/** A diagnosis of a failure that has changed since says so, because its counts no longer match. */
export function diagnosisFacts({ diagnosis, text }: Evidence): Fact[] {
  return factsOf({
    [diagnosis?.of === text ? "Diagnosis" : "Diagnosis when it began"]: diagnosis?.summary,
  });
}

export function isDiagnosis({ label }: Fact): boolean {
  return label.startsWith("Diagnosis");
}

/** The SQL for the failing rows, and then for the values that the diagnosis may not state. */
export function evidenceSql({ sql, diagnosis }: Evidence): string | undefined {
  return [sql, diagnosis?.sql].filter((each) => each !== undefined).join(";\n\n") || undefined;
}

/** A generated check id includes the object and the property. An id that the author chose may not. */
function titleOf({ check, object, property }: Result): string {
  const place = [object, property].filter((part) => part !== null).join(".");
  return check.startsWith(place) ? check : `${check} (${place})`;
}

function resultFacts(result: Result): Fact[] {
  const { expected, message, breachesAt, window, segments } = result;
  return factsOf({
    [MORE_SEGMENTS]: furtherSegments(result).join(". "),
    Expected: expected === null || segments || message.includes(expected) ? undefined : expected,
    "Needs new data by": breachesAt && timeOf(Date.parse(breachesAt)),
    Window: window && spanOf(window),
  });
}

function meaningFacts({ description, property }: Check): Fact[] {
  const meaning = property && leafOf(property).meaning;
  return factsOf({
    Rule: description,
    Meaning: meaning?.description,
    Unit: meaning?.unit,
    "Populated when": meaning?.populatedWhen,
    "NULL means": meaning?.nullMeans,
    "Does not mean": meaning?.notMeaning,
  });
}
