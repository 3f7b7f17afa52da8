# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml.
stages:
  prepare:
    desc: Name German Credit's columns, and split it.
    cmd: ${command} stage prepare
    deps:
    - ${prepare.source}
    - ${data.schema}
    - erased.yaml
    - src/plainwhy/canonical.py
    - src/plainwhy/console.py
    - src/plainwhy/data
    - src/plainwhy/errors.py
    - src/plainwhy/evidence
    - src/plainwhy/files.py
    - src/plainwhy/models
    - src/plainwhy/progress.py
    - src/plainwhy/spool.py
    - src/plainwhy/stages/german_credit.py
    params:
    - prepare.test_share
    - prepare.seed
    - columns.target
    - columns.id
    outs:
    - ${data.background}
    - ${data.rows}
  train:
    desc: Tune a random forest pipeline by randomized cross-validated search.
    cmd: ${command} stage train
    deps:
    - ${data.background}
    - ${data.schema}
    - src/plainwhy/canonical.py
    - src/plainwhy/console.py
    - src/plainwhy/data
    - src/plainwhy/errors.py
    - src/plainwhy/evidence
    - src/plainwhy/files.py
    - src/plainwhy/models
    - src/plainwhy/progress.py
    - src/plainwhy/spool.py
    - src/plainwhy/stages/german_credit.py
    params:
    - train
    - columns.target
    outs:
    - ${model.file}
  evidence:
    desc: Score each row, and find its contributions and counterfactuals.
    cmd: ${command} stage evidence
    deps:
    - ${model.file}
    - ${data.background}
    - ${data.rows}
    - ${data.schema}
    - erased.yaml
    - src/plainwhy/canonical.py
    - src/plainwhy/console.py
    - src/plainwhy/data
    - src/plainwhy/errors.py
    - src/plainwhy/evidence
    - src/plainwhy/files.py
    - src/plainwhy/models
    - src/plainwhy/progress.py
    - src/plainwhy/row_caches.py
    - src/plainwhy/spool.py
    - src/plainwhy/stages/evidence.py
    - src/plainwhy/threads.py
    params:
    - columns
    - decision
    - model.trust_pickle
    - attributions
    - counterfactuals
    outs:
    - build/evidence.jsonl
    - build/set-aside.jsonl
    - build/quality.json
    - build/schema.yaml
  wording:
    desc: Have the LLM draft a phrase for each feature, level and outcome, and check it.
    cmd: ${command} stage wording
    deps:
    - build/schema.yaml
    - prompts/phrase.jinja
    - prompts/comparative.jinja
    - prompts/relevance.jinja
    - src/plainwhy/caching.py
    - src/plainwhy/canonical.py
    - src/plainwhy/console.py
    - src/plainwhy/data
    - src/plainwhy/defaults.py
    - src/plainwhy/defaults.yaml
    - src/plainwhy/errors.py
    - src/plainwhy/evidence
    - src/plainwhy/files.py
    - src/plainwhy/garbage_collection.py
    - src/plainwhy/hub.py
    - src/plainwhy/llm
    - src/plainwhy/parallel.py
    - src/plainwhy/progress.py
    - src/plainwhy/row_caches.py
    - src/plainwhy/stages/artifacts.py
    - src/plainwhy/stages/stories.py
    - src/plainwhy/stages/types.py
    - src/plainwhy/stories
    - src/plainwhy/threads.py
    params:
    - writer
    - stories
    - data.personal
    outs:
    - build/phrasebook.yaml
    - build/wording-tally.json
  stories:
    desc: Compose each story, and read it back against its evidence.
    cmd: ${command} stage stories
    deps:
    - build/evidence.jsonl
    - build/schema.yaml
    - build/phrasebook.yaml
    - review.yaml
    - prompts/planned_story.jinja
    - prompts/counterfactual.jinja
    - prompts/rewrite.jinja
    - src/plainwhy/caching.py
    - src/plainwhy/canonical.py
    - src/plainwhy/console.py
    - src/plainwhy/data
    - src/plainwhy/defaults.py
    - src/plainwhy/defaults.yaml
    - src/plainwhy/errors.py
    - src/plainwhy/evidence
    - src/plainwhy/files.py
    - src/plainwhy/garbage_collection.py
    - src/plainwhy/hub.py
    - src/plainwhy/llm
    - src/plainwhy/parallel.py
    - src/plainwhy/progress.py
    - src/plainwhy/row_caches.py
    - src/plainwhy/stages/artifacts.py
    - src/plainwhy/stages/stories.py
    - src/plainwhy/stages/types.py
    - src/plainwhy/stories
    - src/plainwhy/threads.py
    params:
    - writer
    - stories
    - data.personal
    outs:
    - build/stories.jsonl
    - build/telling.json
    - build/stories-tally.json
  baseline:
    desc: Find the evidence for a sample of the background rows, to monitor batches against.
    cmd: ${command} stage baseline
    deps:
    - ${model.file}
    - ${data.background}
    - ${data.schema}
    - erased.yaml
    - src/plainwhy/canonical.py
    - src/plainwhy/console.py
    - src/plainwhy/data
    - src/plainwhy/errors.py
    - src/plainwhy/evidence
    - src/plainwhy/files.py
    - src/plainwhy/gates
    - src/plainwhy/governance
    - src/plainwhy/llm
    - src/plainwhy/models
    - src/plainwhy/progress.py
    - src/plainwhy/report
    - src/plainwhy/row_caches.py
    - src/plainwhy/spool.py
    - src/plainwhy/stages/artifacts.py
    - src/plainwhy/stages/evidence.py
    - src/plainwhy/stages/monitoring.py
    - src/plainwhy/stages/monitoring_definitions.py
    - src/plainwhy/stages/types.py
    - src/plainwhy/stories
    - src/plainwhy/threads.py
    params:
    - columns
    - decision
    - model.trust_pickle
    - attributions
    - monitor
    outs:
    - build/baseline.jsonl
  monitor:
    desc: Compare the batch with the baseline, and add it to the history.
    cmd: ${command} stage monitor
    deps:
    - build/baseline.jsonl
    - build/evidence.jsonl
    - build/set-aside.jsonl
    - build/schema.yaml
    - src/plainwhy/canonical.py
    - src/plainwhy/console.py
    - src/plainwhy/data
    - src/plainwhy/errors.py
    - src/plainwhy/evidence
    - src/plainwhy/files.py
    - src/plainwhy/gates
    - src/plainwhy/governance
    - src/plainwhy/llm
    - src/plainwhy/models
    - src/plainwhy/progress.py
    - src/plainwhy/report
    - src/plainwhy/row_caches.py
    - src/plainwhy/spool.py
    - src/plainwhy/stages/artifacts.py
    - src/plainwhy/stages/evidence.py
    - src/plainwhy/stages/monitoring.py
    - src/plainwhy/stages/monitoring_definitions.py
    - src/plainwhy/stages/types.py
    - src/plainwhy/stories
    - src/plainwhy/threads.py
    params:
    - monitor
    - title
    outs:
    - reports/monitor.html:
        cache: false
    - reports/monitor.json:
        cache: false
    - reports/plots/monitor-history.csv:
        cache: false
  gate:
    desc: Judge the writer and the stories with Great Expectations.
    cmd: ${command} stage gate
    deps:
    - build/stories.jsonl
    - build/telling.json
    - build/set-aside.jsonl
    - src/plainwhy/caching.py
    - src/plainwhy/canonical.py
    - src/plainwhy/console.py
    - src/plainwhy/data
    - src/plainwhy/defaults.py
    - src/plainwhy/defaults.yaml
    - src/plainwhy/errors.py
    - src/plainwhy/evidence
    - src/plainwhy/files.py
    - src/plainwhy/garbage_collection.py
    - src/plainwhy/gates
    - src/plainwhy/governance
    - src/plainwhy/hub.py
    - src/plainwhy/llm
    - src/plainwhy/models
    - src/plainwhy/parallel.py
    - src/plainwhy/progress.py
    - src/plainwhy/report
    - src/plainwhy/row_caches.py
    - src/plainwhy/spool.py
    - src/plainwhy/stages/release.py
    - src/plainwhy/stories
    - src/plainwhy/study
    - src/plainwhy/threads.py
    params:
    - gate
    - writer.spec
    outs:
    - build/verdict.json
  study-own-references:
    desc: Get the right answers from the project's model, shap, lime and dice-ml, and score the two controls.
    cmd: ${command} stage study-own-references
    deps:
    - ${model.file}
    - ${data.background}
    - build/schema.yaml
    - erased.yaml
    - ${data.rows}
    - build/evidence.jsonl
    - src/plainwhy/caching.py
    - src/plainwhy/canonical.py
    - src/plainwhy/console.py
    - src/plainwhy/data
    - src/plainwhy/defaults.py
    - src/plainwhy/defaults.yaml
    - src/plainwhy/errors.py
    - src/plainwhy/evidence
    - src/plainwhy/files.py
    - src/plainwhy/gates
    - src/plainwhy/hub.py
    - src/plainwhy/llm
    - src/plainwhy/models
    - src/plainwhy/progress.py
    - src/plainwhy/report
    - src/plainwhy/row_caches.py
    - src/plainwhy/spool.py
    - src/plainwhy/stages/artifacts.py
    - src/plainwhy/stages/evidence.py
    - src/plainwhy/stages/study.py
    - src/plainwhy/stages/types.py
    - src/plainwhy/stories
    - src/plainwhy/study
    - src/plainwhy/threads.py
    params:
    - columns
    - decision
    - model.trust_pickle
    - study.profile
    outs:
    - build/study/references/own.json
    - build/study/scores/own/controls.json
  study-own-writer:
    desc: Try the production writer as explainer and as translator, on the project's model.
    cmd: ${command} stage study-own-writer
    deps:
    - ${model.file}
    - ${data.background}
    - build/schema.yaml
    - erased.yaml
    - build/study/references/own.json
    - prompts/study
    - prompts/phrase.jinja
    - prompts/comparative.jinja
    - prompts/relevance.jinja
    - prompts/planned_story.jinja
    - prompts/counterfactual.jinja
    - prompts/rewrite.jinja
    - build/phrasebook.yaml
    - build/telling.json
    - src/plainwhy/caching.py
    - src/plainwhy/canonical.py
    - src/plainwhy/console.py
    - src/plainwhy/data
    - src/plainwhy/defaults.py
    - src/plainwhy/defaults.yaml
    - src/plainwhy/errors.py
    - src/plainwhy/evidence
    - src/plainwhy/files.py
    - src/plainwhy/gates
    - src/plainwhy/hub.py
    - src/plainwhy/llm
    - src/plainwhy/models
    - src/plainwhy/progress.py
    - src/plainwhy/report
    - src/plainwhy/row_caches.py
    - src/plainwhy/spool.py
    - src/plainwhy/stages/artifacts.py
    - src/plainwhy/stages/evidence.py
    - src/plainwhy/stages/study.py
    - src/plainwhy/stages/types.py
    - src/plainwhy/stories
    - src/plainwhy/study
    - src/plainwhy/threads.py
    params:
    - columns
    - decision
    - model.trust_pickle
    - data.personal
    - study.profile
    - stories
    - writer
    outs:
    - build/study/replies/own/writer.jsonl
    - build/study/scores/own/llms/writer.json
  study-own-llm:
    desc: Try a candidate LLM as explainer and as translator, on the project's model.
    matrix:
      llm: ${study.llms}
    cmd: ${command} stage study-own-llm ${item.llm}
    deps:
    - ${model.file}
    - ${data.background}
    - build/schema.yaml
    - erased.yaml
    - build/study/references/own.json
    - prompts/study
    - prompts/phrase.jinja
    - prompts/comparative.jinja
    - prompts/relevance.jinja
    - prompts/planned_story.jinja
    - prompts/counterfactual.jinja
    - prompts/rewrite.jinja
    - src/plainwhy/caching.py
    - src/plainwhy/canonical.py
    - src/plainwhy/console.py
    - src/plainwhy/data
    - src/plainwhy/defaults.py
    - src/plainwhy/defaults.yaml
    - src/plainwhy/errors.py
    - src/plainwhy/evidence
    - src/plainwhy/files.py
    - src/plainwhy/gates
    - src/plainwhy/hub.py
    - src/plainwhy/llm
    - src/plainwhy/models
    - src/plainwhy/progress.py
    - src/plainwhy/report
    - src/plainwhy/row_caches.py
    - src/plainwhy/spool.py
    - src/plainwhy/stages/artifacts.py
    - src/plainwhy/stages/evidence.py
    - src/plainwhy/stages/study.py
    - src/plainwhy/stages/types.py
    - src/plainwhy/stories
    - src/plainwhy/study
    - src/plainwhy/threads.py
    params:
    - columns
    - decision
    - model.trust_pickle
    - data.personal
    - study.profile
    - stories
    - study.llms.${item.llm}
    outs:
    - build/study/replies/own/${item.llm}.jsonl
    - build/study/scores/own/llms/${item.llm}.json
  study-train:
    desc: Tune one conventional model for one of the paper's tasks.
    matrix:
      task: ${study.tasks}
      model: ${study.models}
    cmd: ${command} stage study-train ${item.task} ${item.model}
    deps:
    - data/${item.task}.parquet
    - data/${item.task}.yaml
    - src/plainwhy/caching.py
    - src/plainwhy/canonical.py
    - src/plainwhy/console.py
    - src/plainwhy/data
    - src/plainwhy/defaults.py
    - src/plainwhy/defaults.yaml
    - src/plainwhy/errors.py
    - src/plainwhy/evidence
    - src/plainwhy/files.py
    - src/plainwhy/gates
    - src/plainwhy/hub.py
    - src/plainwhy/llm
    - src/plainwhy/models
    - src/plainwhy/progress.py
    - src/plainwhy/report
    - src/plainwhy/row_caches.py
    - src/plainwhy/spool.py
    - src/plainwhy/stages/artifacts.py
    - src/plainwhy/stages/evidence.py
    - src/plainwhy/stages/study.py
    - src/plainwhy/stages/types.py
    - src/plainwhy/stories
    - src/plainwhy/study
    - src/plainwhy/threads.py
    params:
    - study.profile
    outs:
    - build/study/models/${item.task}/${item.model}.skops
  study-references:
    desc: Get a task's right answers from its models, shap, lime and dice-ml, and score the two controls.
    matrix:
      task: ${study.tasks}
    cmd: ${command} stage study-references ${item.task}
    deps:
    - data/${item.task}.parquet
    - data/${item.task}.yaml
    - build/study/models/${item.task}
    - src/plainwhy/caching.py
    - src/plainwhy/canonical.py
    - src/plainwhy/console.py
    - src/plainwhy/data
    - src/plainwhy/defaults.py
    - src/plainwhy/defaults.yaml
    - src/plainwhy/errors.py
    - src/plainwhy/evidence
    - src/plainwhy/files.py
    - src/plainwhy/gates
    - src/plainwhy/hub.py
    - src/plainwhy/llm
    - src/plainwhy/models
    - src/plainwhy/progress.py
    - src/plainwhy/report
    - src/plainwhy/row_caches.py
    - src/plainwhy/spool.py
    - src/plainwhy/stages/artifacts.py
    - src/plainwhy/stages/evidence.py
    - src/plainwhy/stages/study.py
    - src/plainwhy/stages/types.py
    - src/plainwhy/stories
    - src/plainwhy/study
    - src/plainwhy/threads.py
    params:
    - study.models
    - study.profile
    outs:
    - build/study/references/${item.task}.json
    - build/study/scores/${item.task}/controls.json
  study-writer:
    desc: Try the production writer as explainer and as translator, on one of the paper's tasks.
    matrix:
      task: ${study.tasks}
    cmd: ${command} stage study-writer ${item.task}
    deps:
    - build/study/models/${item.task}
    - build/study/references/${item.task}.json
    - prompts/study
    - prompts/phrase.jinja
    - prompts/comparative.jinja
    - prompts/relevance.jinja
    - prompts/planned_story.jinja
    - prompts/counterfactual.jinja
    - prompts/rewrite.jinja
    - src/plainwhy/caching.py
    - src/plainwhy/canonical.py
    - src/plainwhy/console.py
    - src/plainwhy/data
    - src/plainwhy/defaults.py
    - src/plainwhy/defaults.yaml
    - src/plainwhy/errors.py
    - src/plainwhy/evidence
    - src/plainwhy/files.py
    - src/plainwhy/gates
    - src/plainwhy/hub.py
    - src/plainwhy/llm
    - src/plainwhy/models
    - src/plainwhy/progress.py
    - src/plainwhy/report
    - src/plainwhy/row_caches.py
    - src/plainwhy/spool.py
    - src/plainwhy/stages/artifacts.py
    - src/plainwhy/stages/evidence.py
    - src/plainwhy/stages/study.py
    - src/plainwhy/stages/types.py
    - src/plainwhy/stories
    - src/plainwhy/study
    - src/plainwhy/threads.py
    params:
    - study.profile
    - stories
    - writer
    outs:
    - build/study/replies/${item.task}/writer.jsonl
    - build/study/scores/${item.task}/llms/writer.json
  study-llm:
    desc: Try a candidate LLM as explainer and as translator, on one of the paper's tasks.
    matrix:
      task: ${study.tasks}
      llm: ${study.llms}
    cmd: ${command} stage study-llm ${item.task} ${item.llm}
    deps:
    - build/study/models/${item.task}
    - build/study/references/${item.task}.json
    - prompts/study
    - prompts/phrase.jinja
    - prompts/comparative.jinja
    - prompts/relevance.jinja
    - prompts/planned_story.jinja
    - prompts/counterfactual.jinja
    - prompts/rewrite.jinja
    - src/plainwhy/caching.py
    - src/plainwhy/canonical.py
    - src/plainwhy/console.py
    - src/plainwhy/data
    - src/plainwhy/defaults.py
    - src/plainwhy/defaults.yaml
    - src/plainwhy/errors.py
    - src/plainwhy/evidence
    - src/plainwhy/files.py
    - src/plainwhy/gates
    - src/plainwhy/hub.py
    - src/plainwhy/llm
    - src/plainwhy/models
    - src/plainwhy/progress.py
    - src/plainwhy/report
    - src/plainwhy/row_caches.py
    - src/plainwhy/spool.py
    - src/plainwhy/stages/artifacts.py
    - src/plainwhy/stages/evidence.py
    - src/plainwhy/stages/study.py
    - src/plainwhy/stages/types.py
    - src/plainwhy/stories
    - src/plainwhy/study
    - src/plainwhy/threads.py
    params:
    - study.profile
    - stories
    - study.llms.${item.llm}
    outs:
    - build/study/replies/${item.task}/${item.llm}.jsonl
    - build/study/scores/${item.task}/llms/${item.llm}.json
  study:
    desc: Gather the scores, judge each LLM and role with Great Expectations, and write the study's page.
    cmd: ${command} stage study
    deps:
    - build/study/scores
    - src/plainwhy/caching.py
    - src/plainwhy/canonical.py
    - src/plainwhy/console.py
    - src/plainwhy/data
    - src/plainwhy/defaults.py
    - src/plainwhy/defaults.yaml
    - src/plainwhy/errors.py
    - src/plainwhy/evidence
    - src/plainwhy/files.py
    - src/plainwhy/gates
    - src/plainwhy/hub.py
    - src/plainwhy/llm
    - src/plainwhy/models
    - src/plainwhy/progress.py
    - src/plainwhy/report
    - src/plainwhy/row_caches.py
    - src/plainwhy/spool.py
    - src/plainwhy/stages/artifacts.py
    - src/plainwhy/stages/evidence.py
    - src/plainwhy/stages/study.py
    - src/plainwhy/stages/types.py
    - src/plainwhy/stories
    - src/plainwhy/study
    - src/plainwhy/threads.py
    params:
    - title
    - study.tasks
    - study.llms
    - study.gate
    outs:
    - build/study/study.json
    - reports/study.html
  report:
    desc: Write the report, even if the gate failed.
    cmd: ${command} stage report
    deps:
    - build/stories.jsonl
    - build/verdict.json
    - build/quality.json
    - build/schema.yaml
    - build/set-aside.jsonl
    - build/telling.json
    - build/wording-tally.json
    - build/stories-tally.json
    - build/study/study.json
    - src/plainwhy/caching.py
    - src/plainwhy/canonical.py
    - src/plainwhy/console.py
    - src/plainwhy/data
    - src/plainwhy/defaults.py
    - src/plainwhy/defaults.yaml
    - src/plainwhy/errors.py
    - src/plainwhy/evidence
    - src/plainwhy/files.py
    - src/plainwhy/garbage_collection.py
    - src/plainwhy/gates
    - src/plainwhy/governance
    - src/plainwhy/hub.py
    - src/plainwhy/llm
    - src/plainwhy/models
    - src/plainwhy/parallel.py
    - src/plainwhy/progress.py
    - src/plainwhy/report
    - src/plainwhy/row_caches.py
    - src/plainwhy/spool.py
    - src/plainwhy/stages/release.py
    - src/plainwhy/stories
    - src/plainwhy/study
    - src/plainwhy/threads.py
    params:
    - title
    - data.personal
    - validate
    - monitor
    outs:
    - reports/index.html
    - reports/plots/importance.csv
    - reports/plots/scores.csv
    metrics:
    - reports/metrics.json
  publish:
    desc: Release the stories, if they are the ones that passed the gate.
    cmd: ${command} stage publish
    deps:
    - build/stories.jsonl
    - build/verdict.json
    - reports/index.html
    - build/study/study.json
    - build/phrasebook.yaml
    - src/plainwhy/caching.py
    - src/plainwhy/canonical.py
    - src/plainwhy/console.py
    - src/plainwhy/data
    - src/plainwhy/defaults.py
    - src/plainwhy/defaults.yaml
    - src/plainwhy/errors.py
    - src/plainwhy/evidence
    - src/plainwhy/files.py
    - src/plainwhy/garbage_collection.py
    - src/plainwhy/gates
    - src/plainwhy/governance
    - src/plainwhy/hub.py
    - src/plainwhy/llm
    - src/plainwhy/models
    - src/plainwhy/parallel.py
    - src/plainwhy/progress.py
    - src/plainwhy/report
    - src/plainwhy/row_caches.py
    - src/plainwhy/spool.py
    - src/plainwhy/stages/release.py
    - src/plainwhy/stories
    - src/plainwhy/study
    - src/plainwhy/threads.py
    params:
    - params.yaml: null
    outs:
    - reports/explanations.jsonl:
        cache: false
  validate:
    desc: Measure the model's quality, drivers, explanations and groups, and judge them.
    cmd: ${command} stage validate
    deps:
    - ${model.file}
    - ${data.background}
    - ${data.rows}
    - ${data.schema}
    - erased.yaml
    - src/plainwhy/actor.py
    - src/plainwhy/audit
    - src/plainwhy/caching.py
    - src/plainwhy/canonical.py
    - src/plainwhy/console.py
    - src/plainwhy/data
    - src/plainwhy/defaults.py
    - src/plainwhy/defaults.yaml
    - src/plainwhy/errors.py
    - src/plainwhy/evidence
    - src/plainwhy/files.py
    - src/plainwhy/gates
    - src/plainwhy/governance
    - src/plainwhy/hub.py
    - src/plainwhy/llm
    - src/plainwhy/models
    - src/plainwhy/progress.py
    - src/plainwhy/report
    - src/plainwhy/row_caches.py
    - src/plainwhy/spool.py
    - src/plainwhy/stages/artifacts.py
    - src/plainwhy/stages/dvc_state.py
    - src/plainwhy/stages/evidence.py
    - src/plainwhy/stages/params.py
    - src/plainwhy/stages/types.py
    - src/plainwhy/stages/validation.py
    - src/plainwhy/stages/validation_definitions.py
    - src/plainwhy/stories
    - src/plainwhy/study
    - src/plainwhy/threads.py
    params:
    - validate
    - columns
    - decision
    - model.trust_pickle
    - attributions
    - counterfactuals
    - stories
    outs:
    - reports/validation.html:
        cache: false
    - reports/validation.json:
        cache: false
    metrics:
    - reports/validation-metrics.json:
        cache: false
plots:
- reports/plots/monitor-history.csv:
    template: linear
    x: day
    y: mean_decision
- reports/plots/importance.csv:
    template: bar_horizontal_sorted
    x: mean_abs_contribution
    y: feature
- reports/plots/scores.csv:
    template: linear
    x: score
    y: rows
