import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { createValidator } from "../../../src/tools/gate/validator.ts";
import { contractFrom, own, tableOf } from "../../support/contract.ts";
import { AMOUNT, badRows, gate, ID, ORDERS, failedChecks } from "./support.ts";

describe("a file as people save it", () => {
  const body = tableOf([
    "name: who, logicalType: string, enum: [{ value: Zoë €}, { value: 'Lee, Ann' }]",
    "name: amount, logicalType: number, logicalTypeOptions: { minimum: 0, maximum: 2 }",
  ]);
  const clean = 'who,amount\nZoë €,1.5\n"Lee, Ann",-0.5\nBo,2\n';
  const utf16 = Buffer.from(`\uFEFF${clean.replace(/,(?! )/g, "\t")}`, "utf16le");

  it.each([
    ["a byte-order mark and Windows line ends", `\uFEFF${clean.replaceAll("\n", "\r\n")}`],
    ["mixed line ends, and none at the end", clean.replace("5\n", "5\r\n").trim()],
    ["old Mac line ends", clean.replaceAll("\n", "\r")],
    ["Windows-1252", Buffer.from(clean.replace("€", "\x80"), "latin1")],
    ["UTF-16 with tabs", utf16],
    ["semicolons and decimal commas", "sep=;\nwho;amount\nZoë €;1,5\nLee, Ann;-0,5\nBo;2\n"],
    ["another case and order, and an extra column", 'AMOUNT,x, Who\n1.5,,Zoë €\n-0.5,,"Lee, Ann"\n2,,Bo\n'],
    ["a title and empty rows", `Orders in March\n\n${clean.replace("\nBo", "\n\n,\nBo")},\n`],
    ["empty rows in quotes or of tabs, and DOS's end mark", `${clean}"",""\n\t\n\x1a`],
    ["a label and a figure above the header", `Rows,3\n${clean}`],
    ["dates above the header", `Made,2030-01-01\nSent,2030-01-02\n${clean}`],
    ["gzip", gzipSync(clean)],
  ])("gives the same result with %s", async (_, content) => {
    const gated = await gate(body, content, { step: 19 });
    expect(gated.rows).toBe(3);
    expect(badRows(gated)).toEqual({
      2: ["t.amount.range"],
      3: [expect.stringContaining("t.who.invalidValues")],
    });
    expect(gated.out).toContain("Zoë €");
  });
});

it("keeps quotes, spaces and line breaks as they were, and loses no row to a broken one", async () => {
  const good = ['"a ""x""\r\nb",1.50\n', " c , 2 \n", '5" nail,1e3\n', '"g",\n'];
  const gated = await gate(ORDERS, `id,amount\n${good[0]}d\n${good[1]}e,1,2\n"f,1\n${good[2]}${good[3]}`);
  expect(gated).toMatchObject({ rows: 7, accepted: 4, out: `id,amount\n${good.join("")}` });
  expect(failedChecks(gated)).toEqual({ "t.parse": 3 });
  expect(gated.rejects).toContain(
    `,,4,"The row can't be parsed: it has 3 fields, and the header has 2 (t.parse)","e,1,2"`,
  );
  expect(gated.rejects).toMatch(/^,,5,.*not closed.*,"""f,1"$/m);
});

it("copies a row that ends in a delimiter as it is, and lists a rejected one under the header's columns", async () => {
  const gated = await gate(ORDERS, 'id,amount\na,1,\nb,-1,""\n');
  expect(gated.out).toBe("id,amount\na,1,\n");
  expect(gated.rejects).toMatch(/^b,-1,2,"amount is below/m);
});

it("rejects the header of a second file that was joined to the first", async () => {
  const gated = await gate(tableOf([ID]), "id,note\na,x\nid,note\n\uFEFFid,note\nb,y\n");
  expect(gated).toMatchObject({ rejected: 2, out: "id,note\na,x\nb,y\n" });
  expect(gated.rejects).toContain("it repeats the header");
});

it("rejects a row with a damaged character, and reads the others as UTF-8", async () => {
  const content = Buffer.concat([
    Buffer.from("id,amount\néé,1\nb"),
    Buffer.from([0xff]),
    Buffer.from(",2\n"),
  ]);
  expect(await gate(ORDERS, content)).toMatchObject({ rejected: 1, out: "id,amount\néé,1\n" });
});

it.each([
  ["logicalType: integer", ["1", "-7", "2.0", "9007199254740993"], ["1.5", "0x10", "1_000", "x"]],
  ["physicalType: smallint", ["32767"], ["32768"]],
  ["physicalType: 'decimal(4,2)'", ["99.99", "1.500", "0E-9", "1.250e1"], ["100", "1.005", "1e2", "1.5e-2"]],
  [
    "logicalType: timestamp",
    ["2030-01-01T10:00+14:00"],
    ["2030-01-01T10:00+25:00", "2030-01-01T10:00+01:60"],
  ],
  ["physicalType: varchar(2)", ["😀😀"], ["abc"]],
  ["logicalType: boolean", ["TRUE", "no", "1"], ["2"]],
  ["logicalType: date", ["2028-02-29"], ["2030-02-29", "2030-01-01 10:00", "infinity"]],
])("checks each value by %s", async (type, good, bad) => {
  const gated = await gate(tableOf([`name: v, ${type}`]), ["v", ...bad, ...good, ""].join("\n"));
  expect(gated.out).toBe(["v", ...good, ""].join("\n"));
});

describe("what is ambiguous", () => {
  const messageOf = ({ results }) => results.find(({ status }) => status === "fail").message;

  it("is named for a date with no format", async () => {
    const gated = await gate(tableOf(["name: day, logicalType: date"]), "day\n03/04/2030\n");
    expect(messageOf(gated)).toMatch(/03\/04\/2030 is ambiguous.*Give the property a format/);
  });

  it("is named for a number that may be grouped", async () => {
    const gated = await gate(tableOf([ID, AMOUNT]), "id;amount\na;1.234\nb;2,5\n");
    expect(badRows(gated)).toEqual({ 1: ["t.amount.type"] });
    expect(messageOf(gated)).toContain("thousands separator");
  });

  it.each([
    ["date", "dd/MM/yyyy", "03/04/2030", "04/03/2030", "31/04/2030"],
    ["date", "%m/%d/%y", "4/3/30", "3/4/30", "13/4/30"],
    ["date", "yyyyMMdd", "20300403", "20300304", "2030043"],
    [
      "timestamp",
      "d MMM yyyy h:mm a",
      "1 Apr 2030 12:05 am",
      "31 March 2030 11:59 PM",
      "1 Apr 2030 13:00 pm",
    ],
  ])("is settled by a format, for the validator too: %s as %s", async (type, format, ...values) => {
    const body = tableOf([
      `name: v, logicalType: ${type}, logicalTypeOptions: { format: "${format}", minimum: 2030-04-01 }`,
    ]);
    const { report } = createValidator(contractFrom(body)).validateAll(values.map((v) => ({ v })));
    const expected = { 2: ["t.v.range"], 3: ["t.v.type"] };
    expect(badRows(await gate(body, ["v", ...values].join("\n")))).toEqual(expected);
    expect(badRows(report)).toEqual(expected);
  });
});

it.each([
  ["rows above the header", "1,2\n2,-3\nid,amount\n3,4\n", "line 2 looks like a row"],
  ["a workbook", Buffer.from("504b030414000000", "hex"), "It is a workbook or an archive"],
  [
    "gzip that is cut short",
    gzipSync("id,amount\na,1\n").subarray(0, -6),
    "can't be read: unexpected end of file",
  ],
])("refuses %s", async (_, content, message) => {
  await expect(gate(ORDERS, content)).rejects.toThrow(message);
});

it.each([
  ["", "yyyyMMdd", "20300110", "20300230"],
  ["logicalType: integer, ", "yyyyMMdd", 20300110, 20300230],
  ["logicalType: number, ", "epochSeconds", 1894266000.5, 1894266000000],
  ["logicalType: string, ", "iso8601", "2030-01-10T09:00+01:00", "10/01/2030"],
])("rejects a value that is no time, as the row validator does: %s%s", async (type, format, good, bad) => {
  const body = tableOf([`name: a, ${type}${own(`timeFormat: ${format}`)}`]);
  expect(badRows(await gate(body, `a\n${good}\n${bad}\n`))).toEqual({ 2: ["t.a.timeFormat"] });
  const { report } = createValidator(contractFrom(body)).validateAll([{ a: good }, { a: bad }]);
  expect(failedChecks(report)).toEqual({ "t.a.timeFormat": 1 });
});

it("reads a date by its timeFormat", async () => {
  const body = tableOf([`name: a, logicalType: date, ${own("timeFormat: MM/dd/yyyy")}`]);
  expect(badRows(await gate(body, "a\n01/13/2030\n13/01/2030\n"))).toEqual({ 2: ["t.a.type"] });
});
