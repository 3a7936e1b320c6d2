import type { Child } from "hono/jsx";
import { formatNumber } from "../../../lib/text/format.ts";
import type { Html } from "../page-request.ts";
import { Icon } from "./icon.tsx";

const MAX_UNFOLDED = 5;

/** A long list shows its start, and folds the rest away. */
export function FoldedList({ items }: { items: readonly Child[] }): Html {
  const shown = items.length > MAX_UNFOLDED + 1 ? MAX_UNFOLDED : items.length;
  return (
    <div class="folded">
      <ul>{items.slice(0, shown)}</ul>
      {shown < items.length && (
        <details>
          <summary>
            {formatNumber(items.length - shown)} more <Icon name="chevron" />
          </summary>
          <ul>{items.slice(shown)}</ul>
        </details>
      )}
    </div>
  );
}
