import { DateTime } from "luxon";
import { expect, it } from "vitest";
import { parseTimeFormat } from "../../../src/lib/time/time-format.ts";

const two = (number) => String(number).padStart(2, "0");

it.each(["yyyyMMdd", "dd/MM/yyyy", "MM.dd.yy", "dd MMM yyyy"])(
  "%s takes just the days of the calendar",
  (name) => {
    const valid = new RegExp(parseTimeFormat(name).valid);
    const names = "Xxx Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec Xxx".split(" ");
    for (const year of [2000, 2028, 2030, ...(name.includes("yyyy") ? [1900, 2100, 2400] : [])])
      for (let month = 0; month <= 13; month += 1)
        for (let day = 0; day <= 32; day += 1) {
          const parts = { yyyy: year, yy: two(year % 100), MMM: names[month], MM: two(month), dd: two(day) };
          const text = name.replace(/y+|M+|d+/g, (letters) => parts[letters]);
          expect(valid.test(text), text).toBe(DateTime.utc(year, month, day).isValid);
        }
  },
);

it.each([
  "",
  "epoch",
  "yyyyMM",
  "M/d/yyyy",
  "%-d/%m/%Y",
  "dd MMMM yyyy",
  "yyyyMMdd hh a",
  "yyyyMMddX",
  "yyyyMMddHHX'x'",
])("refuses %j", (name) => expect(parseTimeFormat(name)).toBeUndefined());

it("reads strftime's codes, and letters in either case", () => {
  for (const name of ["%Y-%m-%d %H:%M:%S", "YYYY-MM-DD HH:MM:SS"])
    expect("2030-01-10 23:59:07").toMatch(new RegExp(parseTimeFormat(name).valid));
});
