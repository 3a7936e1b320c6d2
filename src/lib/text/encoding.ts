import { isAscii, isUtf8 } from "node:buffer";
import { createRequire } from "node:module";
import type * as Jschardet from "jschardet";
import { type Chunks, peek } from "../chunks.ts";
import { UserError } from "../errors.ts";

const UTF_8 = "utf-8";

/**
 * What the detector may answer, and `TextDecoder`'s label for each. Given more choice, it misreads short
 * Windows-1252 files.
 */
const LABELS: Readonly<Record<string, string>> = {
  ascii: UTF_8,
  "utf-8": UTF_8,
  "utf-8-sig": UTF_8,
  "utf-16": "utf-16",
  "utf-16-le": "utf-16le",
  "utf-16-be": "utf-16be",
  cp1252: "windows-1252",
};

/**
 * The detector reads only to the end of the first line that is not ASCII, so a damaged row further on can't change the
 * encoding of the whole file. Text with zero bytes, as UTF-16 has, doesn't match and is read in full.
 */
// oxlint-disable-next-line no-control-regex
const SAMPLE = /^[^\0\x80-\xff]*[\x80-\xff][^\0\r\n]*[\r\n](?!\0)/;
const SAMPLE_BYTES = 4096;

export interface Encoding {
  /** As the WHATWG Encoding Standard spells it. */
  readonly name: string;
  /** Whether it is a guess that the bytes can't confirm, which the user must be told. */
  readonly isAssumed: boolean;
}

/** Why `label` can't be used, if it can't. */
export function encodingProblem(label: string): string | undefined {
  try {
    new TextDecoder(label);
    return undefined;
  } catch {
    return `The encoding "${label}" is unknown. Use a name such as utf-8, utf-16, windows-1252, iso-8859-2 or shift_jis.`;
  }
}

function detect(bytes: Buffer): string {
  const { chardet } = createRequire(import.meta.url)("jschardet") as typeof Jschardet;
  const { encoding } = chardet.detect(bytes, {
    includeEncodings: Object.keys(LABELS),
    compatNames: false,
    maxBytes: SAMPLE.exec(bytes.toString("latin1"))?.[0].length ?? bytes.length,
  });
  return LABELS[encoding ?? UTF_8] as string;
}

function encodingOf(bytes: Buffer, stated?: string): Encoding {
  const label = stated?.toLowerCase() ?? detect(bytes);
  // The detector's "utf-16" leaves the byte order to the decoder, and `TextDecoder` doesn't read it.
  const name = new TextDecoder(label === "utf-16" && bytes[0] === 0xfe ? "utf-16be" : label).encoding;
  return { name, isAssumed: stated === undefined && !name.startsWith("utf-") };
}

export const SAVE_AS_UTF_8 = "The file is not UTF-8 or UTF-16 text. Save it as UTF-8.";

export interface DecodedText {
  /** Without its byte-order mark. */
  readonly text: string;
  /** The first line that is not UTF-8 or UTF-16 text. */
  readonly notUnicodeLine?: number;
}

/** For a contract or a configuration, in which a wrong guess could alter a value. */
export function decodeText(bytes: Buffer): DecodedText {
  // Loading the detector would add 130 ms to the 330 ms in which `check` and `lint` start.
  if (isUtf8(bytes) && !bytes.includes(0)) return { text: new TextDecoder().decode(bytes) };
  const { name, isAssumed } = encodingOf(bytes);
  const text = new TextDecoder(name).decode(bytes);
  // oxlint-disable-next-line no-control-regex
  const at = text.search(isAssumed ? /[^\x01-\x7f]/ : /[\0\uFFFD]/);
  return at < 0 ? { text } : { text, notUnicodeLine: text.slice(0, at).split("\n").length };
}

export function decodeUnicode(bytes: Buffer, file: string): string {
  const { text, notUnicodeLine } = decodeText(bytes);
  if (notUnicodeLine === undefined) return text;
  throw new UserError(`${file}:${notUnicodeLine}: ${SAVE_AS_UTF_8}`);
}

/** A stream of text as UTF-8, with its byte-order mark. Damaged UTF-8 stays damaged, for the reader to locate. */
export class Utf8Stream implements Chunks {
  /** Final once the stream has ended, since the first line beyond ASCII decides. */
  encoding: Encoding = { name: UTF_8, isAssumed: false };
  readonly #bytes: Chunks;
  readonly #stated: string | undefined;

  constructor(bytes: Chunks, stated?: string) {
    this.#bytes = bytes;
    this.#stated = stated;
  }

  async *[Symbol.asyncIterator](): AsyncIterator<Buffer> {
    const problem = this.#stated === undefined ? undefined : encodingProblem(this.#stated);
    if (problem) throw new UserError(problem);
    let { head, all, rest } = await peek(this.#bytes, SAMPLE_BYTES);
    // ASCII says nothing of the encoding, so it passes through until a higher byte or a zero byte (UTF-16) comes.
    while (this.#stated === undefined && head.length > 0 && isAscii(head) && !head.includes(0)) {
      yield head;
      ({ head, all, rest } = await peek(rest, 1));
    }
    if (head.length === 0) return;
    // The chunk may end within a character.
    ({ head, all } = await peek(all, head.length + SAMPLE_BYTES));
    this.encoding = encodingOf(head, this.#stated);
    yield* this.encoding.name === UTF_8 ? all : transcode(all, this.encoding.name);
  }
}

async function* transcode(chunks: Chunks, encoding: string): Chunks {
  const decoder = new TextDecoder(encoding, { fatal: true, ignoreBOM: true });
  const decode = (chunk?: Buffer): Buffer => {
    try {
      return Buffer.from(decoder.decode(chunk, { stream: chunk !== undefined }));
    } catch {
      throw new UserError(`It is not ${encoding} text throughout. State its encoding, or save it as UTF-8.`);
    }
  };
  for await (const chunk of chunks) yield decode(chunk);
  yield decode();
}
