import { formatDuration } from "../../../../lib/text/format.ts";
import type { CheckSummary } from "../../../queries/checks.ts";
import type { FieldTerms, ObjectTerms } from "../../../queries/terms.ts";
import { Facts, separated, Link } from "../../components/blocks.tsx";
import { Icon } from "../../components/icon.tsx";
import { Mark, styleOfResult } from "../../components/status.tsx";
import { consumerPath, elementAnchor } from "../../paths.ts";
import type { Html } from "../../page-request.ts";

export function Fields({
  name,
  physicalName,
  physicalNames,
  description,
  grain,
  filter,
  window,
  deprecated,
  fields,
  measures,
  states,
}: ObjectTerms & { states: readonly CheckSummary[] }): Html {
  const failures = states.filter(({ object, status }) => object === name && status === "fail");
  return (
    <article class="card object" id={elementAnchor({ object: name, property: null })}>
      <header>
        <h3>
          <code>{name}</code> {deprecated && <span class="tag">deprecated</span>}
        </h3>
        {description && <p class="muted">{description}</p>}
        <Facts
          of={[
            ["Table", physicalName !== name && <code>{physicalName}</code>],
            ...Object.entries(physicalNames).map(
              ([type, table]) => [`Table on ${type}`, <code>{table}</code>] as const,
            ),
            ["Grain", grain],
            ...measures.map(
              (each) =>
                [
                  `Measure ${each.name}`,
                  each.transformLogic ? <code>{each.transformLogic}</code> : "Not defined",
                ] as const,
            ),
            ["Only rows where", filter && <code>{filter}</code>],
            [
              "Window",
              window && (
                <>
                  the last {formatDuration(window.lastSeconds)} of <code>{window.column}</code>
                  {window.sweepSeconds !== null &&
                    `, and the whole table every ${formatDuration(window.sweepSeconds)}`}
                </>
              ),
            ],
          ]}
        />
      </header>
      {fields.length > 0 && (
        <table class="rows fields">
          <thead>
            <tr>
              {["Field", "Meaning", "Used by"].map((label) => (
                <th scope="col">{label}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {fields.map((field) => (
              <Field
                field={field}
                object={name}
                failure={failures.find(({ property }) => property === field.name)}
              />
            ))}
          </tbody>
        </table>
      )}
    </article>
  );
}

interface FieldProps {
  readonly field: FieldTerms;
  readonly object: string;
  /** The worst of its checks that fail. */
  readonly failure: CheckSummary | undefined;
}

function Field({ field, object, failure }: FieldProps): Html {
  const { name, physicalName, type, required, classification, description, usedBy } = field;
  return (
    <tr id={elementAnchor({ object, property: name })}>
      <th scope="row">
        <code>{name}</code> {failure && <Mark {...styleOfResult(failure)} />}
        <small>
          {[type, required && "required", field.deprecated && "deprecated"].filter(Boolean).join(" · ")}
        </small>
      </th>
      <td>
        {description ?? <span class="muted">Not described</span>}{" "}
        {classification && (
          <span class="tag">
            {classification.toLowerCase() !== "public" && <Icon name="lock" />}
            {classification}
          </span>
        )}
        <Facts
          of={[
            [
              "Column",
              name.split(".").at(-1) !== physicalName && !name.endsWith("]") && <code>{physicalName}</code>,
            ],
            ["Unit", field.unit],
            ["Filled when", field.populatedWhen],
            ["NULL means", field.nullMeans],
            ["Doesn’t mean", field.notMeaning],
          ]}
        />
      </td>
      <td class="used-by">{separated(usedBy.map((each) => <Link to={consumerPath(each)}>{each}</Link>))}</td>
    </tr>
  );
}
