# The phrasebook: how each claim is worded. Words in braces are filled in from the row.
# `dvc repro` writes this file anew. To change or approve a wording, use `plainwhy phrasebook`.
format_version: 1
writer: local:HuggingFaceTB/SmolLM2-135M-Instruct
revision: 12fd25f77366fa6b3b4b768ec3050bf629380bac
prompts_sha256: f6134b68a7f0778343e28473dbfb557b77e3a606661dedc834e430f17f25ef66
entries:
  5ff69f5eaf:
    claim:
      feature: age
      fact: your age is {value}
      effect: for
      role: second
    wording: Your age is {value}, which also helped you.
    source: llm
    first_try: passed
  fde6c29433:
    claim:
      feature: age
      fact: your age is {value}
      effect: against
      role: further
    wording: Another reason is that your age is {value}.
    source: llm
    first_try: passed
  2697aaaad6:
    claim:
      feature: amount
      fact: your loan amount is {value}
      effect: against
      role: minor
    wording: A smaller reason is that your loan amount is {value}.
    source: llm
    first_try: passed
  867a602d9a:
    claim:
      feature: amount
      fact: your loan amount is {value}
      effect: for
      role: minor
    wording: A smaller reason is that your loan amount is {value}.
    source: llm
    first_try: passed
  e76039e01e:
    claim:
      feature: amount
      fact: your loan amount is {value}
      effect: against
      role: main
    wording: The main reason is that your loan amount is {value}.
    source: llm
    first_try: passed
  f8032350eb:
    claim:
      feature: amount
      fact: your loan amount is {value}
      effect: against
      role: counterweight
    wording: On the other side, your loan amount is {value}, which counted against you.
    source: llm
    first_try: passed
  41180199d8:
    claim:
      feature: checking_account
      fact: you have no checking account
      effect: against
      role: second
      because: such applicants had trouble repaying more often than others
    wording: You have no checking account, which also counted against you, as such applicants had trouble repaying more often
      than others.
    source: llm
    first_try: passed
  1b7209d9e2:
    claim:
      feature: checking_account
      fact: your checking account gets your salary or holds at least 200 DM
      effect: for
      role: main
      because: '{share} applicants in that position had trouble repaying, against {overall} overall'
    wording: The main reason is that your checking account gets your salary or holds at least 200 DM, as {share} applicants
      in that position had trouble repaying, against {overall} overall.
    source: template
    first_try: failed_check
    rejected:
    - wording: 'The main reason is that your checking account gets your salary or holds at least 200 DM: the model helps you
        repaying, against {overall} overall.'
      why: 'Nothing in the evidence accounts for: model repaying against {overall} overall'
    - wording: 'The main reason is that your checking account gets your salary or holds at least 200 DM: the model repays
        applicants against {overall} overall.'
      why: 'Nothing in the evidence accounts for: model repays applicants against {overall} overall'
  84f7074e5c:
    claim:
      feature: checking_account
      fact: your checking account is overdrawn
      effect: against
      role: counterweight
    wording: On the other side, your checking account is overdrawn, which counted against you.
    source: llm
    first_try: passed
  f1c9c56e2b:
    claim:
      feature: checking_account
      fact: your checking account is overdrawn
      effect: against
      role: second
    wording: Your checking account is overdrawn, which also counted against you.
    source: llm
    first_try: passed
  1f9ccdea01:
    claim:
      feature: duration
      fact: your loan term is {value}
      effect: against
      role: main
      because: that is longer than {share} of the loans we see
    wording: The main reason is that your loan term is {value}, as that is longer than {share} of the loans we see.
    source: template
    first_try: failed_check
    rejected:
    - wording: 'The main reason is that your loan term is {value}: such loans are longer than others.'
      why: 'Nothing in the evidence accounts for: such loans longer than others'
    - wording: 'The main reason is that your loan term is {value}: such loans longer than others.'
      why: 'Nothing in the evidence accounts for: such loans longer than others'
  '3858271092':
    claim:
      feature: duration
      fact: your loan term is {value}
      effect: for
      role: counterweight
    wording: On the other side, your loan term is {value}, which helped you.
    source: llm
    first_try: passed
  7aa52aa13c:
    claim:
      feature: duration
      fact: your loan term is {value}
      effect: against
      role: counterweight
    wording: On the other side, your loan term is {value}, which counted against you.
    source: llm
    first_try: passed
  b838fead51:
    claim:
      feature: duration
      fact: your loan term is {value}
      effect: for
      role: second
    wording: Your loan term is {value}, which also helped you.
    source: llm
    first_try: passed
  460bc4c40a:
    claim:
      feature: duration
      fact: your loan term was not provided
      effect: for
      role: main
    wording: The main reason is that your loan term was not provided.
    source: llm
    first_try: passed
  69d4cb5782:
    claim:
      feature: savings
      fact: your savings are at least 1,000 DM
      effect: for
      role: main
    wording: The main reason is that your savings are at least 1,000 DM.
    source: llm
    first_try: passed
  86a6193e50:
    claim:
      feature: savings
      fact: your savings are at least 1,000 DM
      effect: for
      role: minor
    wording: A smaller reason is that your savings are at least 1,000 DM.
    source: llm
    first_try: passed
