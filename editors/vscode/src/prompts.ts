// Draws the server's questions. The server decides what to ask, and checks each answer.

import { type QuickPickItem, window } from "vscode";
import {
  type Command,
  type MessageActionItem,
  MessageType,
  type ShowMessageRequestParams,
} from "vscode-languageclient";
import type { Question } from "./protocol";
import { withoutIcons, withoutLinks } from "./text";

interface Answer extends QuickPickItem {
  value: string;
}

const YES_OR_NO: Answer[] = [
  { label: "No", value: "false" },
  { label: "Yes", value: "true" },
];
const NO_ANSWER: Answer = { label: "$(circle-slash) Leave empty", value: "" };

/** The answer, or null if the user gave up. */
export async function ask(question: Question): Promise<string | null> {
  const isMendingText = question.free && question.error !== null;
  const hasChoices = question.kind === "flag" || question.choices.length > 0;
  return (await (hasChoices && !isMendingText ? pick(question) : type(question))) ?? null;
}

function type(question: Question): Promise<string | undefined> {
  // The same answer may be right the next time, once the user has mended its cause.
  const refusal = (value: string) =>
    question.error !== null && value === question.value ? withoutLinks(question.error) : undefined;
  const fault = (value: string): string | undefined => {
    if (value.trim() === "") return question.optional ? undefined : "This needs an answer";
    if (question.kind === "number" && Number.isNaN(Number(value))) return "Type a number";
    return undefined;
  };
  const box = window.createInputBox();
  box.title = question.title;
  box.prompt = withoutLinks(question.prompt);
  box.placeholder = question.optional ? "May be left empty" : "";
  box.value = question.value;
  box.validationMessage = refusal(question.value);
  // An answer often has to be looked up first.
  box.ignoreFocusOut = true;
  box.onDidChangeValue((value) => {
    box.validationMessage = refusal(value);
  });
  return new Promise<string | undefined>((resolve) => {
    box.onDidAccept(() => {
      box.validationMessage = fault(box.value);
      if (box.validationMessage === undefined) resolve(box.value);
    });
    box.onDidHide(() => resolve(undefined));
    box.show();
  }).finally(() => box.dispose());
}

function pick(question: Question): Promise<string | undefined> {
  const isFlag = question.kind === "flag";
  const isFree = question.free && !isFlag;
  const choices = question.choices.map(({ value, detail }) => ({
    label: withoutIcons(value),
    description: withoutIcons(detail),
    value,
  }));
  const answers = isFlag ? YES_OR_NO : [...choices, ...(question.optional ? [NO_ANSWER] : [])];
  const list = window.createQuickPick<Answer>();
  // A list has no place for a message, and its title alone is never cut short.
  list.title = question.error ?? question.title;
  list.placeholder = question.prompt;
  list.items = answers;
  const first = answers.find(({ value }) => value !== "" && value === question.value);
  if (first) list.activeItems = [first];
  list.ignoreFocusOut = question.prompt !== "";
  if (isFree) {
    list.onDidChangeValue((typed) => {
      const own = { label: withoutIcons(typed), description: "as typed", value: typed };
      const isNew = typed.trim() !== "" && answers.every(({ value }) => value !== typed);
      list.items = isNew ? [own, ...answers] : answers;
    });
  }
  return new Promise<string | undefined>((resolve) => {
    list.onDidAccept(() => {
      const chosen = list.selectedItems[0];
      // Enter can come before the list has caught up with the typing.
      if (chosen && answers.includes(chosen)) resolve(chosen.value);
      else if (isFree && list.value.trim() !== "") resolve(list.value);
    });
    list.onDidHide(() => resolve(undefined));
    list.show();
  }).finally(() => list.dispose());
}

export async function pickAction(title: string, actions: Command[]): Promise<Command | undefined> {
  const items = actions.map((action) => ({ label: withoutIcons(action.title), action }));
  return (await window.showQuickPick(items, { title }))?.action;
}

/** A message with buttons: its next steps, or else a question that can be cancelled. */
export async function offer(request: ShowMessageRequestParams): Promise<MessageActionItem | null> {
  const buttons = (request.actions ?? []).map(({ title }) => ({
    title,
    isCloseAffordance: title === "Cancel",
  }));
  // A question gets a dialog, because a notification hides most of its text and can be missed.
  const options = { modal: true, detail: request.message };
  const chosen = await (buttons.some(({ isCloseAffordance }) => isCloseAffordance)
    ? window.showWarningMessage("Please confirm", options, ...buttons)
    : notifier(request.type)(withoutLinks(request.message), ...buttons));
  return chosen ? { title: chosen.title } : null;
}

function notifier(type: MessageType): typeof window.showErrorMessage {
  if (type === MessageType.Error) return window.showErrorMessage;
  return type === MessageType.Warning ? window.showWarningMessage : window.showInformationMessage;
}
