// The shapes of fuzzy terms, in their attributes' own units.

const MOST_ATTRIBUTES = 12;

function drawTerms() {
  const items = itemsOf(state.chosen);
  const isChosen = ({ terms }) => terms.some(([, item]) => items.includes(item));
  const chosen = data.attributes.filter(isChosen);
  const others = data.attributes.filter((attribute) => !isChosen(attribute));
  const shown = [...chosen, ...others].slice(0, Math.max(MOST_ATTRIBUTES, chosen.length));
  fill("#terms div", shown.map((attribute) => termsFigure(attribute, items)));
  fill(
    "#terms .note",
    `A value belongs to a term from 0 (not at all) to 1 (fully). The chosen ${noun}'s terms come first.`,
    shown.length < data.attributes.length && ` Shown: ${shown.length} of ${counted(data.attributes.length, "attribute")}.`,
  );
}

function termsFigure({ name, terms }, chosenItems) {
  const [width, top, bottom] = [290, 20, 80];
  const finite = terms.flatMap(([, , corners]) => corners.map(Number)).filter(Number.isFinite);
  const corners = [...new Set(finite)].sort((a, b) => a - b);
  const [low, high] = [corners[0] ?? 0, corners.at(-1) ?? 0];
  const margin = (high - low) / 4 || 1;
  // From zero, since a mapping from a positive value may turn logarithmic and bend the slopes.
  const fromEdge = mapping([0, high - low + 2 * margin], [2, width - 2]);
  const x = (value) => fromEdge(value - low + margin);

  const shape = ([fullName, item, values]) => {
    const [a, b, c, d] = values.map((value) => x(Number(value)));
    const points = `${a},${bottom} ${b},${top} ${c},${top} ${d},${bottom}`;
    const term = printable(fullName.startsWith(`${name}=`) ? fullName.slice(name.length + 1) : fullName);
    const [from, first, last, to] = values.map((value) => upToSixDigits.format(Number(value)));
    const tip = () => `${isolated(term)}: fully from ${first} to ${last}, partly from ${from} to ${to}`;
    return [
      svg("polygon", { points, tip, class: chosenItems.includes(item) ? "shape chosen" : "shape" }),
      label((b + c) / 2, top - 10, "middle", fitted(term, width / terms.length), "name"),
    ];
  };
  let taken = -Infinity;
  const tick = (corner) => {
    if (x(corner) < taken) return null;
    taken = x(corner) + 44;
    return [line(x(corner), top, x(corner), bottom + 4), label(x(corner), bottom + 12, "middle", tickText(corner))];
  };
  const drawing = plot(width, bottom + 20, "Terms", corners.map(tick), terms.map(shape));
  return html("figure", {}, html("figcaption", {}, printable(name)), drawing);
}

