# Edits and approvals, by claim. Change them with `plainwhy phrasebook`, and commit this file.
# Each holds its full text, so an approval never passes to a wording that the reviewer has not seen.
format_version: 1
claims:
  '3858271092':
    wording: However, your loan term of {value} worked in your favour.
    approved: true
  5ff69f5eaf:
    wording: Your age is {value}, which also helped you.
    approved: true
  fde6c29433:
    wording: Another reason is that your age is {value}.
    approved: true
  2697aaaad6:
    wording: A smaller reason is that your loan amount is {value}.
    approved: true
  867a602d9a:
    wording: A smaller reason is that your loan amount is {value}.
    approved: true
  e76039e01e:
    wording: The main reason is that your loan amount is {value}.
    approved: true
    assumption: Very small loans may signal a lack of reserves.
  f8032350eb:
    wording: On the other side, your loan amount is {value}, which counted against you.
    approved: true
  41180199d8:
    wording: You have no checking account, which also counted against you, as such applicants had trouble repaying more often
      than others.
    approved: true
  1b7209d9e2:
    wording: The main reason is that your checking account gets your salary or holds at least 200 DM, as {share} applicants
      in that position had trouble repaying, against {overall} overall.
    approved: true
  84f7074e5c:
    wording: On the other side, your checking account is overdrawn, which counted against you.
    approved: true
  f1c9c56e2b:
    wording: Your checking account is overdrawn, which also counted against you.
    approved: true
  1f9ccdea01:
    wording: The main reason is that your loan term is {value}, as that is longer than {share} of the loans we see.
    approved: true
  7aa52aa13c:
    wording: On the other side, your loan term is {value}, which counted against you.
    approved: true
  b838fead51:
    wording: Your loan term is {value}, which also helped you.
    approved: true
  460bc4c40a:
    wording: The main reason is that your loan term was not provided.
    approved: true
  86a6193e50:
    wording: A smaller reason is that your savings are at least 1,000 DM.
    approved: true
