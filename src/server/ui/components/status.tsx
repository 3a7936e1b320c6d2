import type { Child } from "hono/jsx";
import type { IncidentJson } from "../../queries/incident-json.ts";
import type { Health } from "../../../store/history/health.ts";
import type { Html } from "../page-request.ts";
import { Icon, type IconName } from "./icon.tsx";

export type Tone = Health | "skipped" | "info";

/** A status in three ways at once: colour, shape and words. */
export interface StatusStyle {
  readonly tone: Tone;
  readonly icon: IconName;
  readonly label: string;
}

export const HEALTH_STYLES: Readonly<Record<Health, StatusStyle>> = {
  fail: { tone: "fail", icon: "fail", label: "Broken" },
  error: { tone: "error", icon: "error", label: "Can’t check" },
  unknown: { tone: "unknown", icon: "unknown", label: "Unknown" },
  warning: { tone: "warning", icon: "warning", label: "Warning" },
  pass: { tone: "pass", icon: "pass", label: "Healthy" },
};

export function styleOfResult({
  status,
  severity,
  waiver,
}: {
  status: Tone | null;
  severity: string;
  waiver?: object | null;
}): StatusStyle {
  if (status === "pass") return { ...HEALTH_STYLES.pass, label: "Passing" };
  if (status === "skipped") return { tone: "skipped", icon: "skipped", label: "Skipped" };
  if (status === "error") return HEALTH_STYLES.error;
  if (status !== "fail") return HEALTH_STYLES.unknown;
  if (waiver) return { ...HEALTH_STYLES.warning, label: "Waived" };
  return severity === "error" ? { ...HEALTH_STYLES.fail, label: "Failing" } : HEALTH_STYLES.warning;
}

export function styleOfIncident({ state, severity, resolution, passingSince }: IncidentJson): StatusStyle {
  if (passingSince !== null) return { tone: "info", icon: "clock", label: "Held open" };
  if (state === "acknowledged") return { tone: "info", icon: "seen", label: "Acknowledged" };
  if (state === "open") {
    return severity === "error"
      ? { ...HEALTH_STYLES.fail, label: "Open" }
      : { ...HEALTH_STYLES.warning, label: "Open warning" };
  }
  if (resolution === "repaired") return { ...HEALTH_STYLES.pass, label: "Resolved" };
  if (resolution === "expected") return { ...HEALTH_STYLES.pass, label: "Expected" };
  if (resolution === "waived") return { tone: "skipped", icon: "skipped", label: "Waived" };
  return { tone: "skipped", icon: "skipped", label: resolution === "agedOut" ? "Aged out" : "Closed" };
}

export function Badge({ tone, icon, label }: StatusStyle): Html {
  return (
    <span class={`badge ${tone}`}>
      <Icon name={icon} />
      {label}
    </span>
  );
}

/** An icon-only badge. Screen readers still get its label. */
export function Mark({ tone, icon, label }: StatusStyle): Html {
  return (
    <span class={`mark ${tone}`} role="img" aria-label={label} title={label}>
      <Icon name={icon} />
    </span>
  );
}

export function Banner({
  tone,
  icon,
  label,
  children,
  action,
}: StatusStyle & { children?: Child; action?: Child }): Html {
  return (
    <div class={`banner ${tone}`} role="status">
      <Icon name={icon} />
      <div>
        <strong>{label}</strong> {children}
      </div>
      {action}
    </div>
  );
}
