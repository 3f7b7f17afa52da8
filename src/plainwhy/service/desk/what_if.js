// The form that rescores a decision with changed values. What-ifs, follow-up answers and corrections share it.

const MAX_VISIBLE_FIELDS = 8;
let datalistCount = 0;

// Create the form control for `feature`. `getValue` returns a typed value, the text that was entered, or null if blank.
function createValueControl(feature, value) {
  if (feature.kind === "category" && !feature.unlisted_levels) {
    const values = [...new Set([...feature.levels.map((level) => level.value), value, null])];
    const getLabel = (category) => feature.levels.find((level) => level.value === category)?.label || String(category ?? "no record");
    const node = createSelect("", values.map(getLabel));
    return { node, getValue: () => values[node.value], setValue: (newValue) => (node.value = values.indexOf(newValue)) };
  }
  // Numbers are sent as text, because <input type="number"> turns "abc" into a blank and "15.000" into 15.
  // Text uses <textarea>, because <input> strips line breaks and would modify the value.
  const node = feature.kind === "text" ? createInput("textarea", { rows: 1 }) : createInput("input");
  node.placeholder = "no record";
  // The schema omits rare levels, since they point at other people. They are typed, and the listed ones are suggested.
  const suggestions = feature.kind === "category" && createElement("datalist", feature.levels.map((level) =>
    setProps(createElement("option"), { value: level.label || level.value })));
  if (suggestions) node.setAttribute("list", (suggestions.id = `levels-${++datalistCount}`));
  let presetValue, presetText;
  const setValue = (newValue) => {
    node.value = newValue ?? "";
    [presetValue, presetText] = [newValue, node.value];
  };
  return { node, suggestions, setValue, getValue: () => (node.value === presetText ? presetValue : node.value.trim() || null) };
}

function renderRescoreResult(rescored, decision) {
  return [
    createElement("ul.understood", rescored.understood.map((change) => createElement("li",
      `${change.description}: `, createElement("span.muted", `${change.old} → `), createElement("strong", change.new),
      change.derived && createElement("small", " recomputed"),
      change.extrapolated && createElement("span.soon", " Outside the values on record, so the score is less reliable.")))),
    createElement("p.rescored", decision.units !== "target" && ["Decision: ", renderBadge(decision.decision, decision), " → ",
      renderBadge(rescored.decision, decision), createElement("br")],
    createElement("span.muted", formatScore(decision.score, decision)), " → ", renderScore(rescored.score, decision)),
  ];
}

// `resultAction` is a [label, callback] pair. Its button appears only beside a result, so the callback gets changes
// whose parsed values the user has seen.
function createRescoreForm(record, language, { resultAction, showSuggestion = true, extraActions = [] } = {}) {
  const decision = toReportDecision(record);
  const { features } = record.words;
  const controls = decision.inputs.filter(({ feature }) => !features[feature].formula).map((input) => {
    const { unit } = features[input.feature];
    const control = createValueControl(features[input.feature], input.value);
    control.setValue(input.value);
    const label = createField(unit ? `${input.description} (${unit})` : input.description, control.node, `was ${input.label}`);
    if (control.suggestions) label.append(control.suggestions);
    return { ...control, input, label };
  });
  const getChangedControls = () => controls.filter((control) => control.getValue() !== control.input.value);
  const result = setAttributes(createElement("output"), { "aria-live": "polite" });
  let editVersion = 0;
  // An edit invalidates the displayed result and any in-flight rescore request.
  const handleEdit = () => {
    editVersion++;
    result.replaceChildren();
    form.querySelector(":scope > .alert")?.remove();
    for (const control of controls) control.label.classList.toggle("changed", getChangedControls().includes(control));
    if (collapsedFields.querySelector(".changed")) collapsedFields.open = true;
  };
  const rescoreDecision = async () => {
    const requestedVersion = editVersion;
    const changes = Object.fromEntries(getChangedControls().map((control) => [control.input.feature, control.getValue()]));
    if (!Object.keys(changes).length) throw new Error("Nothing is changed yet. Change a value first.");
    const rescored = await fetchJson(`decisions/${record.number}/what-if`, { changes, language });
    if (requestedVersion !== editVersion) return;
    result.replaceChildren(...renderRescoreResult(rescored, decision));
    if (resultAction) result.append(createButton(resultAction[0], () => resultAction[1](changes), "button.primary"));
    result.scrollIntoView({ block: "nearest" });
  };
  const fillControls = (changes) => {
    for (const { input, setValue } of controls) setValue(Object.hasOwn(changes, input.feature) ? changes[input.feature] : input.value);
    handleEdit();
  };
  const [suggestion] = record.explanation.counterfactuals;
  const fields = controls.map((control) => control.label);
  const collapsedFields = createElement("details", createElement("summary", `${fields.length - MAX_VISIBLE_FIELDS} more`),
    createElement("div.fields", fields.slice(MAX_VISIBLE_FIELDS)));
  const form = createForm([createElement("div.fields", fields.slice(0, MAX_VISIBLE_FIELDS)),
    fields.length > MAX_VISIBLE_FIELDS && collapsedFields].filter(Boolean), "Rescore", rescoreDecision,
  showSuggestion && suggestion && createButton("Try the suggested change", () => {
    fillControls(suggestion.grouped_changes ?? suggestion.changes);
    return rescoreDecision();
  }),
  createButton("Reset", () => fillControls({})), ...extraActions);
  form.classList.add("rescore");
  form.append(result);
  form.oninput = handleEdit;
  return form;
}

function renderWhatIfCard(record, language) {
  return createElement("section.card.what-if", createElement("h3", "What if"), record.replayable
    ? [createElement("p.note", "Rescored by the model that made this decision. The decision itself stays as it is."), createRescoreForm(record, language)]
    : createElement("p.muted", "This decision's model was not kept, so it cannot be rescored."));
}
