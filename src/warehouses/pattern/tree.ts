import type { AST } from "@eslint-community/regexpp";

function childrenOf(node: AST.Node): readonly AST.Node[] {
  if ("alternatives" in node) return node.alternatives;
  if (node.type === "Alternative") return node.elements;
  return node.type === "Quantifier" ? [node.element] : [];
}

/** The node and all beneath it, in the order of the source. */
export function descendantsOf(node: AST.Node): AST.Node[] {
  return [node, ...childrenOf(node).flatMap(descendantsOf)];
}

/** From the parent up to the pattern. */
export function ancestorsOf(node: AST.Node): AST.Node[] {
  return node.parent ? [node.parent, ...ancestorsOf(node.parent)] : [];
}

function lengthOf(node: AST.Node, end: "min" | "max"): number {
  if (node.type === "Assertion") return 0;
  if (node.type === "Backreference") return end === "min" ? 0 : Infinity;
  const lengths = childrenOf(node).map((child) => lengthOf(child, end));
  const total = lengths.reduce((sum, length) => sum + length, 0);
  if (node.type === "Alternative") return total;
  if (node.type === "Quantifier") return total === 0 || node[end] === 0 ? 0 : node[end] * total;
  return lengths.length === 0 ? 1 : Math[end](...lengths);
}

export function hasFixedLength(node: AST.Node): boolean {
  const varies = (part: AST.Node): boolean => part.type === "Quantifier" && part.min !== part.max;
  return lengthOf(node, "min") === lengthOf(node, "max") && !descendantsOf(node).some(varies);
}

export function mayBeEmpty(node: AST.Node): boolean {
  return lengthOf(node, "min") === 0;
}

/** The number of copies that an engine makes of what is repeated. */
export function copiesOf({ min, max }: AST.Quantifier): number {
  return Math.max(1, max === Infinity ? min : max);
}

/** How many parts a node has, once its repeats are written out. */
export function expandedSizeOf(node: AST.Node): number {
  const size = childrenOf(node).reduce((sum, child) => sum + expandedSizeOf(child), 0) || 1;
  return node.type === "Quantifier" ? copiesOf(node) * size : size;
}

/** The largest product of the repeats that are nested in a node. */
export function nestedCopiesOf(node: AST.Node): number {
  const inner = Math.max(1, ...childrenOf(node).map(nestedCopiesOf));
  return node.type === "Quantifier" ? copiesOf(node) * inner : inner;
}
