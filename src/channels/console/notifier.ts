import { promisify } from "node:util";
import { clearProgress } from "../../lib/progress.ts";
import type { Notifier } from "../notifier.ts";
import { renderCard } from "./render.ts";

export function consoleNotifier(stream: NodeJS.WriteStream): Notifier {
  const write = promisify<string>(stream.write.bind(stream));
  return {
    async deliver({ id, message, recipient, isEdit, now }) {
      if (isEdit) return undefined;
      const screen = stream.isTTY
        ? { columns: stream.columns, color: stream.hasColors() }
        : { columns: 100, color: false };
      clearProgress();
      await write(renderCard(message, recipient.address, now, screen));
      return { id };
    },
  };
}
