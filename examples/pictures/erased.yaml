# People whom `plainwhy erase` has erased, and whose rows the pipeline leaves out. Commit this file.
# Each mark is a keyed hash. The key is not in the project: `plainwhy audit key` says where it is.
format_version: 1
key_check: ''
marks: []
