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

// At most `room` of the days, each with the lines of its label.
function ticksOf(days, room, dateOf = dateOfDay) {
  const firsts = days.filter((day) => dateOf(day).getUTCDate() === 1);
  const month = (day) => dateOf(day).getUTCMonth(), year = (day) => dateOf(day).getUTCFullYear();
  const choices = [
    ...(days.length > 100 ? [] : [1, 2, 7, 14]).map((step) => [days.filter((_, place) => place % step === 0), (day) => `${dateOf(day).getUTCDate()} ${MONTHS[month(day)]}`]),
    ...[1, 2, 3, 6].map((step) => [firsts.filter((day) => month(day) % step === 0), (day) => MONTHS[month(day)]]),
    ...[1, 2, 5, 10, 50, 5000].map((step) => [firsts.filter((day) => !month(day) && year(day) % step === 0), () => ""]),
  ];
  const [ticks, name] = choices.find(([some]) => some.length <= room);
  return ticks.map((day, place) => [day, [name(day), place && year(day) === year(ticks[place - 1]) ? "" : `${year(day)}`].filter(Boolean)]);
}
