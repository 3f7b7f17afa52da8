# Change a value and run `dvc repro`: only what depends on it runs again. docs/pipeline.md lists every setting.
title: German Credit loan decisions
command: plainwhy

data:
  background: build/train.csv
  rows: build/test.csv
  schema: schema.yaml
  personal: false  # a public data set
model:
  file: build/model.skops
  trust_pickle: false
columns:
  target: risk
  id: applicant
  groups: [sex_and_marital_status, foreign_worker]
decision:
  about: loan application
  class_labels: {bad: declined, good: approved}
  outcome: bad
  threshold: 0.35  # below one half, as a loan that goes bad costs more than a good one turned away

prepare:
  source: data/german.data
  test_share: 0.2
  seed: 0
train:
  trees: 200
  candidates: 12
  folds: 5
  seed: 0
  space:
    max_depth: [4, 6, 8, 10]
    min_samples_leaf: [1, 2, 4, 8]
    max_features: [sqrt, 0.2, 0.4]

attributions:
  background_rows: auto
  seed: 0
counterfactuals:
  method: search
  count: 3
  max_changes: 3
writer:
  spec: template  # or local, to have an LLM draft the phrases that fit no sentence frame
stories:
  type: claims
  audience: person
  length: standard
  language: en
  approved_only: false
  assumptions: false

gate:
  max_flesch_kincaid: 8
  max_set_aside_share: 0

validate: {}  # quality, drivers and groups, on the rows above. See docs/validate.md
monitor: {}  # each batch against a sample of the training rows. See docs/monitor.md

# The property study, on this project's model and on the paper's tasks. See docs/study.md.
study:
  llms: {  # candidates beside the writer above, one a line; a name has no dots
    small: "local:HuggingFaceTB/SmolLM2-360M-Instruct",
  }
  tasks: [adult, housing]
  models: [linear, tree]  # also forest, knn and boosting
  profile: {name: sample, rows: 3, own_rows: 3}  # or paper, for all test rows
  gate:
    explainer:
      max_row_error_rate: 0.05
      max_column_error_rate: 0.05
      max_invalid_rate: 0.05
      at_least: {completeness.sign_agreement: 0.9}  # well-formed answers are not yet true ones
