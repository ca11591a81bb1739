// The timeline's key, and its switches for sources and communities. Each calls `restack` once it has changed the view.
function keySwatch(colour, name, height = 11, more = {}) {
  return html("span", more, html("i", { style: `background: ${colour}; height: ${height}px` }), html("bdi", {}, name));
}

function sourceSwitch({ state }, source, restack) {
  const onchange = (event) => { state.hidden[event.target.checked ? "delete" : "add"](source); restack(); };
  return html("label", { class: "source" }, html("input", { type: "checkbox", checked: "", onchange }), keySwatch(source.colour, source.name));
}

// A study can have thousands, so the list has the largest, and a field finds the others.
function communitySwitches({ state }, restack) {
  const { communities, unswitched } = CELLS, MOST_LISTED = 24;
  const everyone = html("input", { type: "checkbox", checked: "", onchange: () => { state.communities.clear(); changed(); } });
  const switches = communities.map(([value, name]) => {
    const onchange = (event) => { state.communities[event.target.checked ? "add" : "delete"](value); changed(); };
    const box = html("input", { type: "checkbox", onchange });
    return { value, box, way: searchable(name), node: html("label", {}, box, html("bdi", {}, name)) };
  });
  const field = communities.length > MOST_LISTED && html("input", { type: "search", placeholder: "Find a community", "aria-label": "Find a community", oninput: list });
  const rest = html("p", { class: "note" }), boxes = html("div", { class: "switches" }, html("label", {}, everyone, "All communities"), switches.map(({ node }) => node));
  const fold = html("div", { class: "communities", id: "timeline-communities", role: "group", "aria-label": "Communities", hidden: "" }, field, boxes, rest);
  const toggle = html("button", { class: "action", onclick: () => { toggle.ariaExpanded = fold.hidden; fold.hidden = !fold.hidden; } }, "Communities");

  function list() {
    const wanted = searchable(field ? field.value.replace(/^\s*\/?r\//i, "") : "");
    const found = switches.filter(({ way }) => way.includes(wanted)), listed = found.slice(0, MOST_LISTED);
    for (const it of switches) it.node.hidden = !listed.includes(it) && !it.box.checked;
    rest.textContent = [
      !found.length && "None with a switch has that name.",
      found.length > listed.length && `Type to find ${number(found.length - listed.length)} more.`,
      unswitched && `Smaller ones (${number(unswitched)}) count under “All communities”, and ${DATA.live ? "Explore" : "the command “wordtide explore”"} shows each alone.`,
    ].filter(Boolean).join(" ");
  }

  function changed() {
    for (const { value, box } of switches) box.checked = state.communities.has(value);
    everyone.checked = !state.communities.size;
    toggle.textContent = everyone.checked ? "Communities" : `Communities: ${state.communities.size}`;
    restack();
  }

  list();
  return { fold, toggle: filled(toggle, { "aria-expanded": "false", "aria-controls": fold.id }, []) };
}
