// A page can neither run a command nor open a file, so it asks the extension.
const editor = acquireVsCodeApi();

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  const link = event.target.closest("a[href^='file:']");
  const { list } = document.querySelector("nav").dataset;
  if (button) editor.postMessage({ button: button.value, list });
  if (link) editor.postMessage({ uri: link.getAttribute("href") });
});

// A page is drawn afresh whenever the project changes, and keeps its folds as they were.
document.addEventListener("DOMContentLoaded", () => {
  for (const fold of document.querySelectorAll("details")) {
    const title = fold.querySelector("summary").textContent;
    fold.open = editor.getState()?.[title] === true;
    fold.ontoggle = () => editor.setState({ ...editor.getState(), [title]: fold.open });
  }
});
