import type { z } from "zod";
import type { Logger } from "../lib/logger.ts";
import type { Notifier } from "./notifier.ts";

/**
 * All that the rest of contractd knows about one way of sending alerts.
 *
 * Every descriptor is loaded to parse a contract. So its file imports zod only as a type, and loads its notifier
 * and any client library with `import()`.
 */
export interface Channel<Key extends string = string, Settings = unknown> {
  /** Its name for people, on the status page and in errors. */
  readonly label: string;
  readonly traits: ChannelTraits;
  /** Its section of the configuration. A channel without one is always on. */
  readonly settings?: SettingsSection<Key, Settings>;
  /** How `operators`, an escalation step or a consumer names a recipient. */
  readonly contact?: ContactSyntax;
  /** How a contract's `support` entry names a recipient, other than as a contact. */
  readonly support?: SupportSyntax;
  /** How it reaches an owner of whom only the email address is known. */
  readonly personal?: PersonalMessages;
  /** Reads an owner's username as someone to mention. The notifier finds the result in `Message.mentions`. */
  parseMention?(username: string): string | undefined;
  /**
   * For a channel whose addresses are the names of entries in its settings: those names. Each entry fails apart
   * from the others, and is shown as `CHANNEL:NAME`.
   */
  endpoints?(settings: Settings): readonly string[];
  /** Says why these settings forbid sending to an address, if they do. */
  addressProblem?(address: string, settings: Settings): string | undefined;
  /** For `doctor`. It tries the settings, alerts nobody and never rejects. */
  checkHealth?(settings: Settings): Promise<HealthCheck[]>;
  /** Called once, or once for each of its `endpoints`. */
  loadNotifier(settings: Settings, context: NotifierContext): Promise<Notifier>;
  /** Takes what people do to an alert, such as pressing a button, until the context's signal aborts. */
  receiveActions?(settings: Settings, context: ActionContext): Promise<void>;
}

export interface ChannelTraits {
  /**
   * Who gets its messages. Until a channel for `people` is configured, their alerts are printed. `programs` are
   * also sent each acknowledgement. What goes to `nobody` is not shown as delivered.
   */
  readonly reaches: "people" | "programs" | "nobody";
  /** Whether a thread's first message is edited to show the present state. */
  readonly editable: boolean;
  /** Whether a burst of notifications goes out as one digest. */
  readonly digests: boolean;
  /** The least number of seconds between two messages to one recipient. */
  readonly pace: number;
  /** How many of its recipients a replica sends to at once. */
  readonly concurrency: number;
}

/** `Parsed` is the section as its schema reads it, and `Settings` is what the channel works with. */
export interface SettingsSection<Key extends string, Settings, Parsed = unknown> {
  /** Its key in the configuration file and in `Config`. */
  readonly key: Key;
  /** The setting that must be written in the section, and turns the channel off where it is empty. */
  readonly enabledBy?: string;
  schema(types: SettingTypes): z.ZodType<Parsed>;
  /** What is wrong between values that are each valid alone. */
  check?(parsed: Parsed): SettingProblem[];
  /** Values to redact, beyond the passwords in URLs and the settings that are named like secrets. */
  secrets?(parsed: Parsed): string[];
  /** Gives nothing where the channel is off. */
  resolve(parsed: Parsed): Settings | undefined;
}

/** zod and the configuration's common types, passed in so that a descriptor need not load them. */
export interface SettingTypes {
  readonly z: typeof z;
  readonly text: z.ZodString;
  readonly webUrl: z.ZodString;
  readonly url: (schemes: RegExp, example: string) => z.ZodString;
  readonly list: <T extends z.ZodType>(item: T) => z.ZodType<z.output<T>[]>;
}

export interface SettingProblem {
  /** From the top of the section. */
  readonly path: readonly string[];
  /** Follows the setting's name, as in "is missing". */
  readonly message: string;
}

export interface ContactSyntax {
  /** For error messages, as in `Write FORM.` */
  readonly form: string;
  /** Gives the address. No two channels may accept the same text. */
  parse(text: string): string | undefined;
}

/** An item of a contract's `support`. */
export interface SupportEntry {
  readonly channel: string;
  readonly tool?: string;
  readonly url?: string;
}

export interface SupportSyntax {
  /** The `tool` of its entries, in lower case. */
  readonly tool: string;
  /** Gives the address in an entry with that tool. */
  parse(entry: SupportEntry): string | undefined;
  /** Says why an entry that seems meant for this channel would get no alerts. It sees other tools' entries too. */
  problem?(entry: SupportEntry): string | undefined;
}

export interface PersonalMessages {
  /** `Recipient.channel` for these messages, where it must differ from the channel's name. */
  readonly storedAs?: string;
  /** Whether they are sent only where the contract's `support` names no recipient on this channel. */
  readonly isFallback: boolean;
}

export interface HealthCheck {
  readonly subject: string;
  readonly status: "ok" | "warning" | "error";
  /** What was found and, unless all is well, what to do. */
  readonly message: string;
}

export interface NotifierContext {
  /** The address of the first recipient, which for a channel with `endpoints` is that of all. */
  readonly address: string;
  /** Where alerts are printed. */
  readonly screen: NodeJS.WriteStream;
}

export type Action =
  | { readonly kind: "acknowledge" }
  | { readonly kind: "expect" }
  | { readonly kind: "snooze"; readonly seconds: number };

export interface ActionRequest {
  readonly action: Action;
  /** The channel's id of the button, for the log. */
  readonly button: string;
  readonly incidentId: string;
  /** Who asked, for the history. */
  readonly by: string;
  readonly email?: string | undefined;
  /** Patterns of the ids of the contracts that they may act on, where the channel's settings limit that. */
  readonly contracts?: readonly string[];
}

export interface ActionContext {
  /** Records an action. Where that fails, it gives the reason to show to whoever asked. It never rejects. */
  readonly perform: (request: ActionRequest) => Promise<string | undefined>;
  readonly logger: Logger;
  readonly redact: (text: string) => string;
  readonly signal: AbortSignal;
}
