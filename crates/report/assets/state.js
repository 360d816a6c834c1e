// What the reader has asked for, and the rows that answer it. Every view is drawn from this.

const state = {
  search: "",
  /** The sides that the search looks at. */
  searched: sides,
  /** An item that every row must have. */
  item: null,
  sort: { column: measure(data.order?.measure), ascending: data.order?.ascending },
  /** The rows that match, in order. */
  rows: [],
  /** One of `rows`, unless there are none. */
  chosen: undefined,
  page: 0,
  pageSize: 10,
};

const views = [];
const searchable = names.map((name, item) => folded(`${name}\n${data.codes[item] ?? ""}`));
const comparisons = {
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
};

/** Changes which rows are shown, or their order. */
function ask(change) {
  Object.assign(state, change);
  const tests = searchTests(state.search);
  if (state.item !== null) tests.push(hasItem(sides, (item) => item === state.item));
  state.rows = [...Array(rowCount).keys()].filter((row) => tests.every((test) => test(row)));

  const { column, ascending } = state.sort;
  const isBlank = (row) => Number.isNaN(column.numbers?.[row]);
  const sign = ascending ? 1 : -1;
  if (column) state.rows.sort((a, b) => isBlank(a) - isBlank(b) || sign * column.compare(a, b));
  choose(state.rows[0]);
}

function choose(row) {
  show({ chosen: row, page: Math.floor(Math.max(0, state.rows.indexOf(row)) / state.pageSize) });
}

function show(change) {
  Object.assign(state, change);
  views.forEach((draw) => draw());
}

/** A test for each bound such as `lift > 2`, and for each other word or quoted phrase. */
function searchTests(search) {
  const tests = [];
  const bound = /(\w+)\s*([<>]=?)\s*(-?\d*\.?\d+(?:e-?\d+)?)(%?)/g;
  const rest = folded(search).replace(bound, (whole, name, sign, digits, percent) => {
    const column = measure(name);
    if (!column) return whole;
    const limit = percent ? Number((digits / 100).toPrecision(12)) : Number(digits);
    tests.push((row) => comparisons[sign](column.numbers[row], limit));
    return " ";
  });
  for (const [word, phrase] of rest.matchAll(/"([^"]+)"|[^\s,"]+/g)) {
    const isMatch = searchable.map((name) => name.includes(phrase ?? word));
    tests.push(hasItem(state.searched, (item) => isMatch[item]));
  }
  return tests;
}

const hasItem = (among, isWanted) => (row) => among.some((side) => side.values[row].some(isWanted));

/** Says how much of the table a view shows. */
function extent(shown) {
  const all = counted(state.rows.length, noun);
  return shown < state.rows.length ? `The first ${grouped(shown)} of ${all} in the table.` : "";
}

