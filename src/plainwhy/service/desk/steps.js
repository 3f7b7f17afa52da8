// The steps that a pending request can take on a decision, and the case file that lists them.

const QUESTION_LABELS = { what_if: "Would this have worked?", how_much: "How much would have been enough?", why: "Why did this matter?" };
const OUTCOME_LABELS = { upheld: "The decision stands", overturned: "The decision is changed" };
const OVERRIDE_SOURCE_LABELS = { rule: "A rule", person: "A person" };

function createStepButtons(record, request, postAction) {
  const { number: decision, explanation } = record;
  const quotedHint = `The letter quotes this as you write it, so write in ${languageLabels[request.language]}.`;
  const showCorrectionDialog = () => openDialog("Correct the data",
    `Enter only values that were wrong, once you have seen proof. The model that made the decision rescores them, ${isOverridden(record)
      ? `but the result stays “${formatClass(record.result, toReportDecision(record))}”, which was not the model's. Only a review changes that.` : "and its result replaces the decision."}`,
    (_, cancelButton) => createRescoreForm(record, request.language, {
      resultAction: ["Record the correction", (changes) => postAction("corrections", { decision, changes })],
      showSuggestion: false, extraActions: [cancelButton],
    }));
  const showContestDialog = () => showDialog("Note a contest", "No letter can be drafted until the decision has been reviewed.",
    createTextField("The person's view", "view", quotedHint), "Note the contest", (values) => postAction("contests", { decision, ...values }));
  const openContests = request.contests.filter((contest) => !request.reviews.some((review) => review.number > contest.number)
    && (contest.decision === decision || request.decisions.length === 1));
  const showReviewDialog = () => showDialog("Review the decision", "You are recorded as the reviewer. Someone else must draft the letter.", [
    ...openContests.map(({ view }) => createElement("p.caution.quoted", "Contested: ", createElement("bdi", view))),
    createTextField(openContests.length ? "More of the person's view" : "The person's view", "view", quotedHint, { required: false }),
    createField("Outcome", createRequiredSelect("outcome", OUTCOME_LABELS)),
    // With two classes, a changed decision can only be the other one.
    (explanation.opposite ?? `not ${explanation.outcome}`) === `not ${explanation.outcome}`
      && createField("New result", createInput("input", { name: "result" }), "Only if the decision is changed."),
    createTextField("Your reasons", "reasons", quotedHint),
  ].filter(Boolean), "Record the review", ({ result, ...values }) => postAction("reviews", { decision, ...values, result: result || null }));
  const showOverrideDialog = () => showDialog("Give the real reason", "The letter gives it as the staff's reason, not the model's.", [
    createField("What overrode the model", createRequiredSelect("source", OVERRIDE_SOURCE_LABELS)),
    createTextField("The real reason", "reason", quotedHint),
  ], "Record the reason", (values) => postAction("override-reasons", { decision, ...values }));
  const isReviewResult = request.reviews.some((review) => review.new_decision === decision);
  const overrideButton = explanation.recorded?.matches === false && !isReviewResult && createButton("Give the real reason", showOverrideDialog);
  if (request.kind === "notice") return [overrideButton];
  return [record.replayable && createButton("Correct the data", showCorrectionDialog), createButton("Note a contest", showContestDialog),
    createButton("Review the decision", showReviewDialog), overrideButton];
}

function renderFollowUpCard(record, request, postAction) {
  if (!record.replayable || record.explanation.recorded?.matches === false || request.kind === "notice") return renderWhatIfCard(record, request.language);
  const { inputs } = toReportDecision(record);
  const askQuestion = (body) => postAction("follow-ups", { decision: record.number, ...body }, { scrollTo: ".answers" });
  const createFeatureForm = (kind, candidates) => {
    const select = createSelect("feature", Object.fromEntries(candidates.map((input) => [input.feature, `${input.description}: ${input.label}`])));
    const form = createForm(createField("About", select), "Answer the question", ({ feature }) => askQuestion({ kind, feature }));
    form.classList.add("inline");
    return candidates.length ? form : createElement("p.muted", "None of this decision's values is an amount that the person can change.");
  };
  const isAdjustable = ({ feature }) => {
    const { kind, ordered, change, formula } = record.words.features[feature];
    return (kind === "number" || ordered) && change !== "never" && !formula;
  };
  const forms = {
    what_if: createRescoreForm(record, request.language, { resultAction: ["Answer the question", (changes) => askQuestion({ kind: "what_if", changes })] }),
    how_much: createFeatureForm("how_much", inputs.filter(isAdjustable)),
    why: createFeatureForm("why", inputs),
  };
  const questionSelect = createSelect("", QUESTION_LABELS);
  const formPanel = createElement("div", forms.what_if);
  questionSelect.onchange = () => formPanel.replaceChildren(forms[questionSelect.value]);
  const answers = request.follow_ups.filter((followUp) => followUp.decision === record.number).map((followUp) =>
    createElement("li", createElement("div", renderFollowUp(followUp, request)),
      createButton(followUp.in_letter ? "Remove from the letter" : "Add to the letter",
        () => postAction(`follow-ups/${followUp.number}`, { in_letter: !followUp.in_letter }, { scrollTo: ".answers" }))));
  return createElement("section.card.what-if", createElement("h3", "Follow-up questions"),
    createElement("p.note", "Answered by the model that made this decision. The decision itself stays as it is."),
    createElement("div.question", createField("The person asks", questionSelect)), formPanel,
    answers.length > 0 && createElement("ul.answers", answers));
}

function renderFollowUp({ kind, decision, text, letter_text: letterText, in_letter: isInLetter }, request) {
  const badge = request.decisions.includes(decision)
    ? createElement("span.badge.sent", "In the letter") : createElement("span.badge", "Left out: about an earlier decision");
  return [createElement("p", createElement("b", QUESTION_LABELS[kind]), " ", isInLetter && badge),
    createElement("p.quoted", text), letterText !== text && createElement("p.quoted.muted", letterText)];
}

function renderCaseFile(request) {
  if (request.subject == null) return renderEmptyState("The case file was erased.");
  const renderText = (label, text) => text && createElement("p.quoted", label && createElement("span.muted", `${label}: `), createElement("bdi", text));
  const renderTitle = (title) => createElement("p", createElement("b", title));
  const describeSteps = (steps, describe) => steps.map((step) => ({ step, content: describe(step) }));
  const steps = [
    ...describeSteps(request.corrections, (step) => [renderTitle(`Corrected, and replaced by decision ${step.new_decision}`),
      ...step.summary.map((line) => renderText("", line))]),
    ...describeSteps(request.contests, (step) => [renderTitle("Contested"), renderText("The person's view", step.view)]),
    ...describeSteps(request.reviews, (step) => [renderTitle(`Reviewed: ${OUTCOME_LABELS[step.outcome].toLowerCase()}`),
      renderText("The person's view", step.view), renderText("Reasons", step.reasons)]),
    ...describeSteps(request.override_reasons, (step) => [renderTitle(`${OVERRIDE_SOURCE_LABELS[step.source]} overrode the model`),
      renderText("Reason", step.reason)]),
    ...describeSteps(request.follow_ups, (step) => renderFollowUp(step, request)),
  ].toSorted((first, second) => first.step.number - second.step.number);
  if (!steps.length) return renderEmptyState("No question, correction, contest or review is on file.");
  return createElement("div.card.case-file", createTable(["No.", "When", "Who", "Decision", "What"], steps.map(({ step, content }) =>
    createRow(createElement("span.muted", step.number), formatDate(step.on), createElement("bdi", step.by), step.decision, content.filter(Boolean)))));
}
