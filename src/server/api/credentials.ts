import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import type { AccessToken } from "../../config/access.ts";
import { SECOND, SECONDS_PER_DAY } from "../../lib/time/units.ts";

/** The session of someone whom the provider has signed in. It is a random key to a row of the store. */
export const OIDC_COOKIE = "contractd_oidc";
/** The session of someone who has signed in with a token. */
export const SESSION_COOKIE = "contractd_session";
export const SESSION_SECONDS = 7 * SECONDS_PER_DAY;

export function findToken(presented: string, tokens: readonly AccessToken[]): AccessToken | undefined {
  return findMatch(presented, tokens, ({ token }) => token);
}

/**
 * A session is its expiry time, signed with the token. So the cookie doesn't hold the token, every replica can verify
 * it without the store, and replacing a token ends its sessions.
 */
export function newSession(holder: AccessToken, now: Date): string {
  return sessionOf(holder, now.getTime() + SESSION_SECONDS * SECOND);
}

export function findSessionToken(
  presented: string,
  tokens: readonly AccessToken[],
  now: Date,
): AccessToken | undefined {
  const end = Number.parseInt(presented);
  return end > now.getTime() ? findMatch(presented, tokens, (holder) => sessionOf(holder, end)) : undefined;
}

function sessionOf({ token }: AccessToken, end: number): string {
  return `${end}.${createHmac("sha256", token).update(`contractd session ${end}`).digest("base64url")}`;
}

/** Takes constant time: digests have one length, and every token is compared. */
function findMatch(
  presented: string,
  tokens: readonly AccessToken[],
  proofOf: (holder: AccessToken) => string,
): AccessToken | undefined {
  const digest = sha256(presented);
  const [match] = tokens.filter(
    (holder) => timingSafeEqual(sha256(proofOf(holder)), digest) && holder.token !== "",
  );
  return match;
}

function sha256(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
