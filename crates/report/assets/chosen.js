// The chosen row: what it says in words and, with periods, its support over time.

function drawChosen() {
  const row = state.chosen;
  fill("#chosen h2", sides.map((side, place) => [place > 0 && joiner, tags(side.values[row])]));
  fill("#chosen .sentence", sentence(row));
  fill("#chosen dl", keyMeasures.map((column) => figure(heading(column.name), column.text(row))));
  if (!histories) return;

  const counts = histories.counts[histories.places[row]];
  fill("#chosen figure", counts && historyPlot(row, counts));
  const unit = /^\d+$/.test(axis.unit) ? "granule" : axis.unit;
  const bin = histories.width > 1 ? `every ${counted(histories.width, unit)}` : `each ${unit}`;
  fill(
    "#chosen .note",
    counts
      ? `The share of transactions with all these items, for ${bin}. The period is shaded; the dashed line is the support within it.`
      : `To stay small, this report has support over time for only its first ${counted(histories.counts.length, "itemset")}.`,
  );
}

function sentence(row) {
  const value = (name) => measure(name)?.text(row);
  const [left, right] = sides.map((side) => listed(side.values[row].map((item) => isolated(names[item]))));
  if (isIndirect) {
    return `Only ${value("pair_support")} of transactions have both of the pair, yet each goes with ${right}.`;
  }
  const when = axis ? `In the period ${periodName(row)}, ` : "";
  const overall = axis ? ` Support over all the data is ${value("overall_support")}.` : "";
  if (!isRules) return `${when}${value("support")} of transactions have ${left}.${overall}`;
  const claim = `${value("confidence")} of transactions with ${left} also have ${right}`;
  return `${when}${claim}: ${value("lift")} times the rate among all transactions${axis ? " then" : ""}.${overall}`;
}

function historyPlot(row, counts) {
  const [left, right, top, bottom] = [44, WIDTH - 8, 8, 210];
  const { width, totals } = histories;
  const shares = counts.map((count, bin) => count / (totals[bin] || 1));
  const support = measure("support").numbers[row];
  const x = mapping([0, axis.granules], [left, right]);
  const y = scale([0, Math.max(support, ...shares)], [bottom, top]);
  const runs = runsOf(row);

  const bar = (share, bin) => {
    const [from, to] = [bin * width, Math.min((bin + 1) * width, axis.granules)];
    const isInside = runs.some(([start, end]) => from < end && start < to);
    const gap = (x(to) - x(from)) / 10;
    const tip = () =>
      `${range(axis.labels[from][0], axis.labels[to - 1][1])}\n` +
      `${rounded(share, "share")}: ${grouped(counts[bin])} of ${counted(totals[bin], "transaction")}`;
    return svg(
      "g",
      { tip, class: "bin" },
      box(x(from), top, x(to), bottom, { class: "target" }),
      box(x(from) + gap, y(share), x(to) - gap, bottom, { class: isInside ? "mark" : "mark outside" }),
    );
  };
  return plot(
    WIDTH,
    bottom + 22,
    "Support over time",
    runs.map(([from, to]) => box(x(from), top, x(to), bottom, { class: "period" })),
    valueAxis(y, "share", left, right),
    timeAxis(x, bottom - 4, bottom),
    shares.map(bar),
    runs.map(([from, to]) => line(x(from), y(support), x(to), y(support), "level")),
  );
}

