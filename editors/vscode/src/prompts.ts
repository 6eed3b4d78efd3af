// Draws the server's questions. The server decides what to ask, and checks each answer.

import { type QuickPickItem, window } from "vscode";
import type { Command, MessageActionItem, ShowMessageRequestParams } from "vscode-languageclient";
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

function type(question: Question): Thenable<string | undefined> {
  const fault = (value: string): string | undefined => {
    if (question.error !== null && value === question.value) return withoutLinks(question.error);
    if (value.trim() === "") return question.optional ? undefined : "This is needed";
    if (question.kind === "number" && Number.isNaN(Number(value))) return "Type a number";
    return undefined;
  };
  return window.showInputBox({
    title: question.title,
    prompt: withoutLinks(question.prompt),
    placeHolder: question.optional ? "May be left empty" : "",
    value: question.value,
    validateInput: fault,
    // An answer often has to be looked up first.
    ignoreFocusOut: true,
  });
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
  list.title = question.title;
  list.placeholder = question.error ?? question.prompt;
  list.items = answers;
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

/** In a dialog, because a notification hides most of its text and can be missed. */
export async function confirm(
  request: ShowMessageRequestParams,
): Promise<MessageActionItem | null> {
  const buttons = (request.actions ?? []).map(({ title }) => ({
    title,
    isCloseAffordance: title === "Cancel",
  }));
  const options = { modal: true, detail: request.message };
  const chosen = await window.showWarningMessage("Please confirm", options, ...buttons);
  return chosen ? { title: chosen.title } : null;
}
