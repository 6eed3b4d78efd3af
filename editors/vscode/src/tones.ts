// How each tone looks. The shape says it as well as the colour.

import { ThemeColor, ThemeIcon } from "vscode";
import type { Section, Tone } from "./protocol";

export const ICONS: Record<Tone, ThemeIcon> = {
  plain: new ThemeIcon("circle-small-filled"),
  good: new ThemeIcon("pass", new ThemeColor("testing.iconPassed")),
  warning: new ThemeIcon("warning", new ThemeColor("problemsWarningIcon.foreground")),
  bad: new ThemeIcon("error", new ThemeColor("problemsErrorIcon.foreground")),
  unknown: new ThemeIcon("question"),
};

export function needsAttention({ tone }: { tone: Tone }): boolean {
  return tone === "warning" || tone === "bad";
}

/** A heading never looks better than a row below it. */
export function toneOf(section: Section): Tone {
  const tones = [section, ...section.rows].map(({ tone }) => tone);
  const worst: Tone[] =
    section.tone === "good" ? ["bad", "warning", "unknown"] : ["bad", "warning"];
  return worst.find((tone) => tones.includes(tone)) ?? section.tone;
}
