import { formatNumber, truncate } from "../lib/text/format.ts";
import type { Fact, Finding, Message } from "./notification.ts";

const MAX_DETAILED = 10;

/** The part of a message's findings that a channel shows. */
export interface Excerpt {
  readonly detailed: readonly Finding[];
  /** The titles of those that come next. */
  readonly named: readonly string[];
  /** How many are not even named. */
  readonly omitted: number;
}

export function excerptOf(findings: readonly Finding[], detailed: number, named: number): Excerpt {
  return {
    detailed: findings.slice(0, detailed),
    named: findings.slice(detailed, detailed + named).map((finding) => finding.title),
    omitted: Math.max(0, findings.length - detailed - named),
  };
}

/** The titles that are only named: on one line below findings in detail, else each on its own. */
export function namedLines({ detailed, named }: Excerpt): string[] {
  const titles = named.map(oneLine);
  return detailed.length > 0 && titles.length > 0 ? [`Also: ${titles.join(", ")}`] : titles;
}

export function omissionOf({ detailed, named, omitted }: Excerpt): string {
  const total = detailed.length + named.length + omitted;
  return `${formatNumber(omitted)} more left out, of ${formatNumber(total)} in all. For the rest, run: contractd status`;
}

/** Cuts each text of a message to about `length`. SQL that doesn't fit is left out, since half a query won't run. */
export function shortened(message: Message, length: number, sqlLength: number): Message {
  const cut = (facts: readonly Fact[]): Fact[] =>
    facts.map(({ label, text }) => ({ label: truncate(label, 60), text: truncate(text, length) }));
  return {
    ...message,
    title: truncate(message.title, 300),
    summary: truncate(message.summary, 2 * length),
    facts: cut(message.facts),
    findings: message.findings.map(({ title, text, facts, sql }) => {
      const finding = { title: truncate(title, 200), text: truncate(text, length), facts: cut(facts) };
      if (sql === undefined) return finding;
      return {
        ...finding,
        sql: sql.length <= sqlLength ? sql : "-- Too long to show here. contractd check prints it.",
      };
    }),
  };
}

/** Ever shorter forms of a message, for a chat that limits its size. */
export function shorterForms(
  message: Message,
  isDigest: boolean,
  sqlLength: number,
): Generator<[Message, Excerpt]> {
  return isDigest ? digestForms(message) : alertForms(message, sqlLength);
}

/** First fewer findings in detail, then shorter texts, at last the bare heading. */
function* alertForms(message: Message, sqlLength: number): Generator<[Message, Excerpt]> {
  for (const form of [shortened(message, 700, sqlLength), shortened(message, 150, 1000)]) {
    for (let detailed = MAX_DETAILED; detailed > 0; detailed--)
      yield [form, excerptOf(form.findings, detailed, 25)];
  }
  yield [{ ...shortened(message, 150, 0), facts: [] }, excerptOf(message.findings, 0, 0)];
}

/** A digest drops its items' explanations before it drops any item. */
function* digestForms(message: Message): Generator<[Message, Excerpt]> {
  const { findings } = message;
  const explained = findings.map((item) => ({ ...item, title: `${item.title} — ${item.text}` }));
  yield [message, excerptOf(explained, 0, findings.length)];
  for (let named = findings.length; named >= 0; named--) yield [message, excerptOf(findings, 0, named)];
}

/** Control characters and direction overrides in a contract or its data could change how a terminal or a chat shows it. */
export function neutralised(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu, "\uFFFD");
}

export function oneLine(text: string): string {
  return neutralised(text.replace(/\s+/g, " ")).trim();
}
