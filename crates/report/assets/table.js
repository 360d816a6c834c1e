// The search bar, and the table, a page at a time.

function setUpTable() {
  const search = find("#search");
  const example = isRules ? "lift > 2" : isIndirect ? "dependence > 0.5" : "support > 5%";
  search.placeholder = `Search items, or type ${example}`;
  search.oninput = () => ask({ search: search.value });

  const side = find("#side");
  side.hidden = sides.length < 2;
  fill("#side", ["on either side", ...sides.map(({ name }) => `in the ${name}`)].map((text) => html("option", {}, text)));
  side.onchange = () => ask({ searched: side.selectedIndex ? [sides[side.selectedIndex - 1]] : sides });

  find("#item").onclick = () => ask({ item: null });
  find("#previous").onclick = () => show({ page: state.page - 1 });
  find("#next").onclick = () => show({ page: state.page + 1 });
  find("#page-size").onchange = ({ target }) => {
    state.pageSize = Number(target.value);
    choose(state.chosen);
  };
  find("tbody").onkeydown = moveByKey;

  const head = (column) =>
    html("th", { class: cellStyle(column) }, html("button", { onclick: () => sortBy(column) }, heading(column.name)));
  fill("thead", html("tr", {}, columns.map(head)));
}

const cellStyle = (column) => (column.isItems ? "items" : undefined);

function sortBy(column) {
  const ascending = column === state.sort.column ? !state.sort.ascending : !column.numbers;
  ask({ sort: { column, ascending } });
}

function moveByKey(event) {
  const step = { ArrowUp: -1, ArrowDown: 1, Enter: 0 }[event.key];
  const row = state.rows[state.rows.indexOf(Number(event.target.dataset.row)) + step];
  if (row === undefined) return;
  event.preventDefault();
  choose(row);
}

function drawTable() {
  const { rows, page, pageSize, sort, item } = state;
  const all = counted(rowCount, noun);
  fill("#matches", rows.length < rowCount ? `${grouped(rows.length)} of ${all}` : all);
  fill("search a", rows.length > 0 && `Chosen: ${rowName(state.chosen)}`);
  find("#item").hidden = item === null;
  fill("#item", item !== null && `With ${isolated(names[item])} ×`);

  document.querySelectorAll("th").forEach((head, place) => {
    head.ariaSort = columns[place] !== sort.column ? null : sort.ascending ? "ascending" : "descending";
  });
  const first = page * pageSize;
  const shown = rows.slice(first, first + pageSize);
  const cell = (row) => (column) =>
    html("td", { class: cellStyle(column) }, column.isItems ? tags(column.values[row]) : column.text(row));
  const tableRow = (row) =>
    html("tr", { ...standsFor(row, "row"), tip: null, tabindex: 0 }, columns.map(cell(row)));
  const hadFocus = find("tbody").contains(document.activeElement);
  fill("tbody", shown.map(tableRow));
  if (hadFocus) find("tr.chosen")?.focus({ preventScroll: true });

  const span = `${grouped(first + 1)} to ${grouped(first + shown.length)} of ${grouped(rows.length)}`;
  fill("#table .note", rows.length ? span : `No ${noun} ${rowCount ? "matches" : "reaches the thresholds"}.`);
  find("#previous").disabled = page === 0;
  find("#next").disabled = first + pageSize >= rows.length;
}

