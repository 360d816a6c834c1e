// The items of the first rows around an oval, where no two names can overlap, and their links.

const MOST_NODES = 30;
const MOST_LINKS = 50;

/** The pairs of items that a row links. The pair of an indirect association stays apart. */
function linksOf(row) {
  const [left, right] = sides.map((side) => side.values[row]);
  const within = left.flatMap((from, place) => left.slice(place + 1).map((to) => ({ from, to, row })));
  if (!right) return within;
  const across = left.flatMap((from) => right.map((to) => ({ from, to, row })));
  return isIndirect ? [...across, { ...within[0], isApart: true }] : across;
}

function drawGraph() {
  const [items, links] = [new Set(), new Map()];
  const add = (row) => {
    itemsOf(row).slice(0, MOST_NODES).forEach((item) => items.add(item));
    for (const link of linksOf(row).filter(({ from, to }) => items.has(from) && items.has(to))) {
      const key = `${link.from} ${link.to} ${link.isApart}`;
      if (!links.has(key) || row === state.chosen) links.set(key, link);
    }
  };
  let shown = 0;
  for (const row of state.rows.slice(0, 1000)) {
    const isFull = links.size >= MOST_LINKS || new Set([...items, ...itemsOf(row)]).size > MOST_NODES;
    if (shown > 0 && isFull) break;
    add(row);
    shown += 1;
  }
  add(state.chosen);

  const height = 400;
  const places = aroundOval(neighboursTogether(items, [...links.values()]), height);
  const chosenLast = [...links.values()].reverse().sort((a, b) => (a.row === state.chosen) - (b.row === state.chosen));
  const marks = [chosenLast.map((link) => edge(link, places)), [...places].map(node), colourKey(colourOf, WIDTH, 7)];
  fill("#graph figure", plot(WIDTH, height, "Graph of items", marks));
  const meaning = isRules
    ? "Arrows lead from antecedent to consequent."
    : isIndirect
      ? "A dashed line joins a pair, and solid lines its mediator."
      : "Lines join the items of an itemset.";
  fill("#graph .note", `${extent(shown)} ${meaning} Click an item to see only its ${noun}s.`);
}

/** Depth first, so that most links are short. */
function neighboursTogether(items, links) {
  const order = new Set();
  const visit = (item) => {
    if (order.has(item)) return;
    order.add(item);
    const own = links.filter(({ from, to }) => from === item || to === item);
    own.forEach(({ from, to }) => visit(from === item ? to : from));
  };
  items.forEach(visit);
  return [...order];
}

/** Down the right side and up the left, evenly in height. */
function aroundOval(items, height) {
  const perSide = Math.ceil(items.length / 2);
  // Long names take their room from the oval.
  const longest = Math.max(...items.map((item) => textWidth(names[item])));
  const bulge = Math.min(140, Math.max(10, WIDTH / 2 - 70 - longest));
  const place = (item, number) => {
    const side = number < perSide ? 1 : -1;
    const level = side * ((2 * (number % perSide) + 1) / perSide - 1);
    const x = WIDTH / 2 + side * (40 + bulge * Math.sqrt(1 - level * level));
    return [item, { x, y: height / 2 + 10 + level * (height / 2 - 15), side }];
  };
  return new Map(items.map(place));
}

function edge({ from, to, row, isApart }, places) {
  const [a, b] = [places.get(from), places.get(to)];
  const middle = { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
  const reach = 35 + Math.abs(a.y - b.y) / 2;
  const bend = { x: middle.x + (a.side === b.side ? -a.side * reach : 0), y: middle.y };
  const d = `M${a.x} ${a.y} Q${bend.x} ${bend.y} ${b.x} ${b.y}`;
  const degrees = (Math.atan2(b.y - bend.y, b.x - bend.x) * 180) / Math.PI;
  const transform = `translate(${b.x} ${b.y}) rotate(${degrees})`;
  return svg(
    "g",
    { ...standsFor(row, isApart ? "edge apart" : "edge"), colour: colourOf(row) },
    svg("path", { d, class: "reach" }),
    svg("path", { d, class: "curve" }),
    isRules && svg("path", { d: "M-4 0 l-9 -4 v8 z", transform, class: "mark" }),
  );
}

function node([item, { x, y, side }]) {
  const style = itemsOf(state.chosen).includes(item) ? "node chosen" : "node";
  const room = (side > 0 ? WIDTH - x : x) - 10;
  return svg(
    "g",
    { class: style, tip: () => names[item], onclick: () => ask({ item }) },
    svg("circle", { cx: x, cy: y, r: 4.5, class: "mark" }),
    label(x + side * 9, y, side > 0 ? "start" : "end", fitted(names[item], room), "name"),
  );
}

