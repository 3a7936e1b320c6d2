import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { clearProgress, withProgress } from "../../src/lib/progress.ts";

beforeEach(() => void vi.useFakeTimers().stubEnv("TERM", "xterm"));
afterEach(() => void vi.useRealTimers().unstubAllEnvs());

async function framesOf(milliseconds, terminal, label = "Checking") {
  const frames = [];
  const work = async (progress) => {
    progress(3, 1200);
    await vi.advanceTimersByTimeAsync(milliseconds);
    throw new Error("the work's own");
  };
  const write = (text) => frames.push(text.replace("\r\u001b[K", ""));
  await expect(withProgress(label, work, { write, ...terminal })).rejects.toThrow("the work's own");
  return frames;
}

test("a terminal sees the count and the time, on a line that is wiped even after a failure", async () => {
  const frames = await framesOf(2000, { isTTY: true, columns: 80 });
  expect(frames.slice(-2)).toEqual([expect.stringContaining("Checking: 3 of 1,200 done (2s)"), ""]);
});

test("the line stays text, and never wraps", async () => {
  const [frame] = await framesOf(1000, { isTTY: true, columns: 20 }, "a\u001b[2J\nlong name of a file");
  expect(frame).toMatch(/^. a\\u001b\[2J long …$/);
});

test("the line makes way for other output, and comes back", async () => {
  let screen = "";
  const write = (text) => (screen += text);
  const work = async () => {
    await vi.advanceTimersByTimeAsync(1000);
    clearProgress();
    write("a line of the log\n");
    await vi.advanceTimersByTimeAsync(100);
  };
  await withProgress("Checking", work, { isTTY: true, columns: 80, write });
  const [first, second] = screen.split("\n").map((line) => line.split("\r\u001b[K"));
  expect(first.at(-1)).toBe("a line of the log");
  expect(second).toEqual(["", expect.stringContaining("Checking"), ""]);
});

test("quick work and pipes show nothing", async () => {
  expect(await framesOf(300, { isTTY: true })).toEqual([]);
  expect(await framesOf(5000, { isTTY: false })).toEqual([]);
});
