// What the explorer's other scripts build on: asking, saving, and a dialog with a form.
SERVER.accept();
// The markup is report.html's, which gives other words for those that fit only a file.
for (const node of all("[data-explored], .unexplored")) node.textContent = node.dataset.explored ?? "";

// Each takes a selection and its number of posts, and gives an element to stand beside it, or null.
const SELECTION_ACTIONS = [];
// A frozen result can only be read.
const CAN_SAVE = !("frozen" in SERVER.shown);

// Resolves to JSON, or to a File.
const ask = (name, params = {}, options = {}) => SERVER.post(`ask/${name}`, params, options);

// The status bar follows the refresh that these start, and reopens this address on its results.
const save = async (name, params = {}) => announceSaved(await SERVER.post(`save/${name}`, params));
const refreshStudy = async (told) => announceSaved({ ...await SERVER.post("refresh"), told });

function announceSaved(saved) {
  document.dispatchEvent(new CustomEvent("saved", { detail: saved }));
  return saved;
}

// What a tab keeps across reloads, where the browser lets it.
function keptInTab(key) {
  try { return JSON.parse(sessionStorage.getItem(`wordtide-${key}`)); } catch { return null; }
}

function keepInTab(key, value) {
  try { sessionStorage.setItem(`wordtide-${key}`, JSON.stringify(value)); } catch { /* Only a comfort. */ }
}

// `onSubmit` gets the form. The dialog closes when that resolves, and shows the message when it rejects.
function formDialog({ title, body, submit = "Save", onSubmit }) {
  const problem = html("p", { class: "problem", role: "alert" });
  const button = submit && html("button", { class: "action save" }, submit);
  const form = html(
    "form", { onsubmit },
    html("h3", {}, title), body, problem,
    html("div", { class: "controls" }, button, html("button", { class: "action", type: "button", onclick: () => dialog.close() }, submit ? "Cancel" : "Close")),
  );
  const dialog = html("dialog", { class: "form-dialog", "aria-label": title, onclose: () => dialog.remove() }, form);

  async function onsubmit(event) {
    event.preventDefault();
    if (!button || button.ariaDisabled === "true") return;
    button.ariaDisabled = "true";
    problem.textContent = "";
    try {
      await onSubmit(form);
      dialog.close();
    } catch (error) {
      problem.textContent = error.message;
    }
    button.ariaDisabled = "false";
  }

  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
