import { Document, isNode, isScalar, visit } from "yaml";

export interface YamlComment {
  /** The keys and indexes that lead to the value which it stands above. */
  readonly path: readonly (string | number)[];
  readonly lines: readonly string[];
}

const LINE_BREAKERS = /[\p{Cc}\u2028\u2029]/gu;

/** Text that YAML 1.1 tools would misread, such as `no` or `06:00`, is quoted too. */
export function yamlOf(
  value: unknown,
  style: "block" | "flow" = "block",
  comments: readonly YamlComment[] = [],
): string {
  const document = new Document(value, { compat: "yaml-1.1", aliasDuplicateObjects: false });
  visit(document, {
    Seq(_, list) {
      list.flow = style === "flow" || list.items.every(isScalar);
    },
    Map(_, mapping) {
      mapping.flow = style === "flow";
    },
    Scalar(_, scalar) {
      // Escaped, a text stays on one line, and reads the same however it is indented.
      if (String(scalar.value).search(LINE_BREAKERS) >= 0) scalar.type = "QUOTE_DOUBLE";
    },
  });
  for (const { path, lines } of comments) {
    const node = document.getIn(path, true);
    if (isNode(node) && lines.length > 0)
      node.commentBefore = lines.map((line) => ` ${line.replace(LINE_BREAKERS, " ")}`).join("\n");
  }
  return document.toString({ lineWidth: 0, doubleQuotedMinMultiLineLength: Infinity });
}
