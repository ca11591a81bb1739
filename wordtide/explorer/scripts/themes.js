// Names and merges themes, and keeps the number that a tree's slider shows.
if (CAN_SAVE && DATA.themes) {
  const control = (text, label, onclick) => html("button", { class: "action", type: "button", "aria-label": label, onclick }, text);
  const confirmed = (title, told, submit, change, params) => formDialog({ title, body: html("p", {}, told), submit, onSubmit: () => save(change, params) });

  // One dialog does both, so that naming a merge takes one refresh. Only what was changed is sent.
  function nameOrMerge(tree, theme, name = theme.name ?? "") {
    const words = new Map(tree.terms.map(([leaf, word]) => [leaf, word]));
    const leading = (leaves, most) => leaves.slice(0, most).map((leaf) => words.get(leaf)).join(", ");
    const [[, first], ...merged] = theme.parts;
    const choices = [
      ...merged.map((part) => ({ number: part[0], parts: [part], isTicked: true })),
      ...tree.themes.filter((other) => other !== theme),
    ];
    const ticks = choices.map((other) => html("input", { type: "checkbox", checked: Boolean(other.isTicked) }));
    const field = html("input", { name: "name", value: name, maxlength: 60, dir: "auto", autocomplete: "off", autofocus: true });
    formDialog({
      title: `Name or merge theme ${theme.number}`,
      body: [
        html("p", { class: "quiet" }, leading(first, 8)),
        html("label", { class: "field" }, "Name", field, html("small", {}, "It stays while the same terms lead the theme.")),
        choices.length > 0 && html(
          "fieldset", { class: "theme-choices" }, html("legend", {}, "Merge with"),
          html("div", {}, choices.map((other, place) => html(
            "label", {}, ticks[place],
            html("span", { class: "badge", style: `--colour: ${PALETTE.themes[(other.number - 1) % PALETTE.themes.length]}` }, `${other.number}`),
            html("span", {}, other.name && [html("b", {}, html("bdi", {}, other.name)), " "], html("bdi", {}, other.parts.map(([, leaves]) => leading(leaves, 4)).join(" + "))),
          ))),
        ),
      ],
      async onSubmit() {
        const ticked = choices.filter((_, place) => ticks[place].checked), asked = { slice: tree.slice, theme: theme.number };
        // A merge without a name of its own keeps one that its themes had.
        const given = field.value.trim() || (theme.name ? "" : ticked.find((other) => other.name)?.name ?? "");
        if (given !== (theme.name ?? "")) asked.name = given;
        if (ticks.some((tick) => tick.checked !== tick.defaultChecked)) asked.merge = ticked.flatMap((other) => other.parts.map(([part]) => part));
        if ("name" in asked || "merge" in asked) await save("name_theme", asked);
      },
    });
  }

  all("details.tree").forEach((fold, place) => {
    const tree = DATA.themes[place], slider = fold.querySelector("input[type=range]");
    for (const row of all("[data-theme]", fold)) {
      const theme = tree.themes.find((one) => one.number === Number(row.dataset.theme)), which = `theme ${theme.number}`;
      const undoing = (text, told, change) => control(text, `${text}: ${which}`, () => confirmed(`${text}?`, told, text, "name_theme", { slice: tree.slice, theme: theme.number, ...change }));
      row.lastElementChild.append(html(
        "div", { class: "controls theme-controls" },
        control("Name or merge", `Name or merge ${which}`, () => nameOrMerge(tree, theme)),
        theme.name && undoing("Remove the name", `“${theme.name}” goes by its leading terms again.`, { name: "" }),
        theme.parts.length > 1 && undoing("Undo the merge", `Themes ${theme.parts.map(([part]) => part).join(", ")} are apart again, and ${theme.name ? "lose their common name" : "each has its own posts"}.`, { merge: [], name: "" }),
      ));
    }

    const keep = control("", null, () => confirmed(
      `Keep ${counted(Number(slider.value), "theme")}?`,
      "The tree stays as it is, and its posts are sorted into these themes. A name or merge that no longer fits is reported, and not used.",
      "Keep", "keep_cut", { slice: tree.slice, k: Number(slider.value) },
    ));
    const offer = () => Object.assign(keep, { hidden: slider.value === slider.defaultValue, textContent: `Keep ${counted(Number(slider.value), "theme")}` });
    slider.closest(".controls").append(offer());
    for (const event of ["input", "click"]) slider.closest(".controls").addEventListener(event, offer);
  });

  for (const lost of all(".lost-name")) {
    const { slice, place, name, nearest } = lost.dataset;
    const tree = DATA.themes.find((one) => one.slice === slice), theme = tree?.themes.find((one) => one.number === Number(nearest));
    lost.append(html(
      "span", { class: "controls theme-controls" },
      name && theme && control(`Give it to theme ${nearest}`, null, () => nameOrMerge(tree, theme, name)),
      control("Remove it", null, () => confirmed(name ? `Remove “${name}”?` : "Remove this merge?", "Its entry is taken out of study.toml.", "Remove", "drop_theme_entry", { slice, place: Number(place) })),
    ));
  }
}
