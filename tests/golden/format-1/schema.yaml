# What each of the model's inputs means. Edit it freely, but keep the features' names and the levels' values.
#   description, unit, label   the words that a story uses
#   change                     any, up, down or never: what a counterfactual may ask of a person
#   minimum, maximum, step     the values that it may suggest
#   formula                    for a feature computed from others, such as round(amount / duration, 2)
format_version: 1
voice:
  cases: applicants
  verdicts:
    bad:
      says: your loan application was declined
      would: declined it
      welcome: false
      observed: had trouble repaying
    good:
      says: your loan application was approved
      would: approved it
      welcome: true
      observed: repaid as agreed
features:
  checking_account:
    kind: category
    description: checking account
    levels:
    - value: A11
      label: none
      says: you have no checking account
      name: the lack of a checking account
      advisable: false
    - value: A12
      label: overdrawn
      says: your checking account is overdrawn
      name: the overdraft
      advisable: false
    - value: A13
      label: 0 to 199 DM
      says: your checking account holds less than 200 DM
      phrase: a checking account that holds 0 to 199 DM
      name: your account balance
    - value: A14
      label: 200 DM or more, or salary paid in for a year
      says: your checking account gets your salary or holds at least 200 DM
      phrase: at least 200 DM in a checking account
    ordered: true
    change: up
  duration:
    kind: number
    description: loan term
    unit: months
    integer: true
    minimum: 6
    maximum: 72
    step: 3
    says: your loan term is {value}
    phrase: a term of {value}
    more: that is longer than {share} of the loans we see
    less: that is shorter than {share} of the loans we see
    change: down
  amount:
    kind: number
    description: loan amount
    unit: DM
    integer: true
    minimum: 250
    maximum: 20000
    step: 50
    says: your loan amount is {value}
    phrase: a loan of {value}
    more: that is larger than {share} of the loans we see
    less: that is smaller than {share} of the loans we see
    change: down
  savings:
    kind: category
    description: savings
    levels:
    - value: A61
      label: none known
      says: you have no known savings
      name: the lack of savings
      advisable: false
    - value: A62
      label: under 100 DM
      says: your savings are under 100 DM
      name: your low savings
      advisable: false
    - value: A63
      label: 100 to 499 DM
      says: your savings are 100 to 499 DM
      phrase: savings of 100 to 499 DM
    - value: A64
      label: 500 to 999 DM
      says: your savings are 500 to 999 DM
      phrase: savings of 500 to 999 DM
    - value: A65
      label: 1,000 DM or more
      says: your savings are at least 1,000 DM
      phrase: savings of at least 1,000 DM
    ordered: true
    change: up
  age:
    kind: number
    description: age
    unit: years
    integer: true
    says: your age is {value}
    more: that is older than {share} applicants
    less: that is younger than {share} applicants
    change: never
