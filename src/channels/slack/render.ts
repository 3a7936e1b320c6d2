import type {
  KnownBlock,
  RichTextBlock,
  RichTextPreformatted,
  RichTextSection,
  RichTextText,
} from "@slack/web-api";
import { truncate } from "../../lib/text/format.ts";
import { type Excerpt, namedLines, neutralised, omissionOf, oneLine, shorterForms } from "../excerpt.ts";
import { appearanceOf } from "../appearance.ts";
import type { Fact, Finding, Message } from "../notification.ts";
import { BUTTONS } from "./buttons.ts";

// Users' text goes only into plain_text and rich text, in which Slack reads no markup. Its mrkdwn has no
// way to escape an asterisk or a backtick.

/** For the blocks as JSON. Slack has refused messages of about 13,000 characters in all. */
const MAX_BLOCKS_LENGTH = 11_500;
const HEADER_LENGTH = 150;
const TEXT_LENGTH = 2900;

export interface RenderOptions {
  readonly isDigest: boolean;
  /** Slack's ids of the users and the user groups to mention. */
  readonly userIds: readonly string[];
  /** The incident that the buttons act on. Without one there are none. */
  readonly incidentId: string | null;
}

/** The fullest form of a message that Slack will take. */
export function renderBlocks(message: Message, options: RenderOptions): KnownBlock[] {
  let blocks: KnownBlock[] = [];
  for (const [form, excerpt] of shorterForms(message, options.isDigest, TEXT_LENGTH)) {
    blocks = layOut(form, excerpt, options);
    if (JSON.stringify(blocks).length <= MAX_BLOCKS_LENGTH) break;
  }
  return blocks;
}

/** For notifications and screen readers. Slack reads markup in this, so it is escaped. */
export function fallbackText(message: Message): string {
  const { icon } = appearanceOf(message);
  const [first] = message.findings;
  const parts = [`${icon} ${message.title}`, message.summary, first && `${first.title}: ${first.text}`];
  const lines = parts.flatMap((part) => (part ? [truncate(oneLine(part), 200)] : []));
  return escapeMarkup(lines.join("\n"))
    .slice(0, 800)
    .replace(/&\w*$|[\uD800-\uDBFF]$/, "");
}

export function escapeMarkup(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function layOut(message: Message, excerpt: Excerpt, { userIds, incidentId }: RenderOptions): KnownBlock[] {
  const { icon } = appearanceOf(message);
  const heading = `${icon} ${oneLine(message.title)}`;
  // A user group's id starts with S.
  const mentions = userIds.map((id) => (id.startsWith("S") ? `<!subteam^${id}>` : `<@${id}>`)).join(" ");
  const blocks: (KnownBlock | false)[] = [
    { type: "header", text: { type: "plain_text", text: truncate(heading, HEADER_LENGTH), emoji: false } },
    mentions !== "" && { type: "section", text: { type: "mrkdwn", text: mentions, verbatim: true } },
    richText(section([plain(message.summary)])),
    ...excerpt.detailed.map(findingBlock),
    ...inChunks(namedLines(excerpt).join("\n")).map((chunk) => richText(section([plain(chunk)]))),
    excerpt.omitted > 0 && { type: "context", elements: [{ type: "plain_text", text: omissionOf(excerpt) }] },
    message.facts.length > 0 && { type: "divider" },
    richText(section(message.facts.flatMap((fact, index) => factTexts(fact, index > 0)))),
    message.link !== undefined && linkBlock(message.link),
    message.actionable && incidentId !== null && buttons(message, incidentId),
  ];
  return blocks.filter((block) => block !== false);
}

function findingBlock({ title, text, facts, sql }: Finding): RichTextBlock | false {
  const heading: RichTextText = { ...plain(oneLine(title)), style: { bold: true } };
  const prose = section([
    heading,
    plain(text && `\n${text}`),
    ...facts.flatMap((fact) => factTexts(fact, true)),
  ]);
  return sql ? richText(prose, { type: "rich_text_preformatted", elements: [plain(sql)] }) : richText(prose);
}

function factTexts({ label, text }: Fact, onNewLine: boolean): RichTextText[] {
  return [{ ...plain(`${onNewLine ? "\n" : ""}${oneLine(label)}: `), style: { italic: true } }, plain(text)];
}

/** Not a button: Slack reports a press even of one with a URL, and warns the user where nobody answers. */
function linkBlock({ label, url }: NonNullable<Message["link"]>): RichTextBlock | false {
  return richText({ type: "rich_text_section", elements: [{ type: "link", url, text: label }] });
}

function buttons({ state, hasAnomalies }: Message, incidentId: string): KnownBlock {
  const applies = { acknowledge: state !== "acknowledged", expect: hasAnomalies === true, snooze: true };
  const offered = BUTTONS.filter(({ action }) => applies[action.kind]);
  return {
    type: "actions",
    elements: offered.map(({ id, label, action }) => ({
      type: "button",
      action_id: id,
      value: incidentId,
      text: { type: "plain_text", text: label },
      ...(action.kind === "acknowledge" && { style: "primary" }),
    })),
  };
}

function plain(text: string): RichTextText {
  return { type: "text", text: neutralised(text) };
}

// Slack refuses a whole message for one empty text, section or block.
function section(texts: readonly RichTextText[]): RichTextSection {
  return { type: "rich_text_section", elements: texts.filter(({ text }) => text !== "") };
}

function richText(...parts: (RichTextSection | RichTextPreformatted)[]): RichTextBlock | false {
  const elements = parts.filter((part) => part.elements.length > 0);
  return elements.length > 0 && { type: "rich_text", elements };
}

/** Splits between lines where it can. */
function inChunks(text: string): string[] {
  return (
    text.match(new RegExp(`\\S[^]{0,${TEXT_LENGTH / 2}}(?=\\n|$)|\\S[^]{0,${TEXT_LENGTH / 2}}`, "gu")) ?? []
  );
}
