# Edits and approvals. Change them with `plainwhy phrasebook`, and commit this file.
# Each holds its full text and its dictionary entry, so an approval never passes to what the reviewer has not seen.
format_version: 2
phrases: {}
