// The letter tab: reading, approving and downloading a draft, and marking it as sent.

const REPLAY_MESSAGES = {
  same: "The kept model gives the same figures.",
  partial: "The kept model gives the same result. Its background has lost erased rows, so weights may differ.",
  different: "The kept model does not give these figures.",
  impossible: "Its model was not kept, so it was not replayed.",
  skipped: "It was not replayed.",
};

// Any approved draft may have been downloaded and sent. Unless the only one is on the page, the user must name it.
async function showSentDialog(request, shownDraft, postAction) {
  const isUnambiguous = request.approved_drafts.every((draft) => draft === shownDraft);
  const events = isUnambiguous ? [] : await fetchJson(`${getRequestPath(request)}/history`);
  const draftLabels = Object.fromEntries(events.filter(({ seq }) => request.approved_drafts.includes(seq))
    .map(({ seq, actor, at }) => [seq, `Draft ${seq}, by ${actor}, ${formatDateTime(at)}`]));
  const [confirmation, attempt] = createConfirmation("It was sent all the same. Keep the request open for a new letter.", "outdated_draft");
  showDialog("Mark as sent", "This ends the request. The letter is kept exactly as it is.", [
    !isUnambiguous && createField("Which letter was sent", createRequiredSelect("draft", draftLabels), "The name of the downloaded file has its number."),
    createField("Sent on", createDateInput("sent_on")), confirmation,
  ].filter(Boolean), "Confirm", (values) => attempt((isConfirmed) => postAction("sent", { draft: shownDraft, ...values, allow_outdated: isConfirmed })));
}

async function renderLetterTab(request, postAction) {
  if (request.subject == null || request.status === "closed") return renderEmptyState("This request has no letter.");
  const createEarlierSentButton = () => request.approved_drafts.some((draft) => !Object.hasOwn(request.interim_letters, draft))
    && createButton("An earlier draft was sent", () => showSentDialog(request, null, postAction));
  const path = getRequestPath(request);
  const createDownloadButton = (draft, label, extension, selector) =>
    createButton(label, () => downloadFile(`${path}/letter.${extension}?draft=${draft}`, `${request.reference}-draft-${draft}.${extension}`), selector);
  const interimLetters = Object.entries(request.interim_letters).map(([draft, sentOn]) =>
    createElement("div.card", createElement("h4", "Sent earlier"), createElement("p", `Draft ${draft}, on ${formatDate(sentOn)}.`),
      createElement("div.actions", createDownloadButton(draft, "Download that letter", "pdf"))));
  if (request.status === "open") {
    return [createElement("div.card.empty", createElement("p", request.draft ? "The last draft is out of date." : "No letter is drafted yet."),
      createEarlierSentButton()), ...interimLetters];
  }
  const { draft, html, cautions } = await fetchJson(`${path}/letter?draft=${request.draft}`);
  const frame = setAttributes(createElement("iframe"), { sandbox: "", title: "The letter" });
  frame.src = URL.createObjectURL(new Blob([html], { type: "text/html" }));
  frame.onload = () => URL.revokeObjectURL(frame.src);
  const downloads = createElement("div.actions", createDownloadButton(draft, "Download PDF", "pdf", "button.primary"),
    createDownloadButton(draft, "HTML", "html"), createDownloadButton(draft, "Text", "txt"));
  const createRedraftButton = () => createButton("Draft again", () => postAction("answer", { today: getToday() }));
  const nextStep = {
    answered: [createElement("h3", "Read, then approve"), createElement("p.note", "The letter can be downloaded once it is approved."),
      createElement("div.actions", createButton("Approve this letter", () => postAction("approve", { draft }), "button.primary"),
        createRedraftButton(), createEarlierSentButton())],
    approved: [createElement("h3", "Send it"), createElement("p.note", "Download the letter, send it your usual way, and note that here."),
      downloads, createElement("div.actions", createButton("Mark as sent", () => showSentDialog(request, draft, postAction)), createRedraftButton())],
    sent: [createElement("h3", "As sent"), createElement("p.note", "This is the letter that was sent, byte for byte."), downloads],
  }[request.status];
  const replays = Object.entries(request.replays).map(([number, result]) =>
    createElement(result === "same" ? "li.pass" : "li.soon", `Decision ${number}: ${REPLAY_MESSAGES[result]}`));
  return createElement("div.letter", frame, createElement("aside.stack",
    cautions.length > 0 && createElement("div.card", createElement("h4", "Take note"), cautions.map((text) => createCaution(text))),
    createElement("div.card", createElement("h4", `Draft ${draft}`), nextStep), interimLetters,
    createElement("div.card", createElement("h4", "Replay before drafting"), createElement("ul", replays))));
}
