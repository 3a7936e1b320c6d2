import { hash } from "node:crypto";

// Both digests are stored and compared across releases, so their output must never change.

function sha256(value: unknown, encoding: "hex" | "base64url"): string {
  return hash("sha256", JSON.stringify(value), encoding);
}

/** 22 characters, to detect that the inputs of a cached value have changed. */
export function shortDigest(value: unknown): string {
  return sha256(value, "base64url").slice(0, 22);
}

/** 32 hexadecimal digits that every replica computes alike, and that PostgreSQL accepts as a UUID. */
export function digestOf(...parts: readonly unknown[]): string {
  return sha256(parts, "hex").slice(0, 32);
}

/** That digest, written as a UUID. */
export function uuidOf(...parts: readonly unknown[]): string {
  return digestOf(...parts).replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}
