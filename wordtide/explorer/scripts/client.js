// What the explorer's other scripts build on: asking, saving, and a dialog with a form.
SERVER.accept();

// Each takes a selection and its number of posts, and gives an element to stand beside it, or null.
const SELECTION_ACTIONS = [];
// A frozen result can only be read.
const CAN_SAVE = !("frozen" in SERVER.shown);

// Resolves to JSON, or to a File.
const ask = (name, params = {}, options = {}) => SERVER.post(`ask/${name}`, params, options);

// Changes the study's files. The status bar then follows the refresh, and reopens this address on its results.
async function save(name, params = {}) {
  const saved = await SERVER.post(`save/${name}`, params);
  document.dispatchEvent(new CustomEvent("saved", { detail: saved }));
  return saved;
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
