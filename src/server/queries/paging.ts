export interface Paging {
  readonly limit: number;
  readonly offset: number;
}

export interface PageInfo {
  readonly total: number;
  readonly more: boolean;
}

/** For a list too long to count: `read` is asked for one item more than is shown. */
export async function peekPage<Item>(
  { limit, offset }: Paging,
  read: (paging: Paging) => Promise<Item[]>,
): Promise<{ items: Item[]; more: boolean }> {
  const found = await read({ limit: limit + 1, offset });
  return { items: found.slice(0, limit), more: found.length > limit };
}

export function pageOf<Item>(all: readonly Item[], { limit, offset }: Paging): PageInfo & { items: Item[] } {
  return { items: all.slice(offset, offset + limit), total: all.length, more: offset + limit < all.length };
}

/** With neither `limit` nor `offset`, all the items and no word of pages. */
export function pageIfLimited<Item>(
  all: readonly Item[],
  { limit, offset }: Partial<Paging>,
): Partial<PageInfo> & { items: readonly Item[] } {
  if (limit === undefined && offset === undefined) return { items: all };
  return pageOf(all, { limit: limit ?? Infinity, offset: offset ?? 0 });
}
