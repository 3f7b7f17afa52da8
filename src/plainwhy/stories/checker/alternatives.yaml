# English wordings that the reader accepts besides the catalog's: those of a reviewer's own sentence, and those of stories
# in stored explanations. The format is that of a catalog's `story`. Each key means what it means there.
sentence:
  estimate_above: "The model's {estimate} is {amount}, above its baseline of {other_amount}."
  estimate_below: "The model's {estimate} is {amount}, below its baseline of {other_amount}."
  estimate_near: "The model's {estimate} is {amount}, close to its baseline."
  unexplained: The model does not explain what is on record, so a person needs to look into it.
  main:
    - "{main_cue} {be}{link} {fact}{explicit_effect}{ending}"
    - "{fact}{comma}{joint} {be} {main_cue}{ending}"
  lead:
    - "{fact}{comma}{joint} {any_effect}{ending}"
    - "{fact}, {context}{comma}{joint} {any_effect}{ending}"
    - "It {any_effect} that {fact}{ending}"
    - "One {noun} {be}{link} {fact}{explicit_effect}{ending}"
  next:
    - "{fact}{comma}{joint} also {any_effect}{ending}"
    - "{fact}, {context}{comma}{joint} also {any_effect}{ending}"
    - "It also {any_effect} that {fact}{ending}"
    - "{addition}{comma} {fact}{comma}{joint} {also}{any_effect}{ending}"
    - "{addition}{comma} it {also}{any_effect} that {fact}{ending}"
    - "{next_cue} {be}{link} {fact}{explicit_effect}{ending}"
    - "{fact}{comma}{joint} {be} {next_cue}{ending}"
  minor:
    - "{minor_cue} {be}{link} {fact}{explicit_effect}{ending}"
    - "{fact}{comma}{joint} {be} {minor_cue}{ending}"
  counterweight:
    - "{contrast}{comma} {fact}{comma}{joint} {any_effect}{ending}"
    - "{contrast}{comma} it {any_effect} that {fact}{ending}"
  unsupported: In short, the points that {effect} weighed more, but not enough to change the result.
  largest: ["In short, {name} weighed most.", "In short, {name} and {other_name} weighed most."]
  outweighed: ["In short, {name} outweighed {loser}.", "In short, {name} and {other_name} outweighed {loser}."]
  outweighed_by_rest: In short, the other points together outweighed {loser}.
loser: {plain: "{name}"}
outcome: {labelled: "the model's result would have been {result}"}

fact:
  number: ["{name} {be} {value}", "{name}, which {be} {value}", "{name} of {value}"]
  missing: ["{name} {be} not provided", "{name}, which {be} not provided"]
name:
  plain: ["your {description}", "the {description}"]
  missing: the missing {description}
change: {replaced: ["{name} at {value}", "{value} as {name}"]}

effect:
  against: [counts against you, weighed against you, worked against you, went against you, told against you, hurt you,
            hurt your case, hurt your chances]
  for: [helped you, helps you, helped, helped your case, helped your chances, counts in your favour, worked in your favour,
        counted in your favor, counts in your favor, worked in your favor, counted for you]
  more likely: ["makes {result} more likely", "pointed towards {result}", "pointed to {result}", "pushed towards {result}"]
  less likely: ["makes {result} less likely", "pointed away from {result}", "pushed away from {result}"]
  raised: [raises the estimate, increased the estimate, pushed the estimate up, raised it, pushed it up]
  lowered: [lowers the estimate, reduced the estimate, pulled the estimate down, lowered it, pulled it down]
any_effect: {plain: "{effect}", slight: ["slightly {effect}", "{effect} slightly", "{effect} a little"]}
explicit_effect: {none: "", stated: "{comma}{joint} {also}{any_effect}"}

ending: {plain: ["{weight}.", "{because} {context}{weight}."]}
context:
  plain: ["{comparison}", "{cause}", "that is {position}", "it is {position}", "this is {position}"]
  rate: "{share} {cases} in that position {predicate}, against {overall} overall"
  more_often: such {cases} {predicate} more often than others
  less_often: such {cases} {predicate} less often than others
  average: the model puts such {cases} at {amount} on average, against {other_amount} overall
position: {very_high: "higher than for {tenths} {cases}", very_low: "lower than for {tenths} {cases}"}
tenths:
  {"1": one in ten, "2": two in ten, "3": three in ten, "4": four in ten, "6": six in ten, "7": seven in ten,
   "8": eight in ten, "9": nine in ten}
predicate: {decided: "are rated {result} by the model"}
share: {under: under one in ten, over: over nine in ten}
overall: {under: under one in ten, over: over nine in ten}

main_cue: {plain: ["the {largest} {noun}"]}
next_cue: {plain: ["another {noun}", "a further {noun}", "the other {noun}"]}
minor_cue: {plain: ["a smaller {noun}", "a lesser {noun}", "a minor {noun}"]}
largest: {plain: [main, biggest, chief, top, most important]}
noun: {plain: [reason, factor]}
contrast: {plain: [on the other side, on the other hand, however, but, even so, still, by contrast, in contrast]}
addition: {plain: [finally, lastly, in addition, on top of that, what is more, also]}
because: {plain: [", as", " as", ", because", " because", ", since", " since", ":"]}
joint: {plain: ["", " which", " and this", " and that", " and it"]}
link: {plain: ["", " that", " because", ":"]}
be: {plain: [is, are, was, were]}
also: {plain: ["", "also "]}
comma: {plain: ["", ","]}
