// The messages beyond the protocol, as server/lsp/src/extensions.rs defines them.

import { type Command, NotificationType, RequestType } from "vscode-languageclient/node";

export type Tone = "plain" | "good" | "warning" | "bad" | "unknown";

export interface Question {
  title: string;
  prompt: string;
  kind: "text" | "number" | "flag";
  choices: { value: string; detail: string }[];
  free: boolean;
  optional: boolean;
  error: string | null;
  value: string;
}

export interface Row {
  label: string;
  detail: string;
  tone: Tone;
  uri: string | null;
  command: Command | null;
  /** For an item of Fix first, the command that drafts its goal. */
  goal: Command | null;
  /** Whether it goes under the last row that does not. */
  nested: boolean;
}

export interface Section {
  title: string;
  summary: string;
  tone: Tone;
  brief: string | null;
  command: Command | null;
  rows: Row[];
}

export interface Project {
  root: string;
  sections: Section[];
}

export interface Place {
  uri: string;
  line: number;
}

/** A commit or a file's content, and a file or page of the project that holds it. */
export interface GitObject {
  uri: string;
  id: string;
}

export interface Diff {
  subject: string;
  /** Each file before and after. Null where it was not there. */
  files: [GitObject | null, GitObject | null][];
}

export const COMMIT_DIFF = new RequestType<GitObject, Diff, void>("tornado/commitDiff");
export const STORED_TEXT = new RequestType<GitObject, string, void>("tornado/storedText");
export const REFRESH_PAGE = new RequestType<{ uri: string }, string | null, void>(
  "tornado/refreshPage",
);
export const PROMPT = new RequestType<Question, string | null, void>("tornado/prompt");
export const CURSOR = new RequestType<object, Place | null, void>("tornado/cursor");
export const OVERVIEW = new NotificationType<{ projects: Project[] }>("tornado/overview");
