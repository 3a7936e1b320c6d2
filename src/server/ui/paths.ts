// Each path is from the page's root, and has no leading slash.

type Query = Readonly<Record<string, string | number | undefined>>;

// Stands in for the origin while a path is parsed, and is never contacted.
const DUMMY_ORIGIN = "http://localhost/";

export function contractPath(
  { contract, major, server }: { contract: string; major?: number; server?: string },
  action: string = "",
): string {
  return withQuery(`contracts/${encodeURIComponent(contract)}${action}`, { major, server });
}

/** The id of an object's or a property's entry on its contract's page. */
export function elementAnchor({ object, property }: { object: string; property: string | null }): string {
  return encodeURIComponent(property === null ? `object-${object}` : `field-${object}.${property}`);
}

export function incidentPath(id: string): string {
  return `incidents/${encodeURIComponent(id)}`;
}

export function consumerPath(name: string): string {
  return `consumers/${encodeURIComponent(name)}`;
}

/** Sets these parameters, drops those that are undefined, and keeps the rest. */
export function withQuery(path: string, query: Query): string {
  const url = new URL(`./${path}`, DUMMY_ORIGIN);
  for (const [name, value] of Object.entries(query)) {
    if (value === undefined) url.searchParams.delete(name);
    else url.searchParams.set(name, String(value));
  }
  return url.pathname.slice(1) + url.search;
}

export function rootOf(url: string): string {
  return "../".repeat(new URL(url).pathname.split("/").length - 2) || "./";
}
