// Saving a figure that Python draws anew: at any size, with a title and colours of one's own, and as PDF too.

// `inView` gives {selection, by, every, show, hidden}.
function trendSaveControl(inView) {
  return saveButton(() => FIGURE_SAVING.open({ trend: inView() }));
}

FIGURE_SAVING.open = (which) => {
  const field = (attributes, key, read) => html("input", { ...attributes, disabled: "", onchange: ({ target }) => set(key, read(target)) });
  const title = field({ type: "text", maxlength: 300, placeholder: "None" }, "title", ({ value }) => value.trim());
  const width = field({ type: "number", min: 40, max: 600, step: "any", "aria-label": "Width in millimetres" }, "width", ({ value }) => Number(value));
  const height = field({ type: "number", min: 30, max: 1000, step: "any" }, "height", ({ value }) => (value ? Number(value) : "fit"));
  const type = field({ type: "number", min: 5, max: 24, step: 0.5 }, "font_size", ({ value }) => Number(value));
  const note = field({ type: "checkbox" }, "note", ({ checked }) => checked);
  const size = html("select", { disabled: "", onchange: () => (size.value ? set("width", Number(size.value)) : width.select()) });
  const swatches = html("div", { class: "swatches", role: "group", "aria-label": "Colours" });
  const measures = html("small", { role: "status" }, "Drawing…");
  const problem = html("p", { class: "problem", role: "alert" });
  const preview = html("img", { alt: "The figure as it will be saved", hidden: "" });
  const keep = html("button", { class: "action", type: "button", hidden: "", onclick: () => told(keepSettings) }, which.trend ? "Keep the colours" : "Keep in study.toml");
  const chosen = new Map(), asked = { ...which };
  let drawing;

  function set(key, value) {
    asked[key] = value;
    told(draw);
  }

  async function told(action) {
    problem.textContent = "";
    try {
      await action();
    } catch (error) {
      if (error.name === "AbortError") return;
      problem.textContent = error.message;
      measures.textContent = "";
    }
  }

  async function draw() {
    drawing?.abort();
    drawing = new AbortController();
    preview.ariaBusy = "true";
    const shown = await ask("figure", asked, { signal: drawing.signal });
    const [across, down] = shown.millimetres;
    if (title.disabled) fill(shown);
    Object.assign(preview, { src: `data:image/svg+xml,${encodeURIComponent(shown.svg)}`, hidden: false, ariaBusy: "false" });
    preview.style.width = `${across * 1.2}mm`;
    width.value = across;
    height.placeholder = Math.round(down);
    size.value = Object.values(shown.named_widths).includes(across) ? across : "";
    // The colours that nobody chose keep clear of the others, and so can move.
    all("input", swatches).forEach((input, place) => (input.value = shown.colours[place]?.[2] ?? input.value));
    const shrunk = shown.drawn_font_size < shown.font_size - 0.1 ? `, with labels of only ${shown.drawn_font_size} points at this size` : "";
    measures.textContent = `${Math.round(across)} × ${Math.round(down)} mm${shrunk}.`;
    problem.textContent = shown.warning;
  }

  function fill(shown) {
    for (const input of [title, width, height, type, note, size]) input.disabled = false;
    [title.value, height.value, type.value, note.checked] = [shown.title, shown.height, shown.font_size, shown.note];
    note.parentElement.hidden = !shown.has_note;
    keep.hidden = !CAN_SAVE || Boolean(which.trend && !shown.colours.length);
    size.append(
      ...Object.entries(shown.named_widths).map(([name, value]) => html("option", { value }, name[0].toUpperCase() + name.slice(1))),
      html("option", { value: "" }, "Other"),
    );
    swatches.append(...shown.colours.map(([variable, value], place) => {
      const onchange = ({ target }) => set("colours", [...chosen.set(place, [variable, value, target.value]).values()]);
      return html("label", {}, html("input", { type: "color", "aria-label": `Colour of ${value}`, onchange }), html("bdi", {}, value));
    }));
  }

  async function keepSettings() {
    await save("keep_figure", asked);
    dialog.close();
  }

  const download = (kind) => told(async () => {
    const file = await ask("figure_file", { ...asked, format: kind.toLowerCase() });
    saveFile(file.name, file);
  });
  const dialog = figureDialog(
    [
      html("label", { class: "whole" }, "Title", title),
      html("span", { class: "pair" }, html("label", {}, "Width", size), html("label", {}, width, "mm")),
      html("label", {}, "Height", height, "mm"),
      html("label", {}, "Type", type, "pt"),
      html("label", {}, note, "With its caption"),
      swatches, measures, problem,
    ],
    preview,
    [["PDF", "SVG", "PNG", "CSV"].map((kind) => fileButton(kind, () => download(kind))), keep],
  );
  dialog.addEventListener("close", () => drawing.abort());
  told(draw);
};
