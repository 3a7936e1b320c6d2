export function quoteName(...path: readonly string[]): string {
  return path.map((name) => `\`${name.replaceAll("`", "``")}\``).join(".");
}

/** Spark replaces `${…}` with a variable's value before it reads the SQL, also inside a string. */
export function quoteText(text: string): string {
  const escaped = text
    .replace(/['\\]/g, "\\$&")
    .replace(/\p{Cc}|\$(?=\{)/gu, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return `'${escaped}'`;
}
