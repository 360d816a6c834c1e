// From values to positions and colours, and the axes that explain them.

const WIDTH = 600;

/** The least and greatest finite values among `rows`. */
function bounds(numbers, rows) {
  let [low, high] = [Infinity, -Infinity];
  for (const row of rows) {
    if (!Number.isFinite(numbers[row])) continue;
    low = Math.min(low, numbers[row]);
    high = Math.max(high, numbers[row]);
  }
  return low <= high ? [low, high] : [0, 1];
}

const isVast = ([low, high]) => low > 0 && high / low > 30;

/** Maps values onto `[from, to]`, by their logarithms if they are vast. Infinity is at the edge. */
function mapping([low, high], [from, to]) {
  const warp = isVast([low, high]) ? Math.log : Number;
  const [origin, length] = [warp(low), warp(high) - warp(low)];
  const share = (value) => (length ? (warp(value) - origin) / length : 0.5);
  return (value) => from + (to - from) * Math.min(1, Math.max(0, share(value)));
}

/** A mapping that has `ticks` at round values. */
function scale([low, high], ends, leastStep = 0) {
  if (isVast([low, high])) {
    const ticks = [];
    const decades = Math.log10(high) - Math.log10(low);
    for (let power = Math.floor(Math.log10(low)); power <= Math.log10(high); power += Math.ceil(decades / 6)) {
      ticks.push(...(decades > 3 ? [1] : [1, 2, 5]).map((digit) => digit * 10 ** power));
    }
    const limits = [low / 1.1, high * 1.1];
    const inside = ticks.filter((tick) => tick >= limits[0] && tick <= limits[1]);
    return Object.assign(mapping(limits, ends), { ticks: inside });
  }
  const rough = Math.max((high - low || Math.abs(high) || 1) / 6, leastStep, 1e-300);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((digit) => digit * power >= rough);
  const first = Math.floor(low / step + 1e-9);
  const steps = Math.ceil(high / step - 1e-9) - first;
  const ticks = Array.from({ length: Math.max(0, steps) + 1 }, (_, place) => (first + place) * step);
  return Object.assign(mapping([ticks[0], ticks.at(-1)], ends), { ticks });
}

const shade = (percent) => `color-mix(in oklab, var(--high) ${Math.round(percent)}%, var(--low))`;

/** The colour of each row by a measure. It does not change as the reader searches. */
function colouring(column) {
  const limits = bounds(column.numbers, column.numbers.keys());
  const percent = mapping(limits, [0, 100]);
  return Object.assign((row) => shade(percent(column.numbers[row]) || 0), { column, limits });
}

const colourOf = colouring(measure("lift", "dependence") ?? measures[0]);

/** Explains a colouring, in a strip that ends at `right`. */
function colourKey({ column, limits }, right, y) {
  const [low, high] = limits.map((limit) => rounded(limit, column.kind));
  const left = right - 145;
  const step = (place) =>
    box(left + place * 10, y - 4, left + place * 10 + 10.5, y + 4, { class: "mark", colour: shade(place * 11.1) });
  return [
    label(left - 6, y, "end", `${heading(column.name)}\u2003${low}`),
    [...Array(10).keys()].map(step),
    label(left + 106, y, "start", high),
  ];
}

const valueAxis = (y, kind, left, right) =>
  y.ticks.map((tick) => [line(left, y(tick), right, y(tick)), label(left - 6, y(tick), "end", tickText(tick, kind))]);

/** Lines and labels along the time axis, as many as fit. `x` places the edges of granules. */
function timeAxis(x, top, bottom) {
  const ticks = monthTicks() ?? binTicks();
  const room = Math.max(...ticks.map(([, text]) => textWidth(text))) + 8;
  const every = Math.ceil((ticks.length * room) / (x(axis.granules) - x(0)));
  // A time of day is an instant, but the name of a day or a month belongs to its whole slot.
  const middle = axis.ring && axis.unit !== "hour" ? 0.5 : 0;
  return ticks
    .filter(([granule], place) => place % every === 0 && x(granule + middle) + room / 2 < WIDTH + 8)
    .map(([granule, text]) => [
      line(x(granule), top, x(granule), bottom),
      label(x(granule + middle), bottom + 12, "middle", text),
    ]);
}

function binTicks() {
  const width = histories?.width ?? axis.granules;
  const starts = Array.from({ length: Math.ceil(axis.granules / width) }, (_, bin) => bin * width);
  return starts.map((granule) => [granule, axis.labels[granule][0]]);
}

/** The first of each month, on an axis of dates that has a few. */
function monthTicks() {
  const ends = [0, axis.granules - 1].map((granule) => axis.labels[granule][0]);
  if (axis.unit === "month" || !ends.every((text) => /^\d{4}-\d\d-\d\d/.test(text))) return null;
  const [first, last] = ends.map((text) => Date.parse(text.length > 10 ? `${text.replace(" ", "T")}Z` : text));
  const style = new Intl.DateTimeFormat("en", { month: "short", year: "numeric", timeZone: "UTC" });
  const month = new Date(first);
  month.setUTCDate(1);
  month.setUTCHours(0, 0);
  const ticks = [];
  for (; month <= last; month.setUTCMonth(month.getUTCMonth() + 1)) {
    const granule = ((month - first) / (last - first)) * (axis.granules - 1);
    if (granule >= 0) ticks.push([granule, style.format(month)]);
  }
  return ticks.length >= 3 ? ticks : null;
}

