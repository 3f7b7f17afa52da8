components/evidence.py:
  ports: [background, evidence, final_schema, model, project, quality, rows, set_aside]
  task: run_stage
components/evidence_merge.py:
  ports: [evidence, final_schema, head, parts, project, quality, set_aside]
  task: merge_shards
components/evidence_shard.py:
  ports: [background, model, part, pieces, project, shard]
  task: run_shard
components/evidence_split.py:
  ports: [background, head, model, pieces, project, rows, shard_rows, shards]
  task: split_stage
components/gate.py:
  ports: [project, set_aside, stories, telling, verdict]
  task: run_stage
components/gather.py:
  ports: [folder, out, part_1, part_2, part_3, part_4, part_5, part_6, part_7, part_8]
  task: gather_files
components/prepare.py:
  ports: [background, project, rows, source]
  task: run_stage
components/publish.py:
  ports: [out, page, phrasebook, project, stories, study, verdict]
  task: run_stage
components/report.py:
  ports: [importance, metrics, page, project, quality, schema, scores, set_aside, stories, stories_tally, study, telling,
    verdict, wording_tally]
  task: run_stage
components/stories.py:
  ports: [evidence, out, phrasebook, project, schema, tally, telling]
  task: run_stage
components/stories_merge.py:
  ports: [head, out, parts, project, tally, telling]
  task: merge_shards
components/stories_shard.py:
  ports: [part, phrasebook, pieces, project, schema, shard]
  task: run_shard
components/stories_split.py:
  ports: [evidence, head, phrasebook, pieces, project, schema, shard_rows, shards]
  task: split_stage
components/study.py:
  ports: [page, project, scores, study]
  task: run_stage
components/study_llm.py:
  ports: [fitted, llm, project, references, replies, scores, task]
  task: run_stage
components/study_own_llm.py:
  ports: [background, llm, model, project, references, replies, schema, scores]
  task: run_stage
components/study_own_references.py:
  ports: [background, controls, evidence, model, project, references, rows, schema]
  task: run_stage
components/study_own_writer.py:
  ports: [background, model, phrasebook, project, references, replies, schema, scores, telling]
  task: run_stage
components/study_references.py:
  ports: [controls, fitted, project, references, table, task]
  task: run_stage
components/study_train.py:
  ports: [model, out, project, table, task]
  task: run_stage
components/study_writer.py:
  ports: [fitted, project, references, replies, scores, task]
  task: run_stage
components/train.py:
  ports: [background, model, project]
  task: run_stage
components/unpack.py:
  ports: [packed, project]
  task: unpack_project
components/wording.py:
  ports: [evidence, phrasebook, project, schema, tally]
  task: run_stage
