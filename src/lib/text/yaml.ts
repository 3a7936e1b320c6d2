import { Document, isNode, isScalar, type Scalar, visit } from "yaml";

export interface YamlComment {
  /** The keys and indexes that lead to the value which it stands above. */
  readonly path: readonly (string | number)[];
  readonly lines: readonly string[];
}

const LINE_BREAKERS = /[\p{Cc}\u2028\u2029]/gu;

const PRINTING = { lineWidth: 0, doubleQuotedMinMultiLineLength: Infinity };

/** Text that YAML 1.1 tools would misread, such as `no` or `06:00`, is quoted too. */
function documentOf(value: unknown, isFlow: boolean, typeOfLines: (text: string) => Scalar.Type): Document {
  const document = new Document(value, { compat: "yaml-1.1", aliasDuplicateObjects: false });
  visit(document, {
    Seq(_, list) {
      list.flow = isFlow || list.items.every(isScalar);
    },
    Map(_, mapping) {
      mapping.flow = isFlow;
    },
    Scalar(_, scalar) {
      const text = String(scalar.value);
      if (text.search(LINE_BREAKERS) >= 0) scalar.type = typeOfLines(text);
    },
  });
  return document;
}

/** A value to put into a file. Escaped, a text stays on one line, and reads the same however it is indented. */
export function yamlOf(value: unknown, style: "block" | "flow" = "block"): string {
  return documentOf(value, style === "flow", () => "QUOTE_DOUBLE").toString(PRINTING);
}

/** Editors trim the ends of lines and of files, which would change a block that has white space there. */
export function fitsBlock(text: string): boolean {
  const lines = text.split("\n");
  return (
    text === text.trim() && lines.every((line) => line === line.trimEnd() && line.search(LINE_BREAKERS) < 0)
  );
}

/** A whole file, in which SQL and descriptions keep their lines. */
export function yamlFileOf(value: unknown, comments: readonly YamlComment[] = []): string {
  const document = documentOf(value, false, (text) => (fitsBlock(text) ? "BLOCK_LITERAL" : "QUOTE_DOUBLE"));
  for (const { path, lines } of comments) {
    const node = document.getIn(path, true);
    if (isNode(node) && lines.length > 0)
      node.commentBefore = lines.map((line) => ` ${line.replace(LINE_BREAKERS, " ")}`).join("\n");
  }
  return document.toString(PRINTING);
}
