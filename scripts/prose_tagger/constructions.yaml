# Less regular sentences, in the notation of grammar.yaml and built from its rules.
construction: |
  9* {what_if}.
  16* {opener}{long_statement}#1{long_tail}.
  14* {opener}{concession}{short_tail}.
  12* {summary_opener}{recap}.
  8* {opener}{comparison_sentence}{short_tail}.
  8* {long_decision}.
  8* {opener}{follow_up}#1{long_tail}.
  6* {opener}{long_description}#1{long_tail}.
  4* {commentary}.
  4* {opener}{world_sentence}.
  3* {enumeration}.
  4* {letter_sentence}.
  4* {opener}{estimate_statement}#1{short_tail}.

what_if: |
  10* {hypothesis}#hypothetical
  {statement}#1, but {hypothesis}#hypothetical
  {decision_clause}[, but|;] {hypothesis}#hypothetical
changed_value: |
  [a|a|an] [lower|higher|shorter|longer|smaller|larger] {feature}
  2* [a|the|your] {feature} [of|at] {number}[| {unit}][| or less| instead of {number}]
  {number} [{unit}|{feature}]
  [no|"{level}" as your] {feature}
condition_clause: |
  3* with {changed_value}#reason[| and {changed_value}#reason][| instead| and nothing else changed]
  3* [had [{owner} {feature}]#reason been|if [{owner} {feature}]#reason [were|had been|was]] [{number}[| {unit}][| instead of {number}]|higher|lower|{level}]
  if [{person} {fact}#past]#reason
  by [reducing|raising|changing] [{owner} {feature}]#reason [from {number} |]to {number}
alternative: |
  3* [it|the application|{person}] [would|would|could|might|would still|would not] have [{outcome_verb}#participle]#verdict
  3* [we|the model] would [have |still have ][[approved|accepted|granted]#good|[declined|rejected|flagged]#bad]#verdict [it|you|the application]
  [the answer|the decision|the outcome] would have [been different|changed|been [yes]#good#verdict]
  {scale} would [{change}#base|have {change}#participle]
hypothesis: |
  6* {condition_clause}, {alternative}#mute
  2* {alternative}#mute {condition_clause}
  2* [{changed_value}|{changed_value}|[reducing|increasing] {owner} {feature} to {number}]#reason [would|would|could] [have changed {verdict}|have led to {outcome_noun}#verdict|reverse {verdict}|have {effect}#participle#mute]
  0.4* no [single |small |]change [|that we tried ]would have [altered {verdict}|led to {outcome_noun}#verdict]

abstract_noun: |
  [behaviour|record|habit|pattern|effort|figure|level|trait|situation|shortfall|history|activity|arrangement|attribute|reading|count|circumstance]
long_noun: |
  3* {noun}
  2* [the|the {degree_adjective}] [number|amount|percentage|total] of {feature} [made|taken|held|reported|recorded] by the {actor}[| during the [period|year|visit]]
  2* {owner} [desire|ability|inability|decision|failure|tendency] to [borrow more|relocate|save regularly|keep a job|travel|find a buyer|study further]
  2* {owner} [clean|spotless|troubled|patchy|balanced|busy|quiet|stable] [{feature}|[medical|credit|driving|work|social|family] [record|history|life|background]]
  2* the fact that [{owner} {feature} ^be [|not ][{level}|"{level}"|in the "{level}" category]|{person} {fact}]#present
  2* {owner} {feature} ([coded as {number}|value: {number}|{number}, meaning {level}|{level}|rated {number} out of 5|e.g., {level}])
  {owner} {feature} [being|not being] [categorised|classified|recorded] as "{level}"
  {owner} [lack of|reliance on|use of|history of] {feature}
long_subject: |
  6* {long_noun}#reason
  3* {long_noun}#reason{long_insert}
  {long_noun}#reason and {long_noun}#reason
long_insert: |
  2* {insert}
  , which [falls|lies|sits] in the [normal|upper|lowest|healthy] [range|band|category],
  , [a measure of|an indicator of|which stands for] {condition},
  [—|, ][[suggesting|indicating|which points to] {condition}]#claim,
  , [which is {usually} [a good thing|a strong indicator of {condition}|seen as {polar}#random|expected to {effect}#base#flip#mute]]#claim,
  , [while|although] [a respectable figure|not extreme|unremarkable|still within the usual range],
idiom: |
  3* {adverb}{push} [the prediction|the model|the balance] [|slightly ][towards|toward] a <positive|negative> [outcome|result|classification|diagnosis|prediction]@polar
  2* {adverb}{change} the {chance} of a positive [outcome|result|classification|diagnosis|prediction]@score
  {adverb}{push} the prediction in a <positive|negative> direction@polar
  2* ^do not [^contribute|^weigh]#base <negatively|positively>[| to {verdict}]@polar
  [^do not translate into|^do little to produce|^fail to produce] a higher {bare_scale}#mute@target-
  2* {polar}ly [^affect|^impact|^influence] {owner} [risk assessment|risk profile|standing|creditworthiness|health|evaluation|credit assessment]@benefit
  2* {adverb}{push} {verdict} <in [their|his|her|the {actor}'s] [favour|favor]|against [them|him|her|the {actor}]>@benefit
  [^provide|^offer|^give] [some|modest|only slight|a little] [mitigation|relief|protection|reassurance]@benefit+
  [^provide|^offer|^lend|^add] [further|additional|some|supplementary] [support|weight|evidence] [for|to] {verdict}@decision+
  [^act as|^emerge as|^provide] a [|modest |small ][counterweight|counterbalance|counterbalancing effect]@previous-
  2* {adverb}[^contribute to|^lead to|^create] a [more <favourable|unfavourable>|less <pessimistic|favourable>|<better|worse>] [outlook|assessment|picture|impression]@benefit
  2* {adverb}[^make {person} [look|seem|appear] <[more reliable|safer|less risky|more attractive]|[less reliable|riskier|more risky|less attractive]>]@benefit
  [^be|^be] [interpreted|perceived|treated|taken] as [a sign of |indicating ]<{merit}|{problem}>@benefit
  2* [^contribute to|^play a role in|^be key to|^be decisive in] [the model's|the] [prediction|conclusion|decision] [that {person} {outcome_clause}#target|of {outcome_object}#target]@target+
  2* [^have|^make] [the|the least|the smallest|a smaller|a surprisingly|an unexpectedly|a marginally] {polar} {effect_noun}[| among the [key|four|top] factors]@polar
  2* [^have a {size}{effect_noun} on|^affect] {verdict}, [{adverb}{change} {scale}]#ing
  [^have|^carry] a {size}{polar} SHAP value[| of {number}]@polar
  {adverb}[^contribute to|^add to] the [|overall |predicted ]{risk}@target+
  {adverb}[^contribute|^add] [a little|a small amount|{number}] to {measure}@score+
any_effect: |
  3* {effect}
  2* {idiom}
lead_in: |
  6* []
  [at the outset|as the analysis goes on|looking further|on closer inspection|if we look at the features|contrary to what one might expect|to a lesser extent|among the smaller factors|in this particular case|alongside this],[ ]
  [it is worth noting that|we see that|the model also notes that|it appears that|the analysis shows that][ ]
long_statement: |
  8* {lead_in}{long_subject} {any_effect}
  3* {lead_in}{long_subject} ^be {comparison}[, which|, and this| and|, but [it]#pronoun|, yet] {any_effect}
  2* {rank_phrase}{rank_scope} ^be {long_noun}#reason, which ^be {comparison} and {any_effect}
  2* {rank_phrase}{rank_scope} ^be {long_noun}#reason[: |; |—][it|this]#pronoun {any_effect}
  2* [one of the most influential factors|the strongest factor|another feature] {any_effect}#ing ^be {long_noun}#reason
  2* {event}, [and since {generic}]#claim, [this]#pronoun {any_effect}
  2* {event}[,|] and [while|although] [this|it]#pronoun ^be {comparison}, [it]#pronoun {any_effect}
  2* {long_subject} [^suggest|^indicate|^reflect] {condition}, {any_effect}#ing
  {long_subject} {any_effect}, with [a value of {number}|{number} compared to the average of {number}|{person} having {number} {unit}]
  {long_subject} {any_effect}, [as|since] [{person} [^have|^manage|^record] [only |]{number} {unit}[| compared to the average of {number}]]
  with {long_noun}#reason, {person} [^show {condition}]#claim, which {any_effect}
long_description: |
  3* {long_subject} ^be {comparison}
  2* {long_subject} {unsigned_effect}[||, albeit to a lesser extent|, though its impact ^be smaller|, as {person} ^be {comparison}]
  2* {event}, [though|but] [its|the] [impact|effect] ^be [smaller|modest|less pronounced][| than that of the others]@mattered
  {long_subject} [^suggest {condition}]#claim, though its [impact|effect] ^be [smaller|modest]@mattered
  {long_noun}#reason ^be noted, but [it]#pronoun ^play a [smaller|lesser] role@mattered
  {long_subject} ^have [minor|small] [positive or negative|mixed] effects@mattered
  2* [{event}]#claim, [which {usually} {effect}#present]#claim[||, though its impact ^be small]
follow_up: |
  5* [this [|{degree_adjective} |responsible |unusual |particular ]{abstract_noun}]#pronoun[| [regarding|in] {feature}] {any_effect}
  2* [[this|these] [|{degree_adjective} ]{feature}]#reason {any_effect}
  [its absence|its presence|its {degree_adjective} value|the latter]#pronoun {any_effect}
  2* [this|it]#pronoun ^be {comparison}[,|] [and|which|and therefore] {any_effect}
  2* [this {abstract_noun}]#pronoun [[^suggest|^indicate] {condition}]#claim[, which| and] {any_effect}
  2* [while|although] [this|it]#pronoun {expectation}#flip#mute#claim, [{here} |][it]#pronoun {any_effect}
  2* [this <positive|negative> [effect|contribution|influence]]#pronoun@polar ^be [not enough to [change|sway] {verdict}|small|modest|the largest]
  2* [this|this contribution|it]#pronoun ^be not [|strong ]enough to [change|sway|overturn|offset] [{verdict}|the other factors]@decision-
  the model [^treat|^see|^interpret] [this]#pronoun as [a {polar} [sign|factor|indicator]@polar|<favourable|a risk>@benefit]
world_verb: |
  [is important for|helps with|gets in the way of|is needed for|says little about|tends to go with|can lead to|often comes before|is closely tied to|does not guarantee|builds|wears down]
world_noun: |
  3* {condition}
  [good judgement|day-to-day life|the final result|keeping costs down|staying on track|standing out from the crowd|how the body copes|a steady routine|the chance to shine|close attention|future earnings|changes over time|what the market wants]
world_clause: |
  3* [{degree_adjective} {feature}|{world_noun}] {world_verb} {world_noun}
  2* [{actor}s|those] who {fact}#base [often|usually|generally|tend to] [do well|struggle|face {problem}|show {merit}|have more to lose]
  {generic}
  [{risk}#other|{world_noun}] [tends to rise|rises|grows|falls] with {feature}
world_sentence: |
  3* [this [makes sense|is unsurprising|is to be expected|aligns with what we know][,|] [as|because|since] {world_clause}]#claim
  3* [{world_clause}[|, and {world_clause}]]#claim
  3* [[this|such a {abstract_noun}|this {degree_adjective} {abstract_noun}] [[^reflect|^show|^create|^give {person}] {world_noun}[| and {world_noun}]|{consequence}]]#claim
  4* [[this|that] [{maybe} [mean|indicate|suggest|imply]|suggests] that [{world_clause}|{person} {maybe} [have|lack|need] {world_noun}|{contrast}]]#guess
long_tail: |
  5* []
  2* {aside}
  2* [,|—] [[as|since|because] {world_clause}]#claim
  , [[consistent with|reflecting|in line with] the [known|well-established] link between {feature} and {world_noun}]#claim
  , [[allowing|enabling|forcing|leaving] {person} [to focus on|to rely on|with] {world_noun}]#claim
  , [[possibly|likely|perhaps] [because|indicating that] {world_clause}]#guess
  , [[a key|an important|a well-known] [factor in|part of|sign of] {world_noun}]#claim
fell_short: |
  [^be not [enough|sufficient] to|^be insufficient to|could not|only partly|^do little to] [offset|outweigh|counterbalance|make up for]
concession: |
  4* [[although|while|even though] {concession_event}, [these|this|its] <positive|negative> [contributions|effects|influence]#pronoun@polar]#1 {fell_short} {winner}#2
  4* [[although|while|even though] {concession_event}, [this|it|these factors|these efforts|this alone]#pronoun {fell_short}@decision-]#1 {winner}#2
  3* [[although|while] {concession_event}@decision-]#1, [{decision_clause}|the model still [^lean towards|^predict] {outcome_noun}#verdict]
  3* [[although|while] {event}, [which {expectation}]#random#mute#claim,@decision-]#1 [{winner}#2 ^lead the model to predict that {person} {outcome_clause}#verdict|[this]#pronoun#1 ^be {outweigh}#participle by {winner}#2]
  3* [[although|while|even though] {concession_event}, [this|it|these efforts|this factor]#pronoun {any_effect}]#1
  3* [despite {long_noun}#reason[|, which ^be {comparison}], [this feature|it|this]#pronoun {any_effect}]#1
  2* [despite {long_noun}#reason, which {any_effect}, [it|this]#pronoun]#1 {fell_short} {winner}#2
  2* [{event}, [suggesting {condition}]#claim, but [this]#pronoun {any_effect}]#1
  2* [{long_subject} {any_effect}]#1, [but|though] [this|it]#pronoun#1 {fell_short} {winner}#2
  2* [while {person} ^show [some <strengths|weaknesses>|<merit|problems>] in {reasons}@benefit]#1, [{reasons} {any_effect}]#2
concession_event: |
  3* {event}
  {person} [^show|^demonstrate] {merit}[ by|, as reflected by| through] {reasons}
  {event} and {event}
recap: |
  3* [{reasons}@decision+]#1 ^be the [primary|main] reasons [|why ]{decision_clause}[|, despite {loser}#2]
  3* the [combination|combined effect|cumulative weight] of [{reasons}@decision+]#1[|, despite {loser}#2,] [^lead|^prompt] the model to [predict|conclude] that {person} {outcome_clause}#verdict
  2* [the [combination|combined influence] of {reasons} ^lead the model to predict a <higher|lower> {bare_scale}]#1[|, despite {loser}#2]
  3* [{reason} ^be the [dominant|decisive] factor[|, supported by {reasons}]@decision+]#1, [{outweigh}#ing {loser}#2|with [{reasons} {any_effect}#ing]#2|while [{reasons} {any_effect}]#2]
  3* {verdict} ^be [|primarily ]driven by [{reasons}@decision+]#1, [but ^be [tempered|held back|moderated] by [|concerns over ][{reasons}@decision-]#2|with [{reasons} [playing|having] [minor|secondary] [roles|effects]@mattered]#2|which {outweigh} {loser}#2]
  2* [{vague} {unsigned_effect}]#3, with [{reasons} {any_effect}#ing]#1[,|] [and|while] [{reasons} {any_effect}#ing]#2
  2* [{reasons} {any_effect}]#1, [with [{reasons} {any_effect}#ing]#2|while [{reasons} {any_effect}]#2]{result}
  2* [{reason} ^have the [largest|most significant] impact, followed by {short_reason}, then {short_reason}[|, and finally {short_reason}]@mattered]#1
  [these factors]#summary—[particularly|especially] [{reasons}@decision+]#1—[^build|^make] a [strong|compelling] case for {verdict}
  2* [{signed_side}]#1 [|only partly ][^offset|^counterbalance|^balance] [{signed_side}]#2{result}
compared: |
  [{short_reason}[| [and|or] {short_reason}]]#6
comparison_sentence: |
  4* [{long_subject} {any_effect}]#1, [though|but] [its effect ^be [smaller|less pronounced|weaker] than|[this]#pronoun#1 ^be less [impactful|influential] than|less so than|its impact ^be modest compared to] {compared}
  3* [[while|although] {reason} ^have a smaller impact [than|compared to] {compared}, [it|its {degree_adjective} value]#pronoun {any_effect}]#1
  2* [{long_subject} ^have a [smaller|larger] [impact|effect] [than|compared to] {compared} [but|and] {any_effect}]#1
  2* [{reason} [^matter|^weigh|^count] [more|less] than {short_reason}: [both]#pronoun {effect}]#1
  2* [{reason} [^matter [more|less]|^be [more|less] [important|influential]] than {compared}@mattered]#1
confidence: |
  [with [77%|high|moderate|low] confidence|with [high|near] certainty ([98%|2%] probability)|with a [31.00%|64%] probability|confidently]
actor_phrase: |
  [the|this] {actor}[|| in question| applying for the loan| taking part in the programme| described here| under review]
long_decision: |
  3* the model ^predict {confidence} that {actor_phrase} {outcome_clause}#verdict[||, [primarily|mainly] [due to|driven by] [{reasons}@decision+]#1]
  3* {chance_clause}[ (outcome [0|1])|, and therefore ^predict the outcome [0|1]|, indicating a [fairly confident|close|borderline] [call|prediction]|, classifying them as {outcome_noun}#verdict]
  3* [{chance_clause}|{decision_clause}], [primarily|mainly] [driven by|due to|because of] [{long_noun}#reason, which [^be {comparison} and |]{any_effect}]#1
  2* the model ^predict that {actor_phrase} {outcome_clause}#verdict, and {verdict} ^be [most strongly|primarily] [influenced|shaped] by [{long_noun}#reason[@mattered|, which ^be {comparison}@mattered|, which {any_effect}]]#1
  2* the model's prediction that {actor_phrase} {outcome_clause}#verdict ^be [primarily|mainly] [[driven by|due to] [{reasons}@decision+]#1|influenced by [{reasons}, which {any_effect}]#1|influenced by {vague}]
  the model ^predict [{owner} [outcome|result]|whether {actor_phrase} will {outcome_verb}#base or not] [by weighing|based on] [{vague}|[{reasons}@mattered]#1]
commentary: |
  [this|the] prediction [^rest on|^be shaped by|^emerge from] {owner} [circumstances|details|record] in several [key |]areas
  [{actor_phrase}|{person}] [^be assessed|^be scored|^be compared with others] [on many criteria|last week|by our model|in the usual way]
  [to understand why|to see how this came about|before going on], [we|let us] look at the [most important|top four|main] [features|factors]
  [taken together|altogether|in the end], [these|the] [factors|elements|influences]#summary [^paint a picture of|^add up to|^culminate in] [a [mixed|balanced|clear] case|{verdict}]
  [the story|the picture] [^take a turn|^shift|^become clearer] [here|with the next feature|at this point]
  [the average|a typical] {actor} [^have|^record] [about|around] {number} {unit}
  [each|every] feature [^push|^move] the prediction [up or down|one way or the other] from [the baseline|the average of {number}]
explained_name: |
  [{column} ({feature})|{feature} ({feature})|{feature} ({number})|{feature}]#reason
name_list: |
  {explained_name}
  {explained_name} and {explained_name}
  {explained_name}, {explained_name}, [|{explained_name}, ]and {explained_name}
enumeration: |
  3* [the features {name_list} {second_effect}#base]#1, [while|whereas] [{name_list} {second_effect}#base]#2
  [{name_list} [all|each|both] {effect}#base]#1
  [{name_list} {effect}, as ^do {name_list}]#1
  [{name_list} ^have only a small effect@mattered]#3, with [{short_reason} {second_effect}#ing]#1 and [{short_reason} {change}#ing it@target]#2
letter_fact: |
  [you {fact}#base|your {feature} [is|was] [{number}[| {unit}]|{level}]|you have [{number}|no] {feature}|you asked to borrow {number}|we have no record of your {feature}]#reason
letter_sentence: |
  3* [{letter_fact}[|, {comparison}], [and that|which|and this] {benefit_effect}[||, but not by enough| too]@benefit]#1
  3* [[the main reason|another reason|a smaller reason] is that {letter_fact}@decision+]#1[|, which is [unusually high|unusually long|more than most]]
  2* [<in your favour|against you>, {letter_fact}@benefit]#1
  2* [{letter_fact}]#1[|, more than nine in ten of our {actor}s]
  [about [four|six|half] in ten|most] [such {actor}s|{actor}s like you] [had trouble repaying|left|were approved], against [three|two] in ten overall
  2* [{letter_fact}[, and that|, which] ^matter [most|more than anything else]@decision+]#1
  2* [{short_reason} {benefit_effect}@benefit]#1, [[which|and this] {consequence}]#claim
  [we could not [approve]#good#verdict your [loan|application]|your [account|application|case] [was [|not ][flagged]#bad]#verdict][|, though it was close]
estimate: |
  [the|the] [|predicted |estimated ][{quantity}|{quantity}|estimate]
estimate_statement: |
  4* {long_subject} {adverb}[{change} {estimate}|{push} {estimate} <up|down>][| by [|about |roughly ]{number}]@score
  2* {long_subject} [^add [|about ]{number} to {estimate}@score+|[^take|^shave] [|about ]{number} off {estimate}@score-|^add [|about |another ]{number}@score+]
  2* {long_subject} [^command a <premium|discount>|^make [it|the {actor}] <[more valuable|more expensive]|[less valuable|cheaper]>|<^add value|^reduce its worth>]@score
  2* {estimate} ^be <[higher|above average|high]|[lower|below average|low]> [|mainly ][because of {reasons}|because {event}]@score
  2* {long_subject} [^lead to|^result in|^contribute to] a <higher|lower> [|predicted ]{quantity}@score
