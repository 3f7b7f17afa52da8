# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml.
stages:
  evidence:
    desc: Split each photograph into segments, and find those whose blurring changes its class.
    cmd: ${command} stage evidence
    deps:
    - ${data.photos}
    - erased.yaml
    params:
    - classifier
    - segmenter
    - search
    outs:
    - build/evidence.jsonl
    - build/skipped.jsonl
    - reports/pictures
  stories:
    desc: Tell what blurring did, have the LLM guess why, and check both.
    cmd: ${command} stage stories
    deps:
    - build/evidence.jsonl
    - reports/pictures
    - prompts/guess.jinja
    - prompts/baseline.jinja
    params:
    - writer
    - stories
    - data.personal
    outs:
    - build/stories.jsonl
  gate:
    desc: Judge the writer and the stories with Great Expectations.
    cmd: ${command} stage gate
    deps:
    - build/stories.jsonl
    - build/skipped.jsonl
    params:
    - gate
    outs:
    - build/verdict.json
  report:
    desc: Write the report, whatever the verdict.
    cmd: ${command} stage report
    deps:
    - build/stories.jsonl
    - build/skipped.jsonl
    - reports/pictures
    - build/verdict.json
    params:
    - title
    outs:
    - reports/index.html
    metrics:
    - reports/metrics.json
  publish:
    desc: Release the stories, if they are the ones that passed the gate.
    cmd: ${command} stage publish
    deps:
    - build/stories.jsonl
    - build/verdict.json
    - reports/index.html
    params:
    - params.yaml: null
    outs:
    - reports/explanations.jsonl:
        cache: false
plots: []
