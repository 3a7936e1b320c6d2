import { type Appearance, appearanceOf } from "../appearance.ts";
import {
  type Excerpt,
  namedLines,
  neutralised,
  omissionOf,
  oneLine,
  shortened,
  shorterForms,
} from "../excerpt.ts";
import type { Fact, Finding, Message } from "../notification.ts";

// Users' text goes only into a TextRun. A TextBlock and a FactSet read Markdown, and so would let it hide a link.

/** Teams takes about 28 KB, with what the workflow adds. */
const MAX_CARD_BYTES = 20_000;
const SQL_LENGTH = 2900;

type CardElement = Readonly<Record<string, unknown>>;

const COLORS = {
  red: "Attention",
  yellow: "Warning",
  blue: "Accent",
  green: "Good",
  gray: "Default",
} satisfies Record<Appearance["color"], string>;

/** The fullest Adaptive Card of a message that Teams will take. */
export function renderCard(message: Message, isDigest: boolean): CardElement {
  let card: CardElement = {};
  for (const [form, excerpt] of shorterForms(
    isDigest ? shortened(message, 700, 0) : message,
    isDigest,
    SQL_LENGTH,
  )) {
    card = layOut(form, excerpt);
    if (Buffer.byteLength(JSON.stringify(card)) <= MAX_CARD_BYTES) break;
  }
  return card;
}

function layOut(message: Message, excerpt: Excerpt): CardElement {
  const { icon, label, color } = appearanceOf(message);
  const { title, summary, facts, link } = message;
  const sections = [
    [
      line(runs(`${icon} ${label}`, { weight: "Bolder", color: COLORS[color] })),
      line(runs(oneLine(title), { weight: "Bolder", size: "Large" })),
      ...lines(summary),
    ],
    ...excerpt.detailed.map(findingLines),
    [...namedLines(excerpt), ...(excerpt.omitted > 0 ? [omissionOf(excerpt)] : [])].flatMap((text) =>
      lines(text),
    ),
    facts.map(factLine),
  ];
  return {
    type: "AdaptiveCard",
    version: "1.4",
    msteams: { width: "Full" },
    body: sections
      .filter((items) => items.length > 0)
      .map((items, index) => ({ type: "Container", separator: index > 0, items })),
    actions: link && [{ type: "Action.OpenUrl", title: link.label, url: link.url }],
  };
}

function findingLines({ title, text, facts, sql = "" }: Finding): CardElement[] {
  return [
    line(runs(oneLine(title), { weight: "Bolder" })),
    ...lines(text),
    ...facts.map(factLine),
    ...lines(sql, { fontType: "Monospace", size: "Small" }),
  ];
}

function factLine({ label, text }: Fact): CardElement {
  return line([...runs(`${oneLine(label)}: `, { isSubtle: true }), ...runs(oneLine(text))]);
}

/** A block for each line, since a TextRun need not keep line breaks. */
function lines(text: string, style?: CardElement): CardElement[] {
  return neutralised(text)
    .split("\n")
    .filter((each) => each.trim() !== "")
    .map((each) => line(runs(each, style)));
}

function line(inlines: readonly CardElement[]): CardElement {
  return { type: "RichTextBlock", spacing: "None", inlines };
}

/** A client replaces `{{DATE(…)}}` and `{{TIME(…)}}` in any text, but not across two runs. */
function runs(text: string, style?: CardElement): CardElement[] {
  return text
    .split(/(?<=\{)(?=\{\s*(?:DATE|TIME))/i)
    .map((part) => ({ type: "TextRun", text: part, ...style }));
}
