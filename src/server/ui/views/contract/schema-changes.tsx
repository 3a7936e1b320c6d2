import type { RecordedColumnChange } from "../../../../store/history/columns.ts";
import { Section } from "../../components/blocks.tsx";
import { When } from "../../components/time.tsx";
import type { Html } from "../../page-request.ts";

function describe({ change, type, previousType }: RecordedColumnChange): string {
  if (change === "retyped") return `Changed from ${previousType} to ${type}`;
  return change === "added" ? `Added as ${type}` : `Removed, was ${previousType}`;
}

export function SchemaChanges({ changes }: { changes: readonly RecordedColumnChange[] }): Html {
  return (
    <Section id="schema" title="Schema changes">
      {changes.length === 0 ? (
        <p class="card padded muted">None so far.</p>
      ) : (
        <div class="card">
          <table class="rows">
            <thead>
              <tr>
                {["Column", "Change", "Seen"].map((label) => (
                  <th scope="col">{label}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {changes.map((change) => (
                <tr>
                  <th scope="row">
                    <code>
                      {change.object}.{change.column}
                    </code>
                  </th>
                  <td>{describe(change)}</td>
                  <td>
                    <span class="label">Seen </span>
                    <When at={change.seenAt} />
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </Section>
  );
}
