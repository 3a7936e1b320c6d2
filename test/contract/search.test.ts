import { expect, it } from "vitest";
import { parseContract } from "../../src/contract/parse.ts";
import { elementsMatching, searchTextOf } from "../../src/contract/search.ts";

const contract = parseContract(
  `
apiVersion: v3.1.0
kind: DataContract
id: shop
version: 1.0.0
status: active
domain: sales
team: { name: Checkout, members: [{ username: jd, name: Jane Doe }] }
schema:
  - name: orders
    physicalName: fct_sales
    properties:
      - { name: amount, physicalName: AMT }
      - { name: address, logicalType: object, properties: [{ name: city, physicalName: town }] }
`,
  "shop.yaml",
).contract!;

it.each([
  ["orders", ["orders"]],
  ["FCT_", ["orders"]],
  ["amt", ["orders.amount"]],
  ["fct_sales.amt", ["orders.amount"]],
  ["orders.amount", ["orders.amount"]],
  ["town", ["orders.address.city"]],
  ["checkout", []],
  ["jane", []],
])("a search for %s finds the contract, and leads to %j", (word, elements) => {
  expect(searchTextOf(contract).toLowerCase()).toContain(word.toLowerCase());
  const found = elementsMatching(contract, [word]);
  expect(found.map(({ object, property }) => [object, property].filter(Boolean).join("."))).toEqual(elements);
});
