plainwhy:
  arguments: []
  flags: []
  environment: {}
plainwhy explain:
  arguments: []
  flags: [--approved-only, --audience, --background, --base-url, --budget-tokens, --cache, --classes, --counterfactuals,
    --diagnose, --dry-run, --goal, --goal-range, --id, --immutable, --length, --model, --out, --outcome, --prompts, --public,
    --recorded-decision, --recorded-labels, --recorded-score, --review, --rows, --schema, --send-rows, --story, --subject,
    --target, --threshold, --trust-pickle, --writer]
  environment: {}
plainwhy init:
  arguments: [DIR]
  flags: [--approved-only, --audience, --background, --base-url, --budget-tokens, --classes, --counterfactuals, --diagnose,
    --dry-run, --goal, --goal-range, --id, --immutable, --length, --model, --outcome, --public, --recorded-decision, --recorded-labels,
    --recorded-score, --rows, --schema, --send-rows, --story, --subject, --target, --threshold, --trust-pickle, --writer]
  environment: {}
plainwhy check:
  arguments: [FILE]
  flags: [--json, --second-reader, --send-rows]
  environment: {}
plainwhy compare:
  arguments: []
  flags: [--approved-only, --audience, --background, --base-url, --budget-tokens, --classes, --counterfactuals, --diagnose,
    --dry-run, --goal, --goal-range, --id, --immutable, --length, --model, --out, --outcome, --public, --recorded-decision,
    --recorded-labels, --recorded-score, --rows, --schema, --send-rows, --story, --subject, --target, --threshold, --trust-pickle,
    --writer]
  environment: {}
plainwhy explain-image:
  arguments: [PHOTO]
  flags: [--base-url, --baseline, --blur, --budget-tokens, --cache, --classifier, --dry-run, --labels, --masks, --out,
    --prompts, --public, --segmenter, --send-rows, --vision, --writer]
  environment: {}
plainwhy record:
  arguments: [FILE.JSONL]
  flags: [--background, --classes, --decided-on, --id, --immutable, --model, --project, --schema, --store, --subject,
    --target, --trust-pickle]
  environment: {--store: PLAINWHY_STORE}
plainwhy erase:
  arguments: [SUBJECT]
  flags: [--also, --project, --store]
  environment: {--store: PLAINWHY_STORE}
plainwhy serve:
  arguments: []
  flags: [--approved-only, --audience, --background, --base-url, --behind-proxy, --budget-tokens, --classes, --controller,
    --counterfactuals, --goal, --goal-range, --host, --id, --immutable, --length, --model, --outcome, --port, --project,
    --public, --recorded-decision, --recorded-labels, --recorded-score, --schema, --send-rows, --store, --story, --subject,
    --target, --threshold, --tls-cert, --tls-key, --trust-pickle, --writer]
  environment: {--store: PLAINWHY_STORE}
plainwhy stage:
  arguments: [NAME, ITEM]
  flags: []
  environment: {}
plainwhy generate:
  arguments: []
  flags: []
  environment: {}
plainwhy phrasebook:
  arguments: []
  flags: []
  environment: {}
plainwhy phrasebook list:
  arguments: []
  flags: [--feature, --pending]
  environment: {}
plainwhy phrasebook edit:
  arguments: [CLAIM, TEXT]
  flags: [--assumption]
  environment: {}
plainwhy phrasebook approve:
  arguments: [CLAIMS]
  flags: [--all, --assumption]
  environment: {}
plainwhy phrasebook reset:
  arguments: [CLAIM]
  flags: []
  environment: {}
plainwhy request:
  arguments: []
  flags: []
  environment: {}
plainwhy request open:
  arguments: [SUBJECT]
  flags: [--addressee, --decision, --language, --received-on, --store]
  environment: {--store: PLAINWHY_STORE}
plainwhy request answer:
  arguments: [REQUEST]
  flags: [--controller, --decision, --no-replay, --out, --replay, --store, --trust-pickle]
  environment: {--store: PLAINWHY_STORE}
plainwhy request letter:
  arguments: [REQUEST]
  flags: [--out, --store]
  environment: {--store: PLAINWHY_STORE}
plainwhy request approve:
  arguments: [REQUEST]
  flags: [--draft, --store]
  environment: {--store: PLAINWHY_STORE}
plainwhy request sent:
  arguments: [REQUEST]
  flags: [--on, --store]
  environment: {--store: PLAINWHY_STORE}
plainwhy request extend:
  arguments: [REQUEST]
  flags: [--reason, --store, --told-on]
  environment: {--store: PLAINWHY_STORE}
plainwhy request close:
  arguments: [REQUEST]
  flags: [--reason, --store]
  environment: {--store: PLAINWHY_STORE}
plainwhy request list:
  arguments: []
  flags: [--all, --json, --store]
  environment: {--store: PLAINWHY_STORE}
plainwhy audit:
  arguments: []
  flags: []
  environment: {}
plainwhy audit verify:
  arguments: []
  flags: [--bundle, --checkpoint, --public-key, --store]
  environment: {--store: PLAINWHY_STORE}
plainwhy audit checkpoint:
  arguments: []
  flags: [--key, --out, --store]
  environment: {--store: PLAINWHY_STORE}
plainwhy audit key:
  arguments: []
  flags: [--key]
  environment: {}
plainwhy audit export:
  arguments: []
  flags: [--key, --out, --store, --subject]
  environment: {--store: PLAINWHY_STORE}
plainwhy audit show:
  arguments: [SUBJECT]
  flags: [--json, --store]
  environment: {--store: PLAINWHY_STORE}
plainwhy audit replay:
  arguments: [SUBJECT]
  flags: [--decision, --json, --store, --trust-pickle]
  environment: {--store: PLAINWHY_STORE}
plainwhy audit retention:
  arguments: []
  flags: [--apply, --days, --store]
  environment: {--store: PLAINWHY_STORE}
plainwhy audit readmit:
  arguments: [SUBJECT]
  flags: [--project]
  environment: {}
plainwhy audit holds:
  arguments: []
  flags: []
  environment: {}
plainwhy audit holds place:
  arguments: [SUBJECT]
  flags: [--reason, --store]
  environment: {--store: PLAINWHY_STORE}
plainwhy audit holds lift:
  arguments: [SUBJECT]
  flags: [--store]
  environment: {--store: PLAINWHY_STORE}
plainwhy audit holds list:
  arguments: []
  flags: [--store]
  environment: {--store: PLAINWHY_STORE}
plainwhy audit users:
  arguments: []
  flags: []
  environment: {}
plainwhy audit users add:
  arguments: [NAME]
  flags: [--role, --store]
  environment: {--store: PLAINWHY_STORE}
plainwhy audit users revoke:
  arguments: [NAME]
  flags: [--store]
  environment: {--store: PLAINWHY_STORE}
plainwhy audit users list:
  arguments: []
  flags: [--store]
  environment: {--store: PLAINWHY_STORE}
plainwhy kubeflow:
  arguments: []
  flags: []
  environment: {}
plainwhy kubeflow compile:
  arguments: []
  flags: [--image, --input, --out, --production]
  environment: {}
plainwhy kubeflow pack:
  arguments: []
  flags: [--out]
  environment: {}
plainwhy kubeflow run:
  arguments: []
  flags: [--input, --keep, --local, --production, --shards]
  environment: {}
plainwhy kubeflow submit:
  arguments: []
  flags: [--cron, --every, --experiment, --host, --image, --input, --name, --namespace, --production, --shards, --wait]
  environment: {--host: KF_PIPELINES_ENDPOINT}
plainwhy survey:
  arguments: []
  flags: []
  environment: {}
plainwhy survey make:
  arguments: []
  flags: [--out, --pictures, --seed, --stories]
  environment: {}
plainwhy survey analyse:
  arguments: [DIR, ANSWERS]
  flags: []
  environment: {}
