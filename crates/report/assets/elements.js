// Making elements. Text only ever becomes a text node, so no name can be taken for markup.

const find = (selector) => document.querySelector(selector);
const tips = new WeakMap();

function filled(element, { tip, colour, onclick, ...attributes }, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, value);
  }
  if (tip) tips.set(element, tip);
  if (colour) element.style.color = colour;
  if (onclick) element.onclick = onclick;
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function fill(selector, ...children) {
  find(selector).replaceChildren(...children.flat(Infinity).filter(Boolean));
}

const plot = (width, height, label, ...children) =>
  svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label }, children);
const label = (x, y, anchor, text, style) =>
  svg("text", { x, y, dy: "0.35em", "text-anchor": anchor, class: style }, text);
const line = (x1, y1, x2, y2, style = "grid") => svg("line", { x1, y1, x2, y2, class: style });
const box = (left, top, right, bottom, attributes) =>
  svg("rect", { x: left, y: top, width: right - left, height: bottom - top, ...attributes });

const figure = (term, value) => html("div", {}, html("dt", {}, term), html("dd", {}, value));
const tags = (items) => items.map((item) => html("bdi", { class: "tag" }, names[item]));

/** The attributes of a mark that stands for a row, and chooses it when clicked. */
const standsFor = (row, style) => ({
  "data-row": row,
  class: row === state.chosen ? `${style} chosen` : style,
  tip: () => rowSummary(row),
});

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "12px system-ui, sans-serif";
const textWidth = (text) => ruler.measureText(text).width;

/** As much of a name as fits in `width`. */
function fitted(text, width) {
  if (textWidth(text) <= width) return text;
  const characters = [...text].slice(0, 80);
  while (characters.length && textWidth(`${characters.join("")}…`) > width) {
    characters.pop();
  }
  return `${characters.join("")}…`;
}

function showTooltip({ target, clientX, clientY }) {
  while (target && !tips.has(target)) target = target.parentElement;
  const tooltip = find("#tooltip");
  tooltip.hidden = !target;
  if (!target) return;
  tooltip.textContent = tips.get(target)();
  const beside = (at, size, room) => Math.max(0, at + size + 30 < room ? at + 14 : at - size - 14);
  tooltip.style.left = "0";
  tooltip.style.left = `${beside(clientX, tooltip.offsetWidth, innerWidth)}px`;
  tooltip.style.top = `${beside(clientY, tooltip.offsetHeight, innerHeight)}px`;
}

