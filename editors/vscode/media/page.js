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

// A table that is too wide for its page becomes a list, in which each cell names its column.
function fitTables() {
  for (const table of document.querySelectorAll(":is(main, details) > table")) {
    const titles = [...table.querySelectorAll("th")].map((cell) => cell.textContent);
    for (const cell of table.querySelectorAll("td")) {
      if (titles[cell.cellIndex]) cell.dataset.column = titles[cell.cellIndex];
    }
    table.classList.remove("as-list");
    table.classList.toggle("as-list", table.scrollWidth > table.clientWidth);
  }
}

for (const change of ["load", "resize", "toggle"]) window.addEventListener(change, fitTables, true);
