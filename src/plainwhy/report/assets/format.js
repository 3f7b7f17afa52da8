// DOM and formatting utilities. `createElement` appends strings as text nodes, so data is never parsed as HTML.

function createElement(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...children.flat().filter((child) => child != null && child !== false));
  return node;
}

const getById = (id) => document.getElementById(id);

function formatNumber(number, significantDigits = 3) {
  const options = { maximumSignificantDigits: significantDigits, maximumFractionDigits: 0, roundingPriority: "morePrecision" };
  return Number.isFinite(number) ? number.toLocaleString("en", options).replace("-", "−") : "–";
}

// Use the fewest decimals (1 to 4) that distinguish `probability` from `threshold`, 0% and 100%.
function formatPercent(probability, threshold) {
  const formatRounded = (value, decimals) => `${Number((value * 100).toFixed(decimals))}%`;
  const boundaries = [0, 1, threshold].filter((boundary) => boundary != null && boundary !== probability);
  const decimals = [1, 2, 3, 4].find((count) =>
    boundaries.every((boundary) => formatRounded(boundary, count) !== formatRounded(probability, count)));
  return formatRounded(probability, decimals ?? 1);
}

// Attach `unit` to a formatted number as data/formatting.py does: "−$1,200", "4.5%", "12 days".
function attachUnit(numberText, unit) {
  if (["$", "€", "£"].includes(unit)) return numberText.replace(/^[+−]?/, (sign) => sign + unit);
  return !unit || unit === "%" ? numberText + (unit ?? "") : `${numberText} ${unit}`;
}

function formatScore(score, { units, threshold, unit }) {
  return units === "target" ? attachUnit(formatNumber(score, 4), unit) : formatPercent(score, threshold);
}

const lookUpLabel = (labels, name) => (Object.hasOwn(labels, name) ? labels[name] : name);
const formatClass = (name, { classLabels }) => lookUpLabel(classLabels.decisions, name);
const formatTruth = (name, { classLabels }) => lookUpLabel(classLabels.truths, name);

// A score is always about `outcome`, which need not be the class that was decided.
function renderScore(score, decision) {
  return [createElement("b", formatScore(score, decision)),
    decision.units !== "target" && ` probability of “${formatClass(decision.outcome, decision)}”`];
}

function formatContribution(contribution, { units }) {
  const magnitude = Math.abs(contribution);
  const text = units === "target" ? formatNumber(magnitude) : units === "probability" ? (magnitude * 100).toFixed(1) : magnitude.toFixed(2);
  return (Number(text) === 0 ? "" : contribution > 0 ? "+" : "−") + text;
}

const MAX_TYPICAL_SHARE = 0.55; // as in evidence/types.py

function formatTrend({ trend, pattern }, decision) {
  if (!trend || !pattern) return "";
  const subject = decision.units === "target" ? "The estimate" : `The probability of “${formatClass(decision.outcome, decision)}”`;
  const exception = {
    follows: "",
    lags: ", but this value is short of where the effect turns",
    reverses: ", but the trend reverses at values like this one",
    interacts: ", but not together with this row's other values",
  }[pattern];
  return `. ${subject} tends to ${trend > 0 ? "rise" : "fall"} as this input rises${exception}`;
}

function formatContext(context, decision) {
  const { kind, share, overall, about, peers } = context;
  if (kind === "above" || kind === "below") {
    const position = share < MAX_TYPICAL_SHARE ? "typical of" : `${kind} ${formatPercent(share)} of`;
    return `${position} the background ${decision.cases} that have a value${formatTrend(context, decision)}`;
  }
  const peersText = `${formatNumber(peers)} background ${decision.cases}`;
  const formatValue = (value) => (kind === "average" ? formatScore(value, decision) : formatPercent(value));
  const overallText = overall == null ? "" : `, against ${formatValue(overall)} overall`;
  if (kind === "average") return `${peersText} like this average ${formatValue(share)}${overallText}`;
  const result = kind === "observed" ? `have the true outcome “${formatTruth(about, decision)}”` : `were decided “${formatClass(about, decision)}”`;
  return `${formatValue(share)} of ${peersText} like this ${result}${overallText}`;
}

function formatCsvRow(cells) {
  // Prevent CSV formula injection by prefixing an apostrophe. A spreadsheet that splits on semicolons or tabs ignores
  // the quotes, so a formula after one of those delimiters is escaped too.
  const quoteCell = (text) => `"${text.replace(/(^|[;\t\r\n])(?=[\s"]*[=+\-@])/g, "$1'").replaceAll('"', '""')}"`;
  return cells.map((cell) => (typeof cell === "string" ? quoteCell(cell) : (cell ?? ""))).join(",") + "\r\n";
}
