// The looks of groups, and saving a figure from the page: as SVG or PNG that stands alone, or its numbers as CSV.
const GROUP_LOOKS = new Map(PALETTE.groups.map(([variable, value, ...look]) => [`${variable}=${value}`, look]));

// A small group among very many has no look of its own, and takes that of its `place` in the figure.
function lookOf(variable, value, place = 0) {
  const own = variable && (value === null ? PALETTE.none : GROUP_LOOKS.get(`${variable}=${value}`));
  const [colour, dashes] = own || PALETTE.plain[place % PALETTE.plain.length];
  return { colour, dashes };
}

// See `told_apart` in looks.py.
function toldApart(looks, hasDashes = true) {
  const signOf = ({ colour, dashes }) => `${colour} ${hasDashes ? dashes : ""}`;
  const taken = new Set(looks.map(signOf)), seen = new Set();
  return looks.map((look) => {
    const spare = seen.has(signOf(look)) && PALETTE.plain.map((_, place) => lookOf(null, null, place)).find((other) => !taken.has(signOf(other)));
    [taken, seen].forEach((signs) => signs.add(signOf(spare || look)));
    return spare || look;
  });
}

function saveFile(name, blob) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  // The browser reads it after this has returned.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// The explorer puts its own dialog here, for the figures that Python draws.
const FIGURE_SAVING = { open: null };

// `inView` gives {title, picture, rows}, and may give {name, legend, draw, note} and `upright`, the name of that axis.
function saveControl(inView) {
  return saveButton(() => {
    const figure = inView();
    const pictures = figure.draw
      ? { Page: () => figure.draw(710), Column: () => figure.draw(350) }
      : { "As shown": () => figure.picture };
    const name = (figure.name ?? figure.title).toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("-").slice(0, 60) ?? "figure";
    offerFiles({ ...figure, name, pictures, csv: asCsv(figure.rows) });
  });
}

function saveButton(onclick, title = "") {
  return html("button", { class: "action save-figure", type: "button", "aria-haspopup": "dialog", "aria-label": title ? `Save figure: ${title}` : null, onclick }, "Save figure");
}

function asCsv(rows) {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const cell = (value) => {
    if (typeof value !== "string") return String(value ?? "");
    // A spreadsheet must not take text for a formula.
    const text = value.replace(/^('*(?:[\t\r]|\s*[=+\-@＝＋－＠]))/, "'$1");
    return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  return [columns, ...rows.map((row) => columns.map((column) => row[column]))].map((row) => `${row.map(cell).join(",")}\n`).join("");
}

const offerFiles = (() => {
  // Labels of 12 pixels are printed at 8 points.
  const MM_A_PIXEL = 25.4 / 72 * 8 / 12, MARGIN = 6, DOTS_A_MM = 300 / 25.4;
  const FONT = '"Helvetica Neue", Arial, sans-serif';
  // What a style sheet can give a mark, and a file has to carry itself.
  const STYLED = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "paint-order", "font-size", "font-weight", "font-style", "text-anchor"];
  const pen = document.createElement("canvas").getContext("2d");
  const widthOf = (text, size, weight = "normal") => Object.assign(pen, { font: `${weight} ${size}px ${FONT}` }).measureText(text).width;

  function copied(node, around) {
    if (!(node instanceof Element)) return node.cloneNode();
    const style = getComputedStyle(node);
    if (node.matches(".unsaved, title") || style.display === "none") return null;
    const own = [...node.attributes].filter(({ name }) => !/^(data-|aria-|(class|style|role|tabindex)$)/.test(name));
    const styled = STYLED.filter((name) => !node.hasAttribute(name) && style.getPropertyValue(name) !== around.getPropertyValue(name));
    const attributes = [...own.map(({ name, value }) => [name, value]), ...styled.map((name) => [name, style.getPropertyValue(name)])];
    return svg(node.tagName, Object.fromEntries(attributes), [...node.childNodes].map((child) => copied(child, style)));
  }

  // The picture under its title and legend, and above its note.
  function sheetOf(picture, { title, legend = [], upright, note }) {
    const stage = picture.isConnected ? null : document.body.appendChild(html("div", { hidden: "" }, picture));
    const box = picture.viewBox.baseVal;
    const [width, height] = box?.width ? [box.width, box.height] : [picture.width.baseVal.value, picture.height.baseVal.value];
    const style = getComputedStyle(picture);
    const inherited = Object.fromEntries(STYLED.map((name) => [name, style.getPropertyValue(name)]));
    const marks = [...picture.children].map((child) => copied(child, style));
    stage?.remove();
    const parts = [];
    let y = 0;

    function paragraph(text, size, weight) {
      const lines = [], fits = (line) => widthOf(line, size, weight) <= width * 0.97;
      for (const word of text.split(/\s+/)) {
        // Chinese and Japanese have no spaces to break at.
        (fits(word) ? [word] : [...word]).forEach((piece, place) => {
          const longer = `${lines.at(-1)}${place ? "" : " "}${piece}`;
          if (lines.length && fits(longer)) lines[lines.length - 1] = longer;
          else lines.push(piece);
        });
      }
      for (const line of lines) {
        parts.push(svg("text", { x: 0, y: y + size, "font-size": size, "font-weight": weight, fill: PALETTE.ink }, line));
        y += Math.round(1.35 * size);
      }
    }

    if (title) {
      paragraph(title, 14.5, "bold");
      y += 8;
    }
    let x = 0;
    for (const { name, colour, line, dashes = [] } of legend) {
      const room = line ? 32 : 20;
      if (x && x + room + widthOf(name, 12) > width) [x, y] = [0, y + 19];
      parts.push(
        line
          ? svg("path", { d: `M${x} ${y + 8}h26`, stroke: colour, "stroke-width": 1.6, "stroke-dasharray": dashes.map((dash) => 1.6 * dash).join(" ") || null })
          : svg("rect", { x, y: y + 2, width: 14, height: 11, fill: colour }),
        svg("text", { x: x + room, y: y + 12, "font-size": 12, fill: PALETTE.ink }, name),
      );
      x += room + 16 + widthOf(name, 12);
    }
    if (legend.length) y += 25;
    if (upright) {
      paragraph(`↑ ${upright}`, 12, "normal");
      y += 4;
    }
    parts.push(svg("g", { ...inherited, transform: `translate(${-(box?.x ?? 0)} ${y - (box?.y ?? 0)})` }, marks));
    y += height;
    if (note) {
      y += 8;
      paragraph(note, 11, "normal");
    }
    const whole = { x: -MARGIN, y: -MARGIN, width: width + 2 * MARGIN, height: y + 2 * MARGIN };
    const [across, down] = [whole.width, whole.height].map((pixels) => Math.round(pixels * MM_A_PIXEL * 10) / 10);
    const sheet = svg(
      "svg", { viewBox: Object.values(whole).join(" "), width: `${across}mm`, height: `${down}mm`, "font-family": FONT, "stroke-linejoin": "round" },
      svg("rect", { ...whole, fill: "white" }), parts,
    );
    const text = new XMLSerializer().serializeToString(sheet).toWellFormed();
    return { text, across, down, address: `data:image/svg+xml,${encodeURIComponent(text)}` };
  }

  async function asPng({ address, across, down }) {
    const image = html("img", { src: address });
    await image.decode();
    const canvas = html("canvas", { width: Math.round(across * DOTS_A_MM), height: Math.round(down * DOTS_A_MM) });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    const png = await new Promise((resolve) => canvas.toBlob(resolve));
    // A pHYs chunk of 300 dots an inch, after the header, so that a word processor sets it at its true size.
    const density = Uint8Array.from("000000097048597300002e2300002e230178a53f76".match(/../g), (byte) => parseInt(byte, 16));
    return new Blob([png.slice(0, 33), density, png.slice(33)], { type: "image/png" });
  }

  return (figure) => {
    let sheet;
    const sizes = Object.keys(figure.pictures);
    const title = html("input", { type: "text", value: figure.title, maxlength: 300, oninput: show });
    const size = html("select", { onchange: show }, sizes.map((name) => html("option", {}, name)));
    const note = html("input", { type: "checkbox", checked: figure.hasNote === false ? null : "", onchange: show });
    const preview = html("img", { alt: "The figure as it will be saved" });
    const measures = html("small", { role: "status" });
    const files = {
      SVG: () => new Blob([sheet.text], { type: "image/svg+xml" }),
      PNG: () => asPng(sheet),
      // Without the byte order mark, Excel does not read UTF-8.
      CSV: () => new Blob(["\ufeff", figure.csv], { type: "text/csv" }),
    };

    function show() {
      sheet = sheetOf(figure.pictures[size.value](), { ...figure, title: title.value.trim(), note: note.checked && figure.note });
      preview.src = sheet.address;
      preview.style.width = `${sheet.across * 1.2}mm`;
      measures.textContent = `${Math.round(sheet.across)} × ${Math.round(sheet.down)} mm, with labels of 8 points.`;
    }

    show();
    figureDialog(
      [
        html("label", { class: "whole" }, "Title", title),
        sizes.length > 1 && html("label", {}, "Size", size),
        figure.note && html("label", {}, note, "With its caption"),
        measures,
      ],
      preview,
      Object.entries(files).map(([kind, make]) => fileButton(kind, async () => saveFile(`${figure.name}.${kind.toLowerCase()}`, await make()))),
    );
  };
})();

function fileButton(kind, onclick) {
  return html("button", { class: "action save", type: "button", onclick }, kind === "CSV" ? "Data (CSV)" : kind);
}

function figureDialog(fields, preview, buttons) {
  const dialog = html(
    "dialog", { class: "figure-dialog", "aria-label": "Save this figure", onclose: () => dialog.remove() },
    html("header", {}, html("h3", {}, "Save this figure"), html("button", { class: "action", onclick: () => dialog.close() }, "Close")),
    html("div", { class: "fields" }, fields),
    html("div", { class: "preview", tabindex: 0, role: "group", "aria-label": "Preview" }, preview),
    html("div", { class: "controls" }, buttons),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

// See `packed_csv` in sheet.py.
function unpacked(packed) {
  const columns = packed.split("\n").map((line) => line.split("\t"));
  for (const cells of columns) {
    cells.forEach((cell, row) => (cells[row] = cell === "=" ? cells[row - 1] : cell[0] === "@" ? cells[cell.slice(1)] : cell));
  }
  return columns[0].map((_, row) => `${columns.map((cells) => cells[row]).join(",")}\n`).join("");
}

// See `as_tree` in svg.py.
function pictureOf([tag, attributes, text, ...children]) {
  return svg(tag, attributes, text, children.map(pictureOf));
}

// See `_packed_picture` in placing.py.
async function unpackedPicture(packed) {
  const bytes = new Blob([Uint8Array.from(atob(packed), (byte) => byte.charCodeAt(0))]);
  return pictureOf(await new Response(bytes.stream().pipeThrough(new DecompressionStream("deflate"))).json());
}

// Those that Python drew. One without numbers is drawn anew by a script, which has its own control.
for (const place of all(".figure-save").filter((node) => node.dataset.csv)) {
  const { name, title, csv } = place.dataset;
  const narrow = place.previousElementSibling, wide = narrow.previousElementSibling;
  place.append(saveButton(async () => {
    if (FIGURE_SAVING.open) return FIGURE_SAVING.open({ name, section: place.closest("main > section")?.id });
    const caption = place.closest("figure")?.querySelector("figcaption")?.cloneNode(true);
    if (caption) all(".scripted, .explain, .unexplored", caption).forEach((node) => node.remove());
    const page = await unpackedPicture(place.dataset.page);
    page.classList.toggle("haloed", Boolean(place.closest(".haloed")));
    offerFiles({
      name, title, csv: unpacked(csv), note: caption?.textContent.trim(), hasNote: "note" in place.dataset,
      pictures: { Page: () => page, Column: () => narrow, Landscape: () => wide },
    });
  }, wide.getAttribute("aria-label")));
}
