// Coding a sample: one post at a time, with nothing on the screen that tells what the measure says of it.
if (CAN_SAVE) {
  const PREFIX = "#code?", AHEAD = 10;
  const coding = (name, params) => SERVER.post(`coding/${name}`, params);
  let desk = null, isPushed = false;

  function chooseSample(measure) {
    previewDialog({
      title: `Code a sample for “${measure}”`,
      submit: "Start coding",
      preview: coding("samples", { measure }),
      fill: ({ samples, sizes, codebook }) => {
        const progress = ({ coders }) => coders.map(([coder, count]) => `${coder} ${number(count)}`).join(", ") || "none";
        const forNew = html(
          "div", { hidden: samples.length > 0 && "" },
          html("label", { class: "field" }, "Posts to draw", html("input", { name: "size", type: "number", value: sizes.usual, min: sizes.least, max: sizes.most, required: "" }),
            html("small", {}, `You can stop anywhere. The codes count from ${sizes.least} on.`)),
          !codebook && html("label", { class: "field" }, "What counts as a yes?", html("textarea", { name: "codebook", rows: 2 }),
            html("small", {}, "Describe the idea that you mean, and not the measure's words. Every coder sees this above each post.")),
        );
        const choice = html(
          "select", { name: "sample", onchange: () => { forNew.hidden = choice.value !== ""; } },
          samples.toReversed().map((sample) => html("option", { value: sample.number }, `Sample ${sample.number}: ${counted(sample.posts, "post")} (coded: ${progress(sample)})`)),
          html("option", { value: "" }, "Draw a further sample"),
        );
        return [[
          html("p", {}, "You say yes or no of each post, without seeing the measure's answer. Your codes show how often it errs, and correct its shares."),
          html("label", { class: "field" }, "Your name", html("input", { name: "coder", value: keptInTab("coder") ?? "", required: "", maxlength: 40, autocomplete: "off" }),
            html("small", {}, "Under the same name you go on where you stopped. A second coder shows how far people agree.")),
          samples.length && html("label", { class: "field" }, "Sample", choice),
          forNew,
        ], true];
      },
      onSubmit: async (form) => {
        const { coder, sample: chosen, size, codebook } = Object.fromEntries(new FormData(form));
        const sample = chosen || (await coding("draw_sample", { measure, coder, size, codebook })).number;
        await coding("sheet", { measure, sample, coder });
        keepInTab("coder", coder);
        isPushed = true;
        location.hash = PREFIX + new URLSearchParams({ measure, sample, coder });
      },
    });
  }

  function openDesk(asked) {
    const texts = new Map();
    let sheet = null, rows = [], place = 0, isBusy = true;
    const action = (name, key, onclick, kind = "") => html("button", { class: `action ${kind}`, "aria-keyshortcuts": key, onclick }, name, key && html("kbd", { "aria-hidden": "true" }, key === "ArrowLeft" ? "←" : key));
    const [yes, no] = [action("Yes", "Y", () => give(true), "code"), action("No", "N", () => give(false), "code")];
    const [back, skip] = [action("Back", "ArrowLeft", () => step(-1)), action("Skip", "S", () => step(1))];
    const heading = html("p", { class: "place" }), post = html("blockquote", { dir: "auto" });
    const [question, tally, problem] = [html("p", { class: "question" }), html("p", { class: "note" }), html("p", { class: "problem", role: "alert" })];
    const meter = html("progress", { "aria-label": "Posts coded" });
    const reading = html("div", { class: "reading", tabindex: 0, autofocus: "", "aria-label": "The post", role: "region" }, html("div", { "aria-live": "polite" }, heading, post));
    const blanks = action("Go to the skipped posts", null, () => act(() => moveTo(rows.findIndex((row) => row.code === null))));
    const refresh = action("Finish and refresh", null, () => act(finish), "save");
    const dialog = html(
      "dialog", { class: "form-dialog coding", "aria-label": "Coding a sample", onclose: leave, onkeydown },
      html("header", {}, html("h3", {}, "Coding as ", html("bdi", {}, asked.coder)), refresh, action("Close", null, () => dialog.close())),
      question, reading, problem, html("div", { class: "controls answers" }, back, yes, no, skip, blanks), meter, tally,
    );

    // A key that comes while the last code is being saved is dropped: it would judge a post that nobody has seen.
    async function act(work) {
      if (isBusy) return;
      isBusy = true;
      problem.textContent = "";
      await work().catch((error) => { problem.textContent = error.message; });
      isBusy = false;
    }

    const step = (by) => act(() => moveTo(clamp(place + by, 0, rows.length)));
    const give = (code) => act(async () => {
      const row = rows[place];
      if (!row) return;
      if (row.is_fixed) throw new Error("Your code for this post stands in another sheet. Change it there.");
      await coding("code_post", { ...asked, item: row.item, code });
      row.code = code;
      await moveTo(place + 1);
    });

    async function moveTo(next) {
      if (rows[next] && !texts.has(rows[next].item)) {
        const items = rows.slice(Math.max(next - 2, 0), next + AHEAD).map((row) => row.item);
        for (const [item, text] of Object.entries(await coding("texts", { measure: asked.measure, items }))) texts.set(item, text);
      }
      place = next;
      const row = rows[place], coded = rows.filter((one) => one.code !== null).length;
      const skipped = rows.slice(0, Math.max(place, reached())).filter((one) => one.code === null).length;
      heading.textContent = row ? `Post ${number(place + 1)} of ${number(rows.length)}` : "That was the last post";
      post.textContent = row ? texts.get(row.item) ?? "This post has left the study. Skip it." : "Refresh the study to see the measure's precision and recall, and its corrected shares.";
      reading.scrollTop = 0;
      [yes.ariaPressed, no.ariaPressed] = [String(row?.code === true), String(row?.code === false)];
      yes.hidden = no.hidden = skip.hidden = !row;
      back.ariaDisabled = String(place === 0);
      blanks.hidden = Boolean(row) || !skipped;
      refresh.hidden = coded < sheet.least;
      Object.assign(meter, { max: rows.length, value: coded });
      tally.textContent = [
        `${number(coded)} coded${skipped ? `, ${number(skipped)} skipped` : ""}.`,
        coded < sheet.least && `They count from ${sheet.least} on.`,
        skipped && "Skipped posts widen the intervals, and with more than a fifth the sample does not count.",
        `Each code is saved at once in ${sheet.file}.`,
      ].filter(Boolean).join(" ");
      if (!dialog.contains(document.activeElement) || document.activeElement.hidden) reading.focus();
    }

    const reached = () => rows.findLastIndex((row) => row.code !== null) + 1;

    function onkeydown(event) {
      const meant = { y: yes, n: no, s: skip, arrowright: skip, b: back, arrowleft: back }[event.key.toLowerCase()];
      if (!meant || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      if (!event.repeat) meant.click();
    }

    async function finish() {
      await refreshStudy("Your codes are saved.");
      dialog.close();
    }

    function leave() {
      dialog.remove();
      if (desk !== dialog) return;
      desk = null;
      if (isPushed) history.back();
      else history.replaceState(null, "", `${location.search || "/"}`);
    }

    refresh.hidden = blanks.hidden = true;
    document.body.append(dialog);
    dialog.showModal();
    isBusy = false;
    act(async () => {
      ({ rows } = sheet = await coding("sheet", asked));
      question.textContent = sheet.codebook || `Is this post a case of “${asked.measure}”?`;
      await moveTo(reached());
    });
    return dialog;
  }

  function followAddress() {
    const open = desk;
    desk = null;
    open?.close();
    if (location.hash.startsWith(PREFIX)) desk = openDesk(Object.fromEntries(new URLSearchParams(location.hash.slice(PREFIX.length))));
    else isPushed = false;
  }

  addEventListener("hashchange", followAddress);
  followAddress();
  for (const place of all("[data-code]")) place.append(html("button", { class: "action", onclick: () => chooseSample(place.dataset.code) }, "Code a sample to check it"));
  SELECTION_ACTIONS.push(({ measure }) => (measure ? html("button", { class: "action", onclick: () => chooseSample(measure) }, "Code a sample") : null));
}
