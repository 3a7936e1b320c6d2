import { columnsText, readerSentences } from "../../../../tools/readers/phrases.ts";
import type { DiscoveredTable } from "../../../queries/readers.ts";
import { Link, Section } from "../../components/blocks.tsx";
import { When } from "../../components/time.tsx";
import type { Html } from "../../page-request.ts";
import { consumerPath } from "../../paths.ts";

export function Readers({ tables }: { tables: readonly DiscoveredTable[] }): Html | null {
  if (tables.length === 0) return null;
  return (
    <Section id="readers" title="Readers">
      {tables.map((table) => (
        <TableCard {...table} />
      ))}
    </Section>
  );
}

function TableCard(table: DiscoveredTable): Html {
  const { object, discoveredAt, readers } = table;
  const sentences = readerSentences(table, readers);
  return (
    <article class="card object">
      <header>
        <h3>
          <code>{object}</code>
        </h3>
        <p class="muted">
          Discovered <When at={discoveredAt} />
        </p>
      </header>
      {readers.length > 0 && (
        <table class="rows fields readers">
          <thead>
            <tr>
              {["Reader", "Columns", "Consumer"].map((label) => (
                <th scope="col">{label}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {readers.map((reader) => (
              <tr>
                <th scope="row">
                  <code>{reader.name}</code> <span class="tag">{reader.kind}</span>
                </th>
                <td>
                  <span class="label">Columns </span>
                  {columnsText(reader)}
                </td>
                <td>
                  <span class="label">Consumer </span>
                  {reader.consumer === null ? (
                    <span class="muted">Not registered</span>
                  ) : (
                    <Link to={consumerPath(reader.consumer)}>{reader.consumer}</Link>
                  )}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {sentences.length > 0 && (
        <footer>
          {sentences.map((sentence) => (
            <small>{sentence}</small>
          ))}
        </footer>
      )}
    </article>
  );
}
