# People whom `plainwhy erase` has erased, and whose rows the pipeline leaves out. Commit this file.
# Each mark is a keyed hash. The key is not in the project: `plainwhy audit key` says where it is.
format_version: 1
key_check: m4dc87a88498041849e0ea5c73a9785e0
marks:
- mf20d7f5ab564395e2af1c9aef74dcccf
