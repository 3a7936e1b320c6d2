/** A name, or the parts of a qualified one. Trino ignores the case of a name even in quotes. */
export function quoteName(...parts: readonly string[]): string {
  return parts.map((part) => `"${part.replaceAll('"', '""')}"`).join(".");
}

export function quoteText(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}
