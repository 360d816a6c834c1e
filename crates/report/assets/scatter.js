// One measure against another, coloured by a third.

/** Of the rows in a square of this size only the first is drawn, so any number of rows is quick. */
const DOT_SPACING = 5;

const lengths = {
  name: "number_of_items",
  kind: "count",
  numbers: Float64Array.from(sides[0].values, (_, row) => sides.reduce((sum, side) => sum + side.values[row].length, 0)),
};
const plotted = {
  across: measure("support", "pair_support"),
  up: measure("confidence", "dependence", "overall_support") ?? lengths,
  colour: colourOf.column,
};

function setUpScatter() {
  const choices = [...measures, lengths];
  const picker = (role) => {
    const select = html("select", {}, choices.map(({ name }) => html("option", {}, heading(name))));
    select.selectedIndex = choices.indexOf(plotted[role]);
    select.onchange = () => {
      plotted[role] = choices[select.selectedIndex];
      drawScatter();
    };
    return html("label", {}, `${heading(role)} `, select);
  };
  fill("#scatter nav", Object.keys(plotted).map(picker));
}

function drawScatter() {
  const { across, up } = plotted;
  const [left, right, top, bottom] = [60, WIDTH - 20, 26, 330];
  const scaleOf = ({ numbers, kind }, ends) => scale(bounds(numbers, state.rows), ends, kind === "count" ? 1 : 0);
  const [x, y] = [scaleOf(across, [left, right]), scaleOf(up, [bottom, top])];
  const colour = colouring(plotted.colour);

  const squares = new Map();
  for (const row of state.rows) {
    const square =
      Math.round(x(across.numbers[row]) / DOT_SPACING) * WIDTH + Math.round(y(up.numbers[row]) / DOT_SPACING);
    if (!Number.isNaN(square) && !squares.has(square)) squares.set(square, row);
  }
  const dot = (row) => {
    const [cx, cy] = [x(across.numbers[row]), y(up.numbers[row])];
    const r = row === state.chosen ? 6 : squares.size > 600 ? 3 : 4.5;
    return !Number.isNaN(cx + cy) && svg("circle", { ...standsFor(row, "mark dot"), cx, cy, r, colour: colour(row) });
  };
  const title = `${heading(across.name)} against ${heading(up.name).toLowerCase()}`;
  const marks = [
    valueAxis(y, up.kind, left, right),
    x.ticks.map((tick) => [
      line(x(tick), top, x(tick), bottom),
      label(x(tick), bottom + 14, "middle", tickText(tick, across.kind)),
    ]),
    label((left + right) / 2, bottom + 32, "middle", heading(across.name), "name"),
    label(0, 7, "start", heading(up.name), "name"),
    colourKey(colour, WIDTH, 7),
    [...squares.values()].filter((row) => row !== state.chosen).reverse().map(dot),
    dot(state.chosen),
  ];
  fill("#scatter h2", title);
  fill("#scatter figure", plot(WIDTH, bottom + 42, title, marks));
  const hiding = `${counted(squares.size, "dot")} for ${counted(state.rows.length, noun)}: where they would coincide, the first in the table is drawn.`;
  fill("#scatter .note", squares.size < state.rows.length && hiding);
}

