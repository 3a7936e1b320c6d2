import { countOf, formatNumber, listOf, truncate } from "../../lib/text/format.ts";
import { appearanceOf } from "../../channels/appearance.ts";
import type { Finding, Message } from "../../channels/notification.ts";

const TITLE_LENGTH = 160;
const STATE_WORDS = {
  open: "open",
  acknowledged: "acknowledged",
  info: "for information",
  resolved: "resolved",
};

/** The characters that a digest's titles may take, so that all of them fit in one chat message. */
export const MAX_DIGEST_SIZE = 10_000;

export function digestSize(title: string): number {
  return JSON.stringify(`🔴 ${truncate(title, TITLE_LENGTH)}\n`).length;
}

/** Several messages as one, with an item for each. */
export function digestMessage(messages: readonly Message[]): Message {
  const states = (["open", "acknowledged", "info", "resolved"] as const)
    .map((state) => ({ state, count: messages.filter((message) => message.state === state).length }))
    .filter(({ count }) => count > 0);
  const state = states[0]?.state ?? "info";
  const hasUnrepaired = messages.some(({ unrepaired }) => unrepaired);
  const words = hasUnrepaired ? { ...STATE_WORDS, resolved: "ended" } : STATE_WORDS;
  const counts = states.map((each) => `${formatNumber(each.count)} ${words[each.state]}`);
  const breakdown = states.length > 1 ? `: ${listOf(counts)}` : `, all ${words[state]}`;
  return {
    state,
    ...(state === "resolved" && hasUnrepaired && { unrepaired: "closed" }),
    severity: messages.some((each) => each.state === state && each.severity === "error")
      ? "error"
      : "warning",
    title: `${countOf(messages.length, "alert")}${breakdown}`,
    summary:
      state === "resolved"
        ? "These ended at about the same time."
        : "These came at about the same time, and may share a cause. For details, run: contractd incidents",
    facts: [],
    findings: messages.map(itemOf),
    mentions: [...new Set(messages.flatMap((message) => message.mentions))],
    actionable: false,
  };
}

/** A message in brief, as an item of another. */
export function itemOf(message: Message): Finding {
  const [first, ...others] = message.findings;
  const more = others.length > 0 ? ` (and ${formatNumber(others.length)} more)` : "";
  return {
    title: `${appearanceOf(message).icon} ${truncate(message.title, TITLE_LENGTH)}`,
    text: first ? `${first.title}: ${truncate(first.text, 200)}${more}` : truncate(message.summary, 200),
    facts: [],
  };
}
