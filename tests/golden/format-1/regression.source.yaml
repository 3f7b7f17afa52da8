# What the explanations beside this file were made from. `plainwhy record` and `plainwhy erase` need it.
format_version: 1
model: regressor.txt
background: houses-background.csv
rows: houses-rows.csv
columns:
  target: price
  id: house
