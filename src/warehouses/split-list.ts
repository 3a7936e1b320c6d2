/** Splits the inside of a nested type's name at its own commas. `quoted` matches a quoted name or text. */
export function splitList(list: string, quoted: RegExp): string[] {
  const items: string[] = [];
  let [start, depth] = [0, 0];
  for (const { 0: mark, index } of list.matchAll(new RegExp(`${quoted.source}|[(<>),]`, "gs"))) {
    if (mark === "(" || mark === "<") depth += 1;
    if (mark === ")" || mark === ">") depth -= 1;
    if (mark !== "," || depth > 0) continue;
    items.push(list.slice(start, index));
    start = index + 1;
  }
  return [...items, list.slice(start)].map((item) => item.trim()).filter(Boolean);
}
