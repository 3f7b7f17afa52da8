// The API client and the UI components shared by all views.

// The token is stored in sessionStorage, which is cleared with the tab. Unlike a cookie, it is not exposed to CSRF.
const TOKEN_STORAGE_KEY = "plainwhy-token";
// By error code. The API's `detail` for these is addressed to an operator or a programmer, and may name commands and flags.
const OPERATOR_ERROR_MESSAGES = {
  not_configured: "This desk does not know who signs its letters. Ask whoever runs it to add the controller's details.",
  not_replayable: "The model behind this decision was not kept, or this desk may not load it. Ask whoever runs the desk.",
  broken_trail: "The audit trail is damaged, so this cannot be done. Ask an auditor to verify the trail.",
  too_large: "This is too large for the desk. Split it into parts of under 100 KB.",
  unavailable: "The desk cannot reach its database. Try again, or ask whoever runs the desk.",
};
let currentUser = null;

async function fetchApi(path, body) {
  const options = { headers: { Authorization: `Bearer ${sessionStorage.getItem(TOKEN_STORAGE_KEY)}` } };
  if (body) {
    const isFile = body instanceof File;
    Object.assign(options, { method: "POST", body: isFile ? body : JSON.stringify(body) });
    options.headers["Content-Type"] = isFile ? "application/octet-stream" : "application/json";
  }
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error("The server does not answer. Check that it is running, and try again.");
  });
  if (response.ok) return response;
  const { detail, code } = await response.json().catch(() => ({ detail: `The server answered ${response.status}.` }));
  if (response.status === 401) signOut(detail);
  throw Object.assign(new Error(OPERATOR_ERROR_MESSAGES[code] ?? detail), { code });
}

async function fetchJson(path, body) {
  const response = await fetchApi(path, body);
  return response.status === 204 ? null : response.json();
}

async function downloadFile(path, filename) {
  const href = URL.createObjectURL(await (await fetchApi(path)).blob());
  setProps(createElement("a"), { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

const setProps = (node, props) => Object.assign(node, props);

function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

const createLink = (hash, ...children) => setProps(createElement("a", ...children), { href: `#/${hash}` });
const markCurrent = (node, isCurrent) => (isCurrent ? setAttributes(node, { "aria-current": "page" }) : node);
const createAlert = (text) => setAttributes(createElement("p.alert", text), { role: "alert" });
const createCaution = (...children) => createElement("p.caution", ...children);
const renderEmptyState = (text) => createElement("p.card.empty", text);
const formatCount = (count, noun) => `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;

// Disable `control` while `action` runs, to prevent concurrent calls, and show any error in `errorContainer`.
async function runAction(control, errorContainer, action) {
  errorContainer.querySelector(":scope > .alert")?.remove();
  control.disabled = true;
  try {
    await action();
  } catch (error) {
    errorContainer.append(createAlert(error.message));
  } finally {
    control.disabled = false;
  }
}

function createButton(label, onClick, selector = "button") {
  const node = setProps(createElement(selector, label), { type: "button" });
  node.onclick = () => runAction(node, node.closest(".card, form, .title, .found") ?? node.parentNode, onClick);
  return node;
}

function createForm(fields, submitLabel, onSubmit, ...extraActions) {
  const submitButton = createElement("button.primary", submitLabel);
  const node = setProps(createElement("form", fields, createElement("div.actions", submitButton, extraActions)), { autocomplete: "off" });
  node.onsubmit = (event) => {
    event.preventDefault();
    runAction(submitButton, node, () => onSubmit(Object.fromEntries(new FormData(node))));
  };
  return node;
}

function createField(label, control, hint) {
  return createElement("label.field", createElement("span", label), control, hint && createElement("small", hint));
}

// Spellcheck is disabled because the browser may send the input text to its vendor.
const createInput = (tag, props) => setProps(createElement(tag), { spellcheck: false, ...props });
const createSelect = (name, options) => setProps(createElement("select",
  Object.entries(options).map(([value, label]) => setProps(createElement("option", label), { value }))), { name });

// A select without a default, for a choice that must not be made by accident.
const createRequiredSelect = (name, options) => {
  const node = setProps(createSelect(name, options), { required: true });
  node.prepend(setProps(createElement("option", "Choose…"), { value: "" }));
  return setProps(node, { value: "" });
};

const createTextField = (label, name, hint, props) =>
  createField(label, createInput("textarea", { name, rows: 3, maxLength: 2000, required: true, ...props }), hint);

// Return the date in the browser's time zone, which may differ from the server's.
function getToday() {
  const now = new Date();
  return new Date(now - now.getTimezoneOffset() * 60000).toISOString().slice(0, 10);
}

const createDateInput = (name, props) =>
  createInput("input", { type: "date", name, value: getToday(), max: getToday(), required: true, ...props });

function openDialog(title, note, renderContent) {
  const dialog = createElement("dialog", createElement("h2", title), createElement("p.note", note));
  dialog.append(renderContent(dialog, createButton("Cancel", () => dialog.close())));
  dialog.onclose = () => dialog.remove();
  getById("view").append(setAttributes(dialog, { "aria-label": title }));
  dialog.showModal();
}

function showDialog(title, note, fields, submitLabel, onSubmit) {
  openDialog(title, note, (dialog, cancelButton) => createForm(fields, submitLabel, async (values) => {
    await onSubmit(values);
    dialog.close();
  }, cancelButton));
}

// Return a hidden checkbox, and a function that runs an action and shows the checkbox if it fails with `errorCode`.
function createConfirmation(label, errorCode) {
  const checkbox = createInput("input", { type: "checkbox" });
  const node = setProps(createElement("label.check", checkbox, label), { hidden: true });
  const attempt = (action) => action(checkbox.checked).catch((error) => {
    if (error.code === errorCode) node.hidden = false;
    throw error;
  });
  return [node, attempt];
}

function createTable(columns, rows) {
  return createElement("table", createElement("thead", createElement("tr", columns.map((name) => createElement("th", name)))),
    createElement("tbody", rows));
}

const createRow = (...cells) => createElement("tr", cells.map((cell) => createElement("td", cell)));
const formatDate = (date) => new Date(date).toLocaleDateString("en-GB", { dateStyle: "medium", timeZone: "UTC" });
const formatDateTime = (timestamp) => new Date(timestamp).toLocaleString("en-GB",
  { day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit", timeZoneName: "short" });

function createTitleBar(title, note, ...actions) {
  return createElement("header.title", createElement("div", createElement("h1", title), createElement("p.lead", note)),
    createElement("div.actions", actions));
}
