// The fields for the timeline's first and last day. `tell` gets what a typed day changed besides.
function dateFields({ LAST, state }, zoomTo, tell) {
  // The field that is being typed in, with the range from before that.
  let typing = null;
  const fields = { from: dateField("from"), to: dateField("to") };

  // A typed day is always taken, as near as the timeline reaches, and whatever else had to change is said.
  // A field tells of each half-typed date too, so each is set against the range from before the typing began.
  function takeDay(end, field, isDone) {
    typing ??= { field, from: state.from, to: state.to };
    const typed = dayOfIso(field.value), day = clamp(typed, 0, LAST), told = [];
    if (!isDone && !(field.value >= "1000")) return;
    const ends = { from: typing.from, to: typing.to, [end]: Number.isNaN(typed) ? typing[end] : day };
    if (Number.isNaN(typed)) told.push(`That is no whole date, so the ${end === "from" ? "first" : "last"} day stays ${periodOfDays(ends[end], ends[end])}.`);
    else if (typed !== day) told.push(`The posts ${day || typed > 0 ? "end" : "begin"} on ${periodOfDays(day, day)}.`);
    if (ends.from > ends.to) {
      Object.assign(ends, end === "from" ? { to: LAST } : { from: 0 });
      told.push(end === "from" ? `That is after the last day, which is now ${periodOfDays(LAST, LAST)}.` : `That is before the first day, which is now ${periodOfDays(0, 0)}.`);
    }
    if (isDone) typing = null;
    zoomTo(ends.from, ends.to);
    tell(told.join(" "));
  }

  function dateField(end) {
    const field = html("input", { type: "date", min: isoOfDay(0), max: isoOfDay(LAST), "aria-label": end === "from" ? "First day" : "Last day" });
    const finish = () => (typing || !field.value) && takeDay(end, field, true);
    return filled(field, { onchange: () => takeDay(end, field, field !== document.activeElement), onblur: finish, onkeydown: (event) => event.key === "Enter" && finish() }, []);
  }

  function showRange() {
    for (const [end, field] of Object.entries(fields)) if (field !== typing?.field) field.value = isoOfDay(state[end]);
  }

  return { node: html("span", { class: "dates" }, fields.from, " to ", fields.to), showRange };
}
