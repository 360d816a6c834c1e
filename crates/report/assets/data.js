// The results, as `payload.rs` wrote them. A row is its number; an item is its place in `names`.

const data = JSON.parse(document.getElementById("data").textContent);
const { axis, histories } = data;
const names = data.names.map(printable);
const columns = data.columns.map(withReaders);

const ofKind = (...kinds) => columns.find((column) => kinds.includes(column.kind));
const sides = columns.filter((column) => column.isItems);
const measures = columns.filter((column) => column.numbers);
/** The first of these measures that the results have. */
const measure = (...wanted) =>
  wanted.map((name) => measures.find((column) => column.name === name)).find(Boolean);

const rowCount = sides[0].values.length;
const isRules = Boolean(ofKind("right"));
const isIndirect = Boolean(ofKind("mediator"));
const noun = isRules ? "rule" : isIndirect ? "indirect association" : "itemset";

/** Gives a column `text` and `compare`, and `numbers` if it can be plotted. */
function withReaders(column) {
  const { kind, values } = column;
  if (["left", "right", "mediator"].includes(kind)) {
    const text = (row) => values[row].map((item) => isolated(names[item])).join(", ");
    const compare = (a, b) => compareLists(values[a], values[b]);
    return { ...column, isItems: true, text, compare };
  }
  if (kind === "start" || kind === "end") {
    const text = (row) => axis.labels[values[row]][kind === "start" ? 0 : 1];
    return { ...column, text, compare: (a, b) => values[a] - values[b] };
  }
  const each = (row) => [values[row]].flat().map(Number);
  const least = kind === "dependences" ? (pair) => Math.min(...pair) : Number;
  const numbers = Float64Array.from(values, (value) => least(value));
  const text = (row) => each(row).map((value) => rounded(value, kind)).join(", ");
  return { ...column, numbers, text, compare: (a, b) => numbers[a] - numbers[b] };
}

function compareLists(a, b) {
  const place = a.findIndex((item, place) => item !== b[place]);
  return place < 0 ? a.length - b.length : a[place] - (b[place] ?? -1);
}

const itemsOf = (row) => sides.flatMap((side) => side.values[row]);
const joiner = isRules ? " → " : " via ";
const rowName = (row) => sides.map((side) => side.text(row)).join(joiner);
const periodName = (row) => range(ofKind("start").text(row), ofKind("end").text(row));
const range = (first, last) => (first === last ? first : `${first} to ${last}`);

/** A row's period as runs of granules `[from, to)`: two, if it wraps around a ring. */
function runsOf(row) {
  const [from, last] = [ofKind("start").values[row], ofKind("end").values[row]];
  return from <= last ? [[from, last + 1]] : [[from, axis.granules], [0, last + 1]];
}

/** The few measures that sum a row up. */
const keyMeasures = measures.filter((column, place) => place < 4 || column.name === data.order?.measure);

function rowSummary(row) {
  const numbers = keyMeasures.map((column) => `${heading(column.name)} ${column.text(row)}`);
  return [rowName(row), axis && periodName(row), numbers.join(" · ")].filter(Boolean).join("\n");
}

