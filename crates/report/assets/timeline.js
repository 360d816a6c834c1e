// The periods of the first rows, as bars on one time axis.

const MOST_LANES = 224;
let laneCount = 14;

function setUpTimeline() {
  find("#timeline button").onclick = () => {
    laneCount *= 2;
    drawTimeline();
  };
}

function drawTimeline() {
  // Rules that split one itemset differently share their period, and so a lane.
  const [starts, ends] = [ofKind("start").values, ofKind("end").values];
  const keyOf = (row) => `${itemsOf(row).sort()} ${starts[row]} ${ends[row]}`;
  const lanes = new Map([[keyOf(state.chosen), state.chosen]]);
  let shown = 0;
  for (const row of state.rows) {
    const key = keyOf(row);
    if (!lanes.has(key) && lanes.size === laneCount) break;
    if (!lanes.has(key)) lanes.set(key, row);
    shown += 1;
  }
  const rows = [...lanes.values()].sort((a, b) => starts[a] - starts[b] || ends[a] - ends[b]);

  const [left, top, height] = [28, 20, 26];
  const bottom = top + rows.length * height;
  const x = mapping([0, axis.granules], [left, WIDTH - 8]);
  const lane = (row, place) => {
    const y = top + place * height;
    const name = laneName(row, WIDTH - 16);
    const nameStart = Math.min(x(starts[row]), WIDTH - 8 - textWidth(name));
    const bar = ([from, to]) =>
      box(x(from), y + 16, Math.max(x(to), x(from) + 2), y + 23, { class: "mark", rx: 2 });
    return svg(
      "g",
      { ...standsFor(row, "lane"), colour: colourOf(row) },
      box(0, y, WIDTH, y + height, { class: "target" }),
      label(nameStart, y + 8, "start", name, "name"),
      runsOf(row).map(bar),
    );
  };
  const marks = [timeAxis(x, top, bottom), rows.map(lane), colourKey(colourOf, WIDTH, 7)];
  fill("#timeline figure", plot(WIDTH, bottom + 22, "Periods", marks));
  fill("#timeline .note", extent(shown), isRules && " Rules with the same items and period share a bar.");
  find("#timeline button").hidden = shown === state.rows.length || laneCount >= MOST_LANES;
}

/** Shortens each side by itself, so that a long antecedent does not hide the consequent. */
function laneName(row, width) {
  if (textWidth(rowName(row)) <= width) return rowName(row);
  const room = (width - 20) / sides.length;
  const sideName = (side) => side.values[row].map((item) => names[item]).join(", ");
  return sides.map((side) => isolated(fitted(sideName(side), room))).join(joiner);
}

