// The timeline's days, which are numbered from its first.
const DAY = 86400000, MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const dateOfDay = (day) => new Date(Date.parse(DATA.timeline.first) + day * DAY);
const isoOfDay = (day) => dateOfDay(day).toISOString().slice(0, 10);
const dayOfIso = (iso) => (Date.parse(iso) - Date.parse(DATA.timeline.first)) / DAY;

// "3–9 Mar 2020": the first day leaves out what the last one says.
function periodOfDays(from, to) {
  const [first, last] = [from, to].map(dateOfDay).map((date) => [date.getUTCDate(), MONTHS[date.getUTCMonth()], date.getUTCFullYear()]);
  const own = first.slice(0, first.findLastIndex((part, place) => part !== last[place]) + 1);
  return [own.join(" "), last.join(" ")].filter(Boolean).join(own.length > 1 ? " – " : "–");
}
