import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

const FILES = ["theme", "layout", "controls", "status", "lists", "detail", "chart", "actions", "incident"];

/** It is part of each page, so the sign-in form needs nothing else to be open. */
export const STYLESHEET: string = FILES.map((name) =>
  readFileSync(new URL(`styles/${name}.css`, import.meta.url), "utf8"),
)
  .join("")
  .replace(/\s+/g, " ");

/** No script runs, nothing is fetched, and only that stylesheet applies. */
export const CONTENT_SECURITY_POLICY: string = [
  "default-src 'none'",
  `style-src 'sha256-${createHash("sha256").update(STYLESHEET).digest("base64")}'`,
  "img-src data:",
  "form-action 'self'",
  "base-uri 'none'",
  "frame-ancestors 'none'",
].join("; ");
