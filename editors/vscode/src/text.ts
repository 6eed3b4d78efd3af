// Paths and notes are users' text, and must not turn into VS Code's own markup.

/** For labels, where `$(name)` would draw an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "\\$(");
}

/** For messages and prompts, where `[text](address)` would be a link and has no escape. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

export function messageOf(error: unknown): string {
  return withoutLinks(error instanceof Error ? error.message : String(error));
}

/** By number, as the server does it. */
export function escapeHtml(text: string): string {
  return text.replace(/["&'<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

export function unescapeHtml(html: string): string {
  return html.replace(/&#(\d+);/g, (_, number) => String.fromCharCode(Number(number)));
}
