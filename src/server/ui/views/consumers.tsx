import { countOf, listOf } from "../../../lib/text/format.ts";
import type { ConsumerList } from "../../queries/consumer.ts";
import type { Paging } from "../../queries/paging.ts";
import { Empty, Heading, Pager, PastTheEnd, Link } from "../components/blocks.tsx";
import { Layout } from "../components/layout.tsx";
import { Badge, HEALTH_STYLES } from "../components/status.tsx";
import { consumerPath } from "../paths.ts";
import type { Html } from "../page-request.ts";

export function ConsumersView({ list, paging }: { list: ConsumerList; paging: Paging }): Html {
  return (
    <Layout title="Consumers" section="Consumers">
      <Heading title="Consumers">Whether each can trust what it reads.</Heading>
      {list.total === 0 && (
        <Empty title="No consumers">
          A contract lists them under <code>consumers</code> in its <code>contractd</code> property.
        </Empty>
      )}
      {list.total > 0 && list.consumers.length === 0 && <PastTheEnd />}
      <div class="directory">
        {list.consumers.map(({ consumer, contracts, status }) => (
          <Link to={consumerPath(consumer)} class="card">
            <span>
              <b>{consumer}</b>
              <small>
                {countOf(contracts.length, "contract")}: {listOf(contracts, 3)}
              </small>
            </span>
            <Badge {...HEALTH_STYLES[status]} />
          </Link>
        ))}
      </div>
      <Pager {...paging} more={list.more} total={list.total} />
    </Layout>
  );
}
