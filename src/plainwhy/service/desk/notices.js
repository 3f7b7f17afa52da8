// Batches of notices: letters about adverse decisions that nobody asked for.

async function renderNoticesView(batch) {
  if (batch) return renderBatchView(batch);
  const rows = (await fetchJson("notices")).map(({ reference, drafted_on: draftedOn, drafted_by: draftedBy, counts }) => createRow(
    createLink(`notices/${reference}`, reference), formatDate(draftedOn), createElement("bdi", draftedBy),
    Object.entries(counts).flatMap(([status, count]) => [renderStatusBadge({ status }), ` ${count} `])));
  return [
    createTitleBar("Notices", "Tell people of an adverse decision and its reasons, without waiting for a request.",
      createButton("Draft notices", showDraftNoticesDialog, "button.primary")),
    createElement("div.card.batches", rows.length ? createTable(["Batch", "Drafted", "By", "Notices"], rows) : createElement("p.empty", "No batch is drafted yet.")),
  ];
}

function showDraftNoticesDialog() {
  const fileInput = createInput("input", { type: "file" });
  const createDayInput = (name) => createDateInput(name, { value: "", required: false });
  showDialog("Draft notices", "One for each adverse decision that the person has not been told of. Nothing is sent yet.", [
    createElement("div.fields", createField("Decided from", createDayInput("since")), createField("Decided until", createDayInput("until"))),
    createField("Table of addresses", fileInput, "Columns: subject, name, address and optionally language. Only people in it get a notice."),
    createField("Language of the letters", createSelect("language", languageLabels)),
    createField("Adverse results", createInput("textarea", { name: "adverse", rows: 1 }), "One a line. Blank: those that the model's schema marks as unwelcome."),
  ], "Draft", async ({ since, until, language, adverse }) => {
    const recipients = fileInput.files.length ? await fetchJson("notices/recipients", fileInput.files[0]) : null;
    const result = await fetchJson("notices", {
      since: since || null, until: until || null, language, recipients,
      adverse: adverse.split("\n").map((label) => label.trim()).filter(Boolean),
    });
    await showBatchResult(result, "drafted");
  });
}

const renderCautionCounts = (counts) => Object.entries(counts).map(([text, count]) => createCaution(`${formatCount(count, "notice")}: ${text}`));

async function showBatchResult({ batch, references, skipped, cautions }, verb) {
  await navigateTo(batch ? `notices/${batch}` : "notices");
  const formatNames = (names) => names.slice(0, 10).join(", ") + (names.length > 10 ? ` and ${names.length - 10} more` : "");
  const skippedByCause = Map.groupBy(Object.keys(skipped), (name) => skipped[name]);
  getById("view").querySelector(".title")?.after(createElement("div.card.batch-result",
    createElement("p", createElement("b", `${formatCount(references.length, "notice")} ${verb}.`)),
    renderCautionCounts(cautions),
    [...skippedByCause].map(([cause, names]) => createCaution(`Skipped ${formatNames(names)}: ${cause}`))));
}

async function renderBatchView(batch) {
  const path = `notices/${encodeURIComponent(batch)}`;
  const notices = await fetchJson(path);
  const countStatus = (status) => notices.filter((notice) => notice.status === status).length;
  const postAction = async (action, verb, body = {}) => showBatchResult(await fetchJson(`${path}/${action}`, body), verb);
  const showApproveDialog = async () => showDialog("Approve the notices",
    `You approve ${formatCount(countStatus("answered"), "letter")} under your name. Open and read some of them first.`,
    renderCautionCounts(await fetchJson(`${path}/cautions`)), "Approve", () => postAction("approve", "approved"));
  const showSentDialog = () => showDialog("Mark as sent", `This ends ${formatCount(countStatus("approved"), "approved notice")}.`,
    createField("Sent on", createDateInput("sent_on")), "Confirm", (values) => postAction("sent", "marked as sent", values));
  const showCloseDialog = () => showDialog("Close the unsent notices", "The next batch drafts new ones for their decisions.",
    createTextField("Reason", "reason"), "Close the notices", (values) => postAction("close", "closed", values));
  const rows = notices.map((notice) => createRow(createLink(`${getRequestPath(notice)}/letter`, notice.reference),
    renderPerson(notice), languageLabels[notice.language], [renderStatusBadge(notice), " ", createElement("small", notice.outdated.join(" "))]));
  const isApproved = countStatus("answered") === 0;
  return [
    createTitleBar(`Notices ${batch}`, formatCount(notices.length, "letter"),
      notices.some(isPending) && createButton("Close", showCloseDialog),
      !isApproved && createButton("Approve all", showApproveDialog, "button.primary"),
      isApproved && countStatus("approved") + countStatus("sent") > 0
        && createButton("Download PDFs", () => downloadFile(`${path}/letters.zip`, `${batch}.zip`), "button.primary"),
      isApproved && countStatus("approved") > 0 && createButton("Mark as sent", showSentDialog)),
    createElement("div.card.batches", createTable(["Notice", "Person", "Language", "Next step"], rows)),
  ];
}
