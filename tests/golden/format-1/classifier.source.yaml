# What the explanations beside this file were made from. `plainwhy record` and `plainwhy erase` need it.
format_version: 1
model: classifier.txt
background: background.csv
rows: rows.csv
schema_file: schema.yaml
columns:
  target: risk
  id: applicant
  recorded_labels:
    approved: good
    declined: bad
decision:
  outcome: bad
  threshold: 0.3
  classes:
  - good
  - bad
