// The head of the page: what was mined, and with which settings.

function drawSummary() {
  const kind = isRules ? "Association rules" : isIndirect ? "Indirect associations" : "Frequent itemsets";
  const title = printable(data.title ?? "Report");
  document.title = `${title}: ${kind.toLowerCase()}`;
  fill("#kind", axis ? `${kind}, and when they hold` : kind);
  fill("#title", title);
  fill(
    "#totals",
    figure(`${heading(noun)}s`, grouped(data.found)),
    figure("Transactions", grouped(data.transactions)),
    figure("Items", grouped(data.items)),
    axis && !axis.ring && figure("Time", range(axis.labels[0][0], axis.labels[axis.granules - 1][1])),
  );
  const lines = (text) => text.split("\n").map(printable).join("\n");
  fill("#facts", data.facts.map(([term, text]) => [html("dt", {}, term), html("dd", {}, lines(text))]));

  const { order } = data;
  const which = order ? `with the ${order.ascending ? "least" : "greatest"} ${order.measure}` : "that came first";
  find("#cut").hidden = rowCount === data.found;
  fill(
    "#cut",
    `Of ${counted(data.found, noun)}, this report holds the ${grouped(rowCount)} ${which}. `,
    "Searching and sorting cover only those. A CSV or Parquet file holds them all.",
  );
}

