export type Audience = "owner" | "escalation" | "consumer" | "operator";

export interface Recipient {
  /** A name in the registry, or a channel's `personal.storedAs`. Ask `channelOf` what it can do. */
  readonly channel: string;
  /** Only its channel knows what this means. */
  readonly address: string;
}

export interface Fact {
  readonly label: string;
  readonly text: string;
}

/** One failing check, or one item of a digest. */
export interface Finding {
  readonly title: string;
  readonly text: string;
  readonly facts: readonly Fact[];
  readonly sql?: string;
}

/** What to say, as plain text of any length. Each channel escapes it, and shortens it to its own limits. */
export interface Message {
  /** Sets the icon and colour, and triggers or resolves a page. */
  readonly state: "open" | "acknowledged" | "resolved" | "info";
  /** Set where it is resolved without a repair, which must not look like good news. */
  readonly unrepaired?: "agedOut" | "closed";
  readonly severity: "error" | "warning";
  readonly title: string;
  readonly summary: string;
  readonly facts: readonly Fact[];
  readonly findings: readonly Finding[];
  /** Whom to mention. A notifier skips those that its channel's `parseMention` would not give. */
  readonly mentions: readonly string[];
  /** Whether to offer acknowledging and snoozing the notification's incident. */
  readonly actionable: boolean;
  /** Whether to offer marking its anomalies as expected, too. */
  readonly hasAnomalies?: true;
  /** Where the status page says more. It is added on delivery, from `http.publicUrl`. */
  readonly link?: { readonly label: string; readonly url: string };
}

/** One message for one recipient, committed with the change that caused it and delivered from the outbox. */
export interface Notification {
  /** A recipient's first notification in a thread starts it, and later ones are replies, delivered in order. */
  readonly thread: string;
  readonly incidentId: string | null;
  readonly audience: Audience;
  readonly recipient: Recipient;
  /** Why it is sent, in a word: `opened`, `joined`, `resolved` and so on. */
  readonly reason: string;
  readonly message: Message;
}
