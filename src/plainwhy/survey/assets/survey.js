const getById = (id) => document.getElementById(id);
const config = JSON.parse(getById("order").textContent);

function shuffleItems(items) {
  const keyedItems = items.map((item) => [Math.random(), item]);
  return keyedItems.sort((a, b) => a[0] - b[0]).map(([, item]) => item);
}

const formGroups = [];
for (const form of config.draws.flatMap((variants) => shuffleItems(variants)[0]).map(getById)) {
  if ("follows" in form.dataset) formGroups.at(-1).push(form);
  else formGroups.push([form]);
}
const forms = [getById("start"), ...shuffleItems(formGroups).flat(), ...config.closing.map(getById), getById("finish")];
for (const optionGroup of document.querySelectorAll("[data-shuffled]")) {
  optionGroup.append(...shuffleItems([...optionGroup.querySelectorAll("label")]));
}

const respondentId = [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join("");
const completedSteps = [];
let stepStartTime = 0;
let tabHiddenTime = 0;
let isSaved = false;

// Exclude the time that the tab is hidden from the step's response time.
document.addEventListener("visibilitychange", () => {
  if (document.hidden) tabHiddenTime = performance.now();
  else stepStartTime += performance.now() - tabHiddenTime;
});
addEventListener("beforeunload", (event) => completedSteps.length && !isSaved && event.preventDefault());

function downloadResponse() {
  const response = { format_version: 1, questionnaire: config.questionnaire, respondent: respondentId, steps: completedSteps };
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(response)], { type: "application/json" }));
  link.download = `${config.name}-${respondentId}.json`;
  link.click();
  isSaved = true;
  getById("saved").textContent = `Your browser was given your answers as ${link.download}. Look for the file in your downloads, `
    + "and send it as it is. If it is not there, save again before you close this page.";
}

// `required` accepts whitespace, which the analysis counts as no answer.
for (const textarea of document.querySelectorAll("textarea[required]")) {
  textarea.oninput = () => textarea.setCustomValidity(/[^\s\x1c-\x1f\x85]/.test(textarea.value) ? "" : "Please write an answer.");
}

forms.forEach((form, formIndex) => {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const nextForm = forms[formIndex + 1];
    if (!nextForm) return downloadResponse();
    const answers = [...new FormData(form).values()];
    if (formIndex) completedSteps.push({ id: form.id, seconds: Math.round(performance.now() - stepStartTime) / 1000, answers });
    nextForm.querySelector(".echo")?.append(answers[0]);
    document.querySelector("progress").value = (formIndex + 1) / (forms.length - 1);
    [form.hidden, nextForm.hidden] = [true, false];
    nextForm.focus();
    scrollTo(0, 0);
    stepStartTime = performance.now();
  });
});
