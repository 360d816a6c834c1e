// Starts the page.

/** A section that is about the chosen row, and so hidden while there is none. */
function addView(selector, draw, applies = true) {
  views.push(() => {
    find(selector).hidden = !applies || state.chosen === undefined;
    if (!find(selector).hidden) draw();
  });
}

drawSummary();
setUpTable();
setUpTimeline();
setUpScatter();

views.push(drawTable);
addView("#chosen", drawChosen);
addView("#timeline", drawTimeline, Boolean(axis));
addView("#scatter", drawScatter);
addView("#graph", drawGraph);
addView("#terms", drawTerms, data.attributes.length > 0);

document.addEventListener("pointermove", showTooltip);
document.addEventListener("click", ({ target }) => {
  const mark = target.closest("[data-row]");
  if (mark) choose(Number(mark.dataset.row));
});
ask({});
