/** What the name of a column or a table suggests. The data must agree before any rule is proposed. */

function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.split(/\s+/));
}

const PERSONAL_OR_SECRET = wordSet(
  `name firstname lastname surname username user login email mail phone mobile address street ip ssn passport iban
   account password secret token key hash comment note by owner author assignee manager employee patient
   birth dob zip postcode postal gender sex race ethnicity religion diagnosis disease medication salary income
   tel telephone fax addr pwd passwd passcode pin otp credential dni nino cpf nationality citizenship marital
   sexual sexuality disability pregnancy hiv blood allergy symptom illness political criminal wage`,
);

/** As in `fullname`, `apikey` or `homephone`, where no case or underscore parts the words. */
const PRIVATE_ENDING = /(name|mail|phone|address|password|secret|token|apikey|accesskey)s?$/;

/** A column that ends in one of these names a person. `customer_type` does not. */
const PEOPLE = wordSet(
  `customer client contact person member agent rep representative salesperson approver reviewer operator driver
   courier cashier clerk staff doctor physician nurse teacher student buyer seller sender recipient payer payee
   holder guest handler lead analyst engineer technician creator editor requester reporter supervisor who`,
);

const IDENTIFIER_ENDINGS = wordSet("key pk sk code no nr num number ref sku isbn");
const POSITIONS = wordSet("line position pos seq sequence index item version");
const MEASURES = wordSet("amount total price cost revenue value fee");
const DIMENSIONS = wordSet(
  "country region market store shop site warehouse channel source platform type kind category status currency",
);
const CATEGORIES = wordSet(
  `state stage phase tier level plan method mode class group segment priority severity rating grade size color colour
   unit reason result outcome action event language locale department brand device browser os medium format code flag`,
);

const TIME_WORD = /^(at|on|day|dt|dttm|ds|ts|epoch|.*(date|time|timestamp))$/;
const TIME_ENDINGS = wordSet("created updated modified loaded ingested inserted synced received");

/** Prefixes of a table's name that say where it is in a warehouse, and not what it holds. */
const LAYERS = wordSet("dim d fact fct f stg staging raw src base int tbl t ref");

/** Times in a row's life other than its arrival. */
const OTHER_TIME =
  /^(birth|born|dob$|due$|expir|until$|to$|end|schedul|plan|requir|expect|promis|deadline|next$|delet|cancel|hire)/;

/**
 * What a column of times stands for, the best for monitoring first. An update moves a row to a later day, so that
 * column's past can't be counted.
 */
export const TIME_ROLES = ["load", "creation", "event", "update"] as const;
export type TimeRole = (typeof TIME_ROLES)[number];

/** A name in lower-case words, whether it is in snake case or camel case. */
function wordsOf(name: string): string[] {
  return name
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .split(/[^\p{L}]+/u)
    .filter(Boolean);
}

/** The word, and what it may be the plural of. */
function singularsOf(word: string): string[] {
  return [word, word.replace(/s$/, ""), word.replace(/es$/, ""), word.replace(/ies$/, "y")];
}

function hasWord(name: string, words: ReadonlySet<string>): boolean {
  return wordsOf(name)
    .flatMap(singularsOf)
    .some((word) => words.has(word));
}

function endsIn(name: string, words: ReadonlySet<string>): boolean {
  return words.has(wordsOf(name).at(-1) ?? "");
}

/** A column of names or secrets may have few values too, and they must not be copied into a contract. */
export function soundsPrivate(column: string): boolean {
  return (
    hasWord(column, PERSONAL_OR_SECRET) ||
    wordsOf(column).some((word) => PRIVATE_ENDING.test(word)) ||
    endsIn(column, PEOPLE)
  );
}

/** Also `orderid`, but not `paid` or `valid`. */
export function soundsLikeId(column: string): boolean {
  const last = wordsOf(column).at(-1) ?? "";
  return last.endsWith("id") && !/(paid|valid|void|grid|bid|liquid|solid|hybrid|android|acid)$/.test(last);
}

/** Wider than an id: a code or a number may identify a row too. */
export function soundsLikeKey(column: string): boolean {
  return soundsLikeId(column) || endsIn(column, IDENTIFIER_ENDINGS);
}

export function soundsLikePosition(column: string): boolean {
  return endsIn(column, POSITIONS);
}

export function soundsLikeMeasure(column: string): boolean {
  return endsIn(column, MEASURES);
}

export function soundsLikeDimension(column: string): boolean {
  return hasWord(column, DIMENSIONS);
}

export function soundsLikeCategory(column: string): boolean {
  return soundsLikeDimension(column) || endsIn(column, CATEGORIES);
}

export function soundsLikeTime(column: string): boolean {
  const words = wordsOf(column);
  return words.some((word) => TIME_WORD.test(word)) || endsIn(column, TIME_ENDINGS);
}

/** Nothing for a time that is no arrival, such as a birth date or a due date. */
export function timeRoleOf(column: string): TimeRole | undefined {
  const has = (start: RegExp): boolean => wordsOf(column).some((word) => start.test(word));
  if (has(/^(load|ingest|sync|insert|etl$|extract|import|batch|partitiontime$)/)) return "load";
  if (has(OTHER_TIME)) return undefined;
  if (has(/^(updat|modif|chang)/)) return "update";
  return has(/^(creat|receiv)/) ? "creation" : "event";
}

/** How a column names a table's rows: `whole` as `customer_id` does `dim_customers`, `end` as `billing_customer_id` does. */
export function howItNames(column: string, table: string): "whole" | "end" | undefined {
  const all = wordsOf(table);
  const start = all.findIndex((word) => !LAYERS.has(word));
  const entities = singularsOf(all.slice(Math.max(start, 0)).join("")).filter(Boolean);
  if (!soundsLikeKey(column)) return undefined;
  const words = wordsOf(column);
  // A name such as `customerid` has its ending in the same word.
  const stem = endsIn(column, IDENTIFIER_ENDINGS)
    ? words.slice(0, -1)
    : words.with(-1, words.at(-1)?.replace(/(uu|gu)?id$/, "") ?? "");
  const at = stem.findIndex((_, from) => entities.includes(stem.slice(from).join("")));
  if (at < 0) return undefined;
  return at === 0 ? "whole" : "end";
}

/** `id` or `order_id` in `orders`. */
export function isOwnKeyName(column: string, table: string): boolean {
  const isBare = /^_?(id|uuid|guid|pk)$/i.test(column);
  return isBare || howItNames(column, table) === "whole";
}

export function soundsLikeParent(column: string): boolean {
  return /^(parent id|manager id|reports to)$/.test(wordsOf(column).join(" "));
}
