// Names and numbers as people read them.

/** Spells out the characters that would hide in a name or reorder the text around it. */
const printable = (text) =>
  text.replace(
    /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu,
    (character) => `\\u{${character.codePointAt(0).toString(16)}}`,
  );

/** Keeps a right-to-left name from changing places with its neighbours. */
const isolated = (text) => `\u2068${text}\u2069`;

/** For searching: without case or accents. */
const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

const heading = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");

const listed = (words) => new Intl.ListFormat("en-GB").format(words);

const upToTenths = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const upToSixDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 6 });

const grouped = (count) => upToTenths.format(count);
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/** A measure, rounded so that "rarely" is not "never", nor "nearly always" "always". */
function rounded(value, kind) {
  if (Number.isNaN(value)) return "–";
  if (!Number.isFinite(value)) return value > 0 ? "∞" : "-∞";
  if (kind === "count") return grouped(value);
  if (kind !== "share") return withDecimals(value, 2);
  return value < 1 && value >= 0.9995 ? ">99.9%" : `${withDecimals(value * 100, 1)}%`;
}

function withDecimals(value, decimals) {
  const size = Math.abs(value);
  if (size !== 0 && (size < 0.001 || size >= 1e9)) return value.toExponential(1);
  if (size !== 0 && size < 10 ** (1 - decimals)) return value.toPrecision(2);
  return size < 1000 ? value.toFixed(decimals) : grouped(Math.round(value));
}

/** A round number on an axis. */
function tickText(value, kind) {
  if (kind === "share") return `${tickText(value * 100)}%`;
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e9)) return value.toExponential(1);
  return upToSixDigits.format(value + 0);
}

