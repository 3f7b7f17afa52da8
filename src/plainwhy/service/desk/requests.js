// The request queue view, and the request detail view with its tabs.

const DUE_SOON_DAYS = 7;
let languageLabels = null; // by language code; loaded after sign-in
const KIND_LABELS = {
  explanation: "An explanation", correction: "A correction", review: "A human review", contest: "A contest of the decision", notice: "A notice",
};
const STATUS_LABELS = {
  waiting: "To review", open: "To draft", answered: "To approve", approved: "To send", sent: "Sent", closed: "Closed", erased: "Erased",
};
const getRequestPath = ({ reference }) => `requests/${encodeURIComponent(reference)}`;
const isPending = (request) => request.days_left != null;
// `next_step` names a review or correction that must precede the draft.
const getStage = (request) => (request.next_step ? "waiting" : request.status);
const renderStatusBadge = (request) => createElement(`span.badge.${getStage(request)}`, STATUS_LABELS[getStage(request)]);
const getDisplayName = ({ addressee, subject }) => addressee.trim().split("\n")[0] || subject;

function renderPerson(request) {
  if (request.subject == null) return createElement("span.muted", "erased");
  return [createElement("bdi", getDisplayName(request)), " ", request.addressee && createElement("small", createElement("bdi", request.subject))];
}

function renderTimeLeft(request) {
  const days = request.days_left;
  if (days == null) return request.sent_on && createElement("span.muted", `Sent ${formatDate(request.sent_on)}`);
  if (days < 0) return createElement("b.fail", `${formatCount(-days, "day")} overdue`);
  return createElement(days <= DUE_SOON_DAYS ? "b.soon" : "span", days === 0 ? "Due today" : `${formatCount(days, "day")} left`);
}

async function renderQueueView(filter) {
  const showAll = filter === "all";
  const requests = await fetchJson(`requests?ended=${showAll}`);
  const pending = requests.filter(isPending);
  const canProcess = currentUser.role !== "auditor";
  const renderTile = (label, predicate, alertClass) => {
    const count = pending.filter(predicate).length;
    return createElement(count && alertClass ? `div.tile.${alertClass}` : "div.tile", createElement("span", label), createElement("b", count));
  };
  const rows = requests.map((request) => {
    const node = createRow(
      createLink(canProcess ? getRequestPath(request) : `trail/${request.reference}`, request.reference),
      ...(canProcess ? [renderPerson(request)] : []),
      KIND_LABELS[request.kind], formatDate(request.received_on),
      [formatDate(request.due_on), " ", request.extended && createElement("small", "extended")],
      renderTimeLeft(request), renderStatusBadge(request));
    node.classList.toggle("overdue", request.days_left < 0);
    return node;
  });
  const columns = ["Request", ...(canProcess ? ["Person"] : []), "Asks for", "Received", "Due", "Time", "Next step"];
  return [
    createTitleBar("Requests", "Each must be answered within a month. The most urgent comes first.",
      canProcess && createButton("Open a request", () => showNewRequestDialog(""), "button.primary")),
    createElement("div.tiles",
      renderTile("Overdue", (request) => request.days_left < 0, "fail"),
      renderTile(`Due within ${DUE_SOON_DAYS} days`, (request) => request.days_left >= 0 && request.days_left <= DUE_SOON_DAYS, "soon"),
      ["waiting", "open", "answered", "approved"].map((stage) => renderTile(STATUS_LABELS[stage], (request) => getStage(request) === stage))),
    createElement("div.tabs", markCurrent(createLink("queue", "Pending"), !showAll), markCurrent(createLink("queue/all", "All"), showAll)),
    createElement("div.card.queue", rows.length ? createTable(columns, rows) : createElement("p.empty", "No request is waiting.")),
  ];
}

function showNewRequestDialog(subject) {
  const [confirmation, attempt] = createConfirmation("This is a separate request. Open it as well.", "duplicate_request");
  const { notice, ...requestKindLabels } = KIND_LABELS;
  showDialog("Open a request", "Make sure that it comes from the person: the letter will hold their data.", [
    createField("The person's id", createInput("input", { name: "subject", value: subject, required: true })),
    createField("Name and address", createInput("textarea", { name: "addressee", rows: 4 }), "As on an envelope, name first."),
    createField("They ask for", createSelect("kind", requestKindLabels)),
    createElement("div.fields", createField("Received on", createDateInput("received_on")),
      createField("Language of the letter", createSelect("language", languageLabels))),
    confirmation,
  ], "Open", (values) => attempt(async (isConfirmed) => {
    await navigateTo(getRequestPath(await fetchJson("requests", { ...values, allow_second: isConfirmed })));
  }));
}

async function renderRequestView(reference, requestedTab) {
  const path = getRequestPath({ reference });
  const request = await fetchJson(path);
  const tabs = {
    decisions: ["Decisions", renderDecisionsTab], file: ["Case file", renderCaseFile],
    letter: ["Letter", renderLetterTab], history: ["History", renderHistoryTab],
  };
  const tab = Object.hasOwn(tabs, requestedTab) ? requestedTab : "decisions";
  const postAction = async (action, body, { nextTab = tab, scrollTo = ".title" } = {}) => {
    await fetchJson(`${path}/${action}`, body);
    await navigateTo(`${path}/${nextTab}`);
    getById("view").querySelector(scrollTo)?.scrollIntoView({ block: "nearest" });
  };
  const showExtendDialog = () => showDialog("Extend by two months",
    "You must tell the person so, with the reason, within the first month. The desk does not send that notice.",
    [createTextField("Reason", "reason", "The request's complexity, or the number of requests."), createField("Person told on", createDateInput("told_on"))],
    "Extend", (values) => postAction("extend", values));
  const showCloseDialog = () => showDialog("Close without a letter", "For a request that was withdrawn or opened by mistake.",
    createTextField("Reason", "reason"), "Close the request", (values) => postAction("close", values));
  const isReviewer = request.reviews.some((review) => review.by === currentUser.name);
  const renderReason = (label, reason) => reason && createElement("p.card.quoted", createElement("span.muted", `${label}: `), createElement("bdi", reason));
  return [
    createTitleBar([request.reference, request.subject != null && " · ", createElement("bdi", getDisplayName(request))],
      request.subject == null ? "The person was erased, and with them all that was said to them."
        : [`${KIND_LABELS[request.kind]} · id `, createElement("bdi", request.subject), ` · letter in ${languageLabels[request.language]}`,
          request.batch && " · batch ", request.batch && createLink(`notices/${request.batch}`, request.batch)],
      isPending(request) && !request.extended && request.kind !== "notice" && createButton("Extend", showExtendDialog),
      isPending(request) && createButton("Close", showCloseDialog),
      getStage(request) === "open" && !isReviewer
        && createButton("Draft the letter", () => postAction("answer", { today: getToday() }, { nextTab: "letter" }), "button.primary")),
    renderProgress(request),
    createElement("div.stack.status", [
      renderReason("Extended because", request.extension_reason), renderReason("Closed because", request.closing_reason),
      request.outdated.length > 0 && createCaution(createElement("b", "The last draft is out of date. "), request.outdated.join(" ")),
      request.next_step && createCaution(createElement("b", "Next step. "), request.next_step),
      getStage(request) === "open" && isReviewer && createCaution(createElement("b", "Next step. "), "You were the reviewer, so a colleague drafts the letter."),
    ].filter(Boolean)),
    createElement("div.tabs", Object.entries(tabs).map(([name, [label]]) => markCurrent(createLink(`${path}/${name}`, label), name === tab))),
    createElement("div.stack", await tabs[tab][1](request, postAction)),
  ];
}

function renderProgress(request) {
  const isDrafted = request.draft && !request.outdated.length;
  const renderStage = (name, isComplete, ...note) =>
    createElement(isComplete ? "li.done" : "li", createElement("b", name), createElement("span", note));
  return createElement("div.card.progress",
    createElement("ol",
      renderStage(request.kind === "notice" ? "Started" : "Received", true, formatDate(request.received_on)),
      renderStage("Drafted", isDrafted, isDrafted ? `by ${request.drafted_by}` : "not yet"),
      renderStage("Approved", request.approved_by, request.approved_by ? `by ${request.approved_by}` : "not yet"),
      renderStage("Sent", request.sent_on, request.sent_on ? formatDate(request.sent_on) : "not yet")),
    createElement("div.deadline", isPending(request) ? renderTimeLeft(request) : renderStatusBadge(request),
      createElement("span.muted", `Due ${formatDate(request.due_on)}${request.extended ? ", extended" : ""}`)));
}

async function renderDecisionsTab(request, postAction) {
  if (request.subject == null) return renderEmptyState("The decisions were erased.");
  const { decisions, other_count: otherCount } = await fetchJson(`${getRequestPath(request)}/decisions`);
  const renderCurrent = (record) => (isPending(request)
    ? [renderDecisionCard(record, ...createStepButtons(record, request, postAction)), renderFollowUpCard(record, request, postAction)]
    : [renderDecisionCard(record), renderWhatIfCard(record, request.language)]);
  return [
    otherCount > 0 && createCaution(`This person has ${formatCount(otherCount, "other decision")}, which this request does not cover. See “Find a decision”.`),
    ...renderDecisions(decisions, renderCurrent),
  ];
}

async function renderHistoryTab(request) {
  return renderHistory(await fetchJson(`${getRequestPath(request)}/history`), { showReads: false });
}
