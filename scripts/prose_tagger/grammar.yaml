# The grammar of the tagger's training sentences. A rule has one alternative a line; "3* " gives it a weight.
#   {rule}  [a|b]   a rule, or a choice
#   <a|b>           a if the current effect is positive, b if it is negative
#   ^verb           the verb in the current tense
#   #modifier       after a rule or a choice: a clause number, a role, a valence, a modality or a tense;
#                   flip reverses the polarity, random draws a new one, and mute ignores the effects inside
#   @effect         labels the reasons of the current clause; the last one wins. A final + or - fixes the polarity
sentence: |
  30* {opener}{statement}#1{tail}.
  5* {opener}{statement}#1{short_tail}{joint}{statement}#2{short_tail}.
  2* {opener}[while|although|though|even though] {statement}#1, {statement}#2{short_tail}.
  1* {statement}#1, {statement}#2, [and|while|but] {statement}#3.
  6* {opener}{description}#1{tail}.
  6* {opener}{unsigned}#1{tail}.
  1* {opener}{unsigned}#1{joint}{statement}#2.
  1* {opener}{description}#1{joint}{statement}#2.
  5* {opener}{reversal}#1{short_tail}.
  9* {summary_opener}{contrast}.
  5* {decision_sentence}.
  3* {opener}{causal}.
  3* {opener}{echo}{short_tail}.
  3* {opener}{guess_sentence}#guess.
  3* {opener}{claim_sentence}#claim.
  2* {filler}.
  3* {list_item}#1

# Subjects
owner: |
  4* the {actor}'s
  3* the
  2* their
  2* your
  [his|her|its|this {actor}'s]
person: |
  4* the {actor}
  [this {actor}|he|she|they|you]
number: |
  3* [0|1|2|3|4|5|6|7|8|9|12|14|18|23|27|36|41|48|55|62|79|94|118|240|365]
  [0.24|0.7|1.5|3.8|12.6|28.40|33.1|67.5|131.6|1,250|4,800|52,340|$900|$61,000|35%|63%|8.5%]
  [zero|one|two|three|four|six|nine|twelve]
degree_adjective: |
  [high|low|long|short|large|small|elevated|moderate|limited|strong|weak|poor|good|excellent|modest|stable|frequent]
  [relatively|very|unusually|slightly|fairly|notably] [high|low|long|short|large|small|young|elevated]
  [higher|lower|above-average|below-average|higher-than-average|lower-than-average|increased|reduced|solid|impressive]
name: |
  12* {feature}
  {column}
  ["{column}"|"{feature}"|'{column}'] [feature|variable]
  {column} ({feature})
noun: |
  6* {owner} {name}
  3* {name}
  5* {owner} {degree_adjective} {feature}
  3* {owner} [|{degree_adjective} ]{feature} of [|only |just |about ]{number}[| {unit}]
  2* {owner} {name} ({number}[| {unit}| vs. {number}| out of 5])
  [a|this] {degree_adjective} {feature}
  2* [the|{owner}|this] [lack|absence|presence] of [|any ]{feature}
  2* [the|the {degree_adjective}] [number|amount|level|frequency] of {feature}[| recorded for the {actor}| during the year]
  [{owner} |having |having only |]{number} [{unit}|{feature}]
  2* [the fact that {person} {fact}|{fact}#ing]
  [having no|not having|having] {feature}
  {owner} {feature} [being|of|listed as] ["{level}"|{level}]
  being {number} years old
reason: |
  {noun}#reason
short_reason: |
  [{name}|{name}|{degree_adjective} {feature}|{owner} {feature}|{owner} {degree_adjective} {feature}|the lack of {feature}]#reason
reasons: |
  8* {reason}
  2* [|both ]{short_reason} and {short_reason}
  [|the features |factors such as ]{short_reason}, {short_reason}[,|] and {short_reason}
  0.3* {short_reason}, {short_reason}, {short_reason}, and {short_reason}
  0.5* {reason}, [along with|combined with|together with|as well as] {short_reason},
pronoun: |
  [this|this|this|it|that|this factor|this feature|this value|these|these factors|both|this figure|this aspect|this result]#pronoun
vague: |
  [other factors|several factors|the remaining features|the other features|some aspects|a few smaller factors]#summary
  [the combination of these factors|the interplay of these features|the balance of the evidence|a mix of influences]#summary
  [{owner} [overall|strong|weak|general|solid|poor] [profile|performance|situation|record|background|circumstances|picture]]#summary
  [[the|these|several] [positive|negative|protective|risk|favourable|other] [factors|influences|contributions|indicators]]#summary
subject: |
  12* {reasons}
  5* {reason}{insert}
  4* {pronoun}
  {vague}
insert: |
  3* , [which ^be|though|although|while|despite being|being] {comparison},
  2* , [at|standing at|recorded at|with a value of|measured at] {number}[| {unit}],
  , {comparison},
  —{comparison}—
  [ ]({number}, {comparison})
  , [however|on the other hand|surprisingly|by contrast|in turn|too],
  , [though|while|although] [less influential|only a minor factor|not decisive|small in effect|less important],
  , [as shown by|as reflected in|indicated by] the "{column}" [feature|value],
  , [which [reflects|measures|indicates|captures] {feature}],
  , [which [may|might|could] [indicate|reflect|suggest] {condition}|possibly a sign of {condition}]#guess,
  , [[a sign of|indicating|reflecting|which signals] {condition}]#claim,
comparison: |
  3* [|well |slightly |far |just |significantly ][above|below] [average|the average|the norm|the typical level|the average of {number}]
  2* [|much |slightly |a little ][higher|lower|more|less|longer|fewer] than [average|usual|most|is typical|the mean of {number}|that of other {actor}s]
  [close to|in line with|around] [the average|the median|what is typical]
  2* [relatively|quite|very|notably|unusually|not very|on the] [high|low]
  {number}[| {unit}][| compared to an average of {number}| against a typical {number}]
event: |
  4* [{owner} {name}]#reason [^be|^be|^be also|^stand at|^remain] {comparison}
  2* [{person} {fact}]#reason
  2* [{person} [^have|^have|^record|^show|^make|^report] [{number}|only {number}|no|a {degree_adjective}|few|many] {feature}]#reason[||, {comparison}]
  [{person} ^be {number} years old]#reason
  [{owner} {feature} ^be [{level}|"{level}"|{number} {unit}]]#reason
description: |
  4* {event}
  {event}[,|] [and|but|while] {event}
  the model [|also |first |then ][^consider|^note|^take into account|^look at] {reason}[|, which ^be {comparison}]
  with {reason}, {person} ^be {comparison}

# Outcomes
outcome_noun: |
  4* {good_noun}#good
  4* {bad_noun}#bad
  {neutral_noun}#neutral
outcome_verb: |
  4* {good_verb}#good
  4* {bad_verb}#bad
  {neutral_verb}#neutral
outcome_object: |
  5* {outcome_noun}
  5* {outcome_verb}#ing
  [not {outcome_verb}#ing|not {outcome_verb}#ing|no {outcome_noun}|avoiding {bad_noun}#bad]
outcome_clause: |
  3* [will|would|will|would|will not|would not] {outcome_verb}#base
  2* {outcome_verb}#present
  [does not|did not] {outcome_verb}#base
  [is likely to|is unlikely to|is not likely to] {outcome_verb}#base
chance: |
  [probability|probability|likelihood|likelihood|chance|chances|odds|predicted probability|predicted likelihood|estimated chance]
target: |
  8* [the|the|their|{owner}] {chance} of {outcome_object}#target
  [the|the] {chance} of {person} [{outcome_verb}#ing]#target
  2* the {chance} that {person} {outcome_clause}#target
  {owner} {chance} to [{outcome_verb}#base]#target
  2* [the|{owner}] [|predicted |overall ]risk of [{bad_noun}|{bad_verb}#ing]#bad#target
  4* [the|the|{owner}] [|||predicted |overall |perceived |estimated ]{risk}
  [the|the model's] [prediction|expectation|forecast] [of|for] {outcome_object}#target
  [the|{owner}] [predicted |][{outcome_noun}]#target [probability|likelihood|score|prospects]
  {owner} [predicted |perceived |][creditworthiness|eligibility|success|prospects|reliability|outlook|suitability]#good#target
  the model's confidence [in {outcome_object}#target|that {person} {outcome_clause}#target]
risk: |
  4* [risk]#bad#target
  [[credit|default|churn|fraud|health|cancer|failure|dropout] risk|risk level|risk score|suspicion|danger|vulnerability]#bad#target
measure: |
  5* [the|the|the model's|the overall|the final] [prediction|prediction|probability|likelihood|score|estimate|output|predicted probability|predicted value|log-odds]
  2* [their|his|her|its|the {actor}'s] [chances|odds|probability|likelihood|predicted probability|score]
  2* the [|predicted |estimated ]{quantity}
scale: |
  6* {target}@target
  4* {measure}@score
  0.7* [it|it|this chance|that probability|this likelihood|them]@target
  0.4* [the model's confidence|confidence in this prediction|the model's certainty]@decision
  0.5* [your chances|your odds|your prospects]@benefit
bare_scale: |
  3* {chance} of {outcome_object}#target@target
  risk of [{bad_noun}|{bad_verb}#ing]#bad#target@target
  3* {risk}@target
  2* [probability|likelihood|score|prediction|estimate|{quantity}|predicted {quantity}]@score
verdict: |
  [the|this|the model's|the final] [prediction|decision|conclusion|outcome|result|classification|assessment]

# Effects
adverb: |
  10* []
  6* [also|further|slightly|significantly|strongly|marginally|somewhat|actually|substantially|modestly|greatly|only slightly][ ]
  [surprisingly|unexpectedly|still|likely|again|similarly|clearly|subtly|sharply|notably|nevertheless|each|all|ultimately][ ]
size: |
  4* []
  6* [small|slight|strong|significant|minor|modest|large|notable|substantial|moderate|marginal|subtle|considerable|smaller|minimal|mild|further|very small][ ]
after: |
  8* []
  [ ][slightly|a little|further|somewhat|as well|too|considerably|the most|to a lesser extent|in this case|here|by a small margin]
  0.6* [ ]by [|about ][{number}|{number} percentage points|0.08|$4,000]
change: |
  6* <^increase|^decrease>
  4* <^raise|^lower>
  4* <^boost|^reduce>
  5* <[^elevate|^heighten|^lift|^enhance|^amplify|^bolster|^strengthen|^inflate|^improve|^improve|^compound|^exacerbate|^add to|^add to|^double|^drive up|^push up|^fuel|^reinforce]|[^diminish|^lessen|^dampen|^weaken|^cut|^depress|^mitigate|^temper|^moderate|^ease|^limit|^curb|^suppress|^erode|^trim|^detract from|^take away from|^drag down|^bring down|^pull down|^weigh down|^soften|^halve|^dent|^offset]>
push: |
  [^push|^push|^pull|^nudge|^move|^shift|^drive|^tip|^tilt|^steer|^sway|^bring|^swing]
polar: |
  <positive|negative>
effect_noun: |
  [impact|effect|influence|contribution|impact|effect|influence]
on_scale: |
  3* []
  3* [ ][on|to] {verdict}
  2* [ ][on|to] {measure}
  4* [ ][on|to|towards] {target}@target
effect: |
  22* {adverb}{change} {scale}{after}
  2* {adverb}[^help|^help to|^serve to|^act to|^work to|^appear to|^seem to] [{change}]#base {scale}
  2* {adverb}[^contribute to|^play a role in|^contribute slightly to|^have the effect of|^be key in] [{change}]#ing {scale}
  3* {adverb}{push} {scale} [|slightly |further ]<[up|upward|higher|upwards]|[down|downward|lower|downwards]>
  0.5* {adverb}[^keep|^help keep|^hold] {scale} <[high|up]|[low|down|in check]>
  12* {adverb}@polar{polar_effect}
  4* {adverb}[^lead to|^result in|^contribute to|^point to|^suggest|^indicate|^be associated with|^be linked to|^support|{push} the model towards] [a|a|the] [|slightly |much ]<[higher|greater|increased|high|elevated|stronger]|[lower|reduced|decreased|low|smaller|weaker]> {bare_scale}
  1.5* {adverb}[^cause|^lead to|^produce|^provide|^bring|^contribute] a {size}<[increase|rise|uptick|gain]|[decrease|drop|reduction|dip|decline]> in {scale}
  1.5* {adverb}[^provide|^give|^add|^offer|^be|^act as] a {size}@score<[boost|lift|uplift|upward push|upward nudge]|[drag|penalty|downward pull|downward push|dampening effect]>[|| [to|on] {scale}]
  1* {adverb}[^exert|^put|^have|^apply] [a |]{size}@score<upward|downward> [pressure|influence|effect|force][| on {scale}]
  3* {adverb}[{push} [the prediction|the model|the decision|the balance|the outcome]|^point|^push|^weigh|^count|^argue|^lean|^work] <[towards|toward|toward|in favour of]|[away from|against]> {outcome_object}#target@target
  2* {adverb}^make [{outcome_object}#target <more|less> likely|it <more|less> likely that {person} {outcome_clause}#target|{person} <more|less> [likely|prone] to [{outcome_verb}#base]#target]@target
  2.5* {adverb}<[^support|^favour|^point to|^suggest|^signal|^contribute to|^lead to|^encourage|^be a sign of|^be an indicator of|^be consistent with|^support the prediction of|^strengthen the case for]|[^argue against|^guard against|^protect against|^discourage|^cast doubt on|^work against|^undermine|^weaken the case for|^prevent]> {outcome_object}#target@target
  0.7* {adverb}<[^support|^reinforce]|[^contradict|^go against]> [the prediction|the model's conclusion|the view] that {person} {outcome_clause}#target@target
  9* {adverb}{benefit_effect}@benefit
  1.5* {adverb}<[^help|^aid|^benefit]|[^hurt|^harm|^hinder|^hamper|^undermine|^work against|^count against|^damage]> [{owner} {chance} of [{good_noun}|{good_verb}#ing]#good#target@target|{owner} [chances|odds|prospects]@benefit]
  3* {adverb}<[^support|^reinforce|^confirm|^strengthen|^back up|^solidify|^be consistent with|^align with|^lend weight to|^drive|^lead to]|[^contradict|^go against|^work against|^run counter to|^argue against|^weaken|^point away from|^oppose|^push against]> {verdict}@decision
  1.5* {adverb}[^contribute to|^support|^reinforce|^add to|^drive|^lead to] [the|this|a|the model's] [<positive|negative> [prediction|outcome|outlook|result]@polar|<[favourable|optimistic]|[unfavourable|pessimistic|poor]> [prediction|outcome|outlook|assessment]@benefit]
  0.4* {adverb}[^mitigate|^temper|^soften|^offset|^counteract] [the|this] <negative|positive> [prediction|outlook|effects|influences|factors]@polar
  0.7* <^add|[^subtract|^deduct|^take off|^knock off]> [|about |another ][{number}|$4,000|0.12]@score[| <to|from> {measure}]
  0.4* [^take|^knock|^shave] [|about ][$18,000|{number}|a little] off {measure}@score-
  0.5* ^have a [SHAP value|contribution|weight] of <[+0.21|+1.4|0.05|+0.03]|[-0.21|-1.4|-0.05|-0.03]>@score
polar_effect: |
  5* ^contribute [|slightly |most ]{polar}ly{on_scale}
  3* {polar}ly ^contribute{on_scale}
  3* {polar}ly [^influence|^affect|^impact] [{verdict}|{measure}|{target}@target|{target}@target]
  [^influence|^affect|^impact] [{verdict}|{measure}|{target}@target] {polar}ly
  8* [^have|^have|^have|^make|^exert|^add|^provide|^show|^introduce] a {size}{polar} {effect_noun}{on_scale}
  ^have the [largest|strongest|most significant|smallest|second largest] {polar} {effect_noun}{on_scale}
  ^have a [small|slight|minor] [but|yet|but still] {polar} {effect_noun}{on_scale}
  2* [^be|^be|^act as|^emerge as|^be seen as] [a |another |the strongest |the main ]{size}{polar} [factor|contributor|influence|driver|force|feature]
  [^play a {size}{polar} role|^weigh {polar}ly|^be viewed {polar}ly by the model]
benefit_effect: |
  4* [^work|^count|^weigh|^speak|^play] [|slightly |heavily ]<in [your|their|his|her|the {actor}'s] [favour|favor]|against [you|them|him|her|the {actor}]>
  3* <[^help|^help|^benefit|^aid|^strengthen|^improve|^support]|[^hurt|^hurt|^harm|^weaken|^damage|^hinder|^undermine|^penalise]> [you|them|the {actor}|{owner} [application|case|profile|position|standing]]
  2* <^help|^hurt>{after}
  4* [^be|^be|^be seen as|^act as|^serve as|^stand out as] a {size}<[strength|plus|asset|advantage|good sign|protective factor|mitigating factor|bright spot|reassuring sign|positive sign|point in your favour|saving grace]|[weakness|drawback|concern|red flag|warning sign|risk factor|liability|disadvantage|setback|bad sign|obstacle|cause for concern]>
  2* [^have|^provide|^offer] a {size}<[protective|beneficial|favourable|mitigating|helpful]|[harmful|detrimental|adverse|unfavourable|damaging]> [effect|influence|impact]
  [^be|^be seen as|^look|^be viewed as] <[favourable|reassuring|beneficial|protective|encouraging]|[unfavourable|worrying|risky|detrimental|concerning]>
  <[^ease|^allay|^reduce]|[^raise|^add to|^heighten]> [concerns|doubts|worries][| about {feature}]
  <[^speak for you|^count for you|^reassure the model|^make things better|^offer some protection|^reduce the impact of other risk factors]|[^hold [you|them|the {actor}] back|^let you down|^make matters worse|^cost you|^sink the application]>
  0.7* ^do not <[hurt|count against you|harm your case]|[help|help you|work in your favour|help your chances]>
second_effect: |
  [{adverb}{change} {scale}]
  [{push} {scale} <up|down>]
rank_phrase: |
  [the most influential|the most important|the most significant|the biggest|the strongest|the top|the second most important|the third|the next|another|another important|a key|another significant|the final|one notable|a smaller|the least influential] [factor|factor|feature|contributor|influence|element|driver]
rank_scope: |
  [|| in this prediction| in this decision| here| influencing the outcome| for this {actor}| considered by the model| contributing to this prediction| behind this result]
statement: |
  30* {subject} {effect}
  6* {event}, [which|which|which|and this|a fact that|something that] {effect}
  3* {event}, {effect}#ing
  2* {event}[, and|, but|;|, yet|, so] {pronoun} {effect}
  1* {event}[,|] [and|but|yet] {effect}
  5* {rank_phrase}{rank_scope} ^be {reason}[||{insert}][, which {effect}|, which {effect}|, {effect}#ing|, and [it]#pronoun {effect}]
  2* {subject} {unsigned_effect}[, {effect}#ing|, {effect}#ing| and {effect}|, as [it]#pronoun {effect}| by {second_effect}#ing]
  2* {subject} [{polar_effect}#mute|{polar_effect}#mute|{benefit_effect}#random#mute][, | by |, thereby ]{second_effect}#ing
  1* {subject} {effect}[, {effect}#ing#mute| and {effect}#mute]
  2* {subject} {effect}{limitation}
  1* [while|although|though] {reason} {effect}, {pronoun} [^be not enough to [change|overturn|reverse] {verdict}|^be only a minor factor|^matter less]
  2* [despite|in spite of|even with|with] {reason}, {pronoun} {effect}
  1* [although|while|even though] {event}, {pronoun} {effect}
  2* {scale} ^be [|further |slightly |also ][{change}#participle|[{push}]#participle <up|down>] [by|by|because of|due to] {reasons}
  0.7* {scale} <[^rise|^go up|^climb]|[^fall|^go down|^drop]> [because of|due to|with|thanks to|owing to] {reasons}
  1* @polar[a|the largest|another|the main|a further|the only] {size}{polar} [{effect_noun}|factor|contributor] [^come from|^be] {reasons}
  0.7* @polar{verdict} ^be [|also |further ]{polar}ly [influenced|affected|impacted] by {reasons}
  1* {rank_phrase} [{effect}#ing|that {effect}] ^be {reasons}
  1* on the <[positive|plus|bright]|[negative|minus]> side, [{event}|{event}|{reason} ^stand out]@benefit
  0.7* the model [^see|^view|^treat|^interpret|^count] {reason} as [a {polar} [factor|influence]@polar|<[a strength|favourable|a good sign]|[a weakness|risky|a warning sign]>@benefit|{second_effect}#ing]
  0.7* [the {effect_noun} of {reason}|{reason} ^matter, and its {effect_noun}] ^be [|slightly |small but |clearly ]{polar}@polar
  0.5* {event}, [but|and|though] [its]#pronoun {effect_noun} ^be [|slightly |small but ]{polar}@polar
  1.5* {subject} [may|might|could|appears to|seems to] have {effect}#participle
  1* {event}, with [this]#pronoun {effect}#ing
  1* {subject} {effect}, with {short_reason}#4 [{effect}#ing]#4
  1.5* {event}#claim, [which [is|is often|is generally|is usually] [associated with|linked to] [a |]<[higher|increased|greater]|[lower|reduced]> {bare_scale}|which [typically|generally|often] {effect}#present]#claim
  1* {event}, [[suggesting|indicating|reflecting|showing] {condition}]#claim[ and|,|, which in turn] [{effect}#ing|{effect}]
  1* {reason} [[^suggest|^indicate|^reflect|^show] {condition}]#claim[, which {effect}|, {effect}#ing| and {effect}]
limitation: |
  , [but|though|although] [not by much|not enough to change {verdict}|only a little|less so|to a lesser degree]
  , [but|though] [its|the] [effect|impact|influence] ^be [small|minor|limited|less pronounced|weaker than that of the others]
  , [but|though] not enough to [offset|outweigh|overcome] [the other factors|the negative factors|the positive influences|the rest]
  , [despite|even though it ^be] [being |]{comparison}
  , [contrary to expectations|as one might expect|which is surprising|which is counterintuitive]
unsigned_effect: |
  3* [|also ]^play a {size}[role|part][| in {verdict}]@mattered
  2* [|also ][^influence|^affect|^shape|^factor into|^contribute to] {verdict}@mattered
  2* [^be|^be also|^emerge as|^stand out as] {rank_phrase}{rank_scope}@mattered
  2* [|also ]^have [a {size}|the largest |the strongest ]{effect_noun}[| on {verdict}| on {target}]@mattered
  [|also ][^matter|^matter most|^contribute|^be important|^be taken into account|^carry weight]@mattered
unsigned: |
  5* {subject} {unsigned_effect}
  5* {rank_phrase}{rank_scope} ^be {reasons}[||, which ^be {comparison}|, at {number}]@mattered
  2* {verdict} ^be [|mainly |most strongly |also |largely ][influenced|shaped|affected] by {reasons}@mattered
  {event}, which {unsigned_effect}
  {short_reason} [^matter|^count|^weigh] [more|less] than {short_reason}@mattered
  2* {subject} [^have [little|minimal|a negligible|hardly any|only a very small] {effect_noun}[| on {verdict}]|barely {barely}|^do not [significantly|greatly|much] [affect|sway|change] {verdict}|^do not have a [strong|large] {effect_noun}]@negligible
  1.2* {subject} [^have no {effect_noun}[| on {verdict}]|^do not [matter|affect {verdict}|influence {verdict}]|^play no [role|part]|^make no difference]@absent
barely: |
  [^matter|^affect {verdict}|^move {measure}]
usually: |
  [typically|usually|generally|often|normally|in most cases|ordinarily]
expectation: |
  3* {usually} {effect}#present
  2* [would|might|could|can] [|{usually} ]{effect}#base
  [tends to|is expected to|might be expected to|would seem to] {effect}#base
  [is|would be] {usually} [seen as|considered|a sign of] [{condition}|<a good thing|a bad thing>|{polar}]
here: |
  [here|in this case|in this instance|for this {actor}|in this model|this time|surprisingly]
reversal: |
  3* [while|although|though|even though] {reason} {expectation}#flip#mute#claim, [{here} |{here}, |]{pronoun} {effect}
  3* {reason} {expectation}#flip#mute#claim, [but|yet] [{here} |{here}, |]{pronoun} {effect}
  3* {reason}, [which {expectation}]#flip#mute#claim, {effect}[| {here}]
  3* {event}, [which {expectation}]#flip#mute#claim, [but|yet|though] [{here} |]{pronoun} {effect}
  {reason} {effect}, [[even though|although|whereas] [it|this|{degree_adjective} {feature}] {expectation}]#flip#mute#claim
  [one might expect]#guess {reason} [to {effect}#base]#flip#mute#guess, but {pronoun} {effect}
  {reason} {effect} [rather than|instead of] [{change}]#flip#ing it
side: |
  6* {reasons}
  2* [the|the] [|{size}][{effect_noun}|weight] of {reasons}
  2* {vague}
signed_side: |
  4* the {size}{polar} [{effect_noun}|effects|contributions] [of|from] {reasons}@polar
  2* the <[benefits|protective effect|advantage|strength|mitigating influence]|[drawbacks|harm|concerns|risks|disadvantage]> [of|from] {reasons}@benefit
  [the |]{polar} [factors|influences|ones] [such as|like] {reasons}@polar
  the {size}<[increase|rise]|[decrease|reduction]> in {risk} from {reasons}@target
winner: |
  3* {side}@decision+
  {signed_side}
loser: |
  3* {side}@decision-
  2* {signed_side}
outweigh: |
  [^outweigh|^outweigh|^overshadow|^override|^overcome|^dominate|^more than offset|^eclipse]
result: |
  3* []
  , [leading to|resulting in|producing] {verdict}
  , [leading|causing] the model to predict that {person} {outcome_clause}#verdict
  , [leading to|resulting in] a [{number}|moderate|low|high] {chance} of {outcome_object}#target
contrast: |
  4* {winner}#1 [|ultimately |clearly ]{outweigh} {loser}#2{result}
  3* {loser}#1 ^be [|ultimately |largely ]{outweigh}#participle by {winner}#2{result}
  3* {loser}#1 [^be not enough to|^be insufficient to|could not|^fail to] [offset|outweigh|overcome|compensate for|make up for|counter] {winner}#2{result}
  4* [while|although] {statement}#1, [[this|it|they|these]#pronoun]#1 [^be {outweigh}#participle by|^be not enough to [offset|outweigh|overcome]] {winner}#2{result}
  2* {statement}#1, [but|though] [[this|it]#pronoun]#1 [^be {outweigh}#participle by|could not [offset|make up for]] {winner}#2
  3* {statement}#1, [{outweigh}#ing|despite|even with] {loser}#2
  3* [despite|in spite of|even with|notwithstanding] {loser}#1, [{decision_clause}|{statement}#2]
  {decision_clause}, [despite|in spite of] {loser}#1
  2* {statement}#1, [which ^be |but this ^be |][partly|partially|only slightly|somewhat] [offset|countered|tempered|balanced] by [{signed_side}|{side}@previous-]#2
  {signed_side}#1 ^be [|partly ][offset|balanced|counterbalanced] by {signed_side}#2
  [{side}@mattered]#1 ^be [balanced|weighed] against [{side}@mattered]#2
  2* {verdict} [^reflect|^be driven by|^result from|^rest on] {winner}#1, with [{reasons} {effect}#ing]#2
  2* [while|although] {description}#1, {statement}#2{result}
  4* [while|although] [{reasons} {effect}]#1, [{reasons} {effect}]#2{result}
  3* [{reasons} {effect}]#1, [while|whereas|but|and] [{reasons} {effect}]#2
  3* {statement}#1{result}
causal: |
  3* {decision_clause}[,|] [|mainly |primarily |largely ][because of|due to|owing to|thanks to|driven by] [{reasons}@decision+]#1
  2* {decision_clause}[,|] [|mainly |primarily ]because [{event}@decision+]#1
  2* {decision_clause}[,|] [|mainly |primarily ]because [{reasons} {effect}]#1
  3* [the main|another|a second|one|a further|the biggest|a smaller] reason [|for this |for the decision ]^be [[{reasons}|that {event}]@decision+]#1
  2* [{reasons}@decision+]#1 [^be the [main reason|decisive factor|deciding factor|chief cause|primary driver][| for {verdict}]|^lead the model to predict that {person} {outcome_clause}#verdict]
  2* {verdict} [^be [|mainly |primarily ][driven by|due to|explained by|attributable to]|^stem from] [{reasons}@decision+]#1
  2* [the <[high|higher|elevated]|[low|lower|reduced]> {bare_scale} [^be [|mainly ][due to|driven by|explained by]|^come from|^stem from] {reasons}]#1
  2* [the model ^predict [a <[high|higher]|[low|lower]> {bare_scale}|that {person} ^be <more|less> likely to [{outcome_verb}#base]#target@target][,|] [|mainly ][because of {reasons}|due to {reasons}|because {event}]]#1
  [{reasons} ^be the [main|chief] [reason|reasons] [for|behind] the [<[high|higher]|[low|lower]> {bare_scale}|{outcome_noun}#target@target+]]#1
echo: |
  2* [[so|as] ^do {reasons}@previous+]#1
  3* [{subject} [^have [the same|a similar] effect|^do the same|^add to [this|that|it]|^reinforce this|^point the same way|^compound this]@previous+]#1
  3* [{subject} [^have the opposite effect|[^pull|^push|^point|^work] [the other way|in the opposite direction]|[|partly |slightly ][^offset|^counteract|^temper|^soften] [this|that|some of this]]@previous-]#1
  2* [this [|effect |trend ]^be [|further ][reinforced|compounded|amplified|strengthened] by {reasons}@previous+]#1
  [this [|effect ]^be [|partly ][offset|tempered|countered] by {reasons}@previous-]#1
  3* [{reasons} {effect}[, as ^do|, and so ^do|, followed by|, along with] {reasons}]#1
  2* {statement}#1, [but|while] [{reason} [|partly ][^offset this|^pull the other way|^have the opposite effect]@previous-]#2
  [neither {short_reason} nor {short_reason} [^help@benefit-|^hurt@benefit+]]#1
  [{reason} {push} the model towards {outcome_object}#target@target+]#1, and [{short_reason} towards {outcome_object}#target@target+]#2
list_item: |
  3* {short_reason}[| ({number})| = {number}]: {effect}#present[|.]
  {short_reason}[| ({number})]: [{size}{polar} {effect_noun}@polar|<[+0.21|+$61,000|+3.5%]|[-0.12|-$18,000|-2.1%]>@score]
  {short_reason} ([|SHAP |contribution |{number}, SHAP ]<[+0.21|+2.1|+0.04]|[-0.12|-1.3|-0.04]>)@score[| ^stand out.]
  {short_reason}[| ({number})|: {number}]
  [{polar} [factors|contributors|influences]@polar|<strengths|[weaknesses|concerns]>@benefit|[factors|what|things] {effect}#ing]: {reasons}.
  2* [[factors|features|reasons]#summary [{effect}#ing|that {effect}]|{polar} [factors|contributors]#summary@polar|[what]#summary {effect}][:|]
  [two|three|several] [things|factors]#summary {effect}: {reasons}.

# Decisions
decision_clause: |
  5* the [model|model|system|classifier] [^predict|^predict|^conclude|^decide|^expect|^determine] [|with {number} confidence ]that {person} {outcome_clause}#verdict
  the model [^predict|^forecast] {outcome_noun}#verdict
  the model [^classify|^label|^rate] {person} as {outcome_noun}#verdict
  2* [{person}|your application|your claim|the request|your loan] [^be [|not ][[approved|accepted|granted|successful|hired]#good|[declined|rejected|refused|denied|turned down|flagged]#bad]]#verdict
  {person} ^be [[|not ]predicted to|likely to|unlikely to|expected to]#verdict [{outcome_verb}#base]#verdict
  we [[are pleased to|have decided to|could not|cannot|are unable to] [[approve|accept|grant]#good|[decline|reject]#bad]]#verdict your [application|loan|request]
chance_clause: |
  3* the model [^predict|^estimate|^give|^assign] a [16%|84%|72.00%|0.31|9%|55%|moderate|low|high] {chance} [of {outcome_object}#target|that {person} {outcome_clause}#target]
  [there ^be|{person} ^have] a [16%|84%|43%] [{chance}|risk] [of {outcome_object}#target|that {person} {outcome_clause}#target]
  {target} ^be [|only |about ][48%|0.91|7%|66%]
  the [estimated|predicted] {quantity} ^be [|about ][$350,000|{number}]
decision_sentence: |
  4* {decision_clause}[||, with a {chance} of [37%|0.82|65.00%]| based on several factors]
  4* {chance_clause}[||, indicating [moderate|high|low] confidence|, which is [above|below] the threshold of {number}]
  {chance_clause}, [so|and therefore|meaning that] {decision_clause}
  in [evaluating|assessing|deciding] whether {person} {outcome_clause}, {description}#1

# Claims about the world, and speculation
condition: |
  [{merit}|{problem}]
generic_subject: |
  3* [{degree_adjective} {feature}|{feature}|a {degree_adjective} {feature}|more {feature}|fewer {feature}]#reason
generic: |
  4* [{generic_subject} {usually} {effect}#present]#5
  2* [{generic_subject} [is|are] [|often |generally |commonly ][associated with|linked to|correlated with] [{condition}|<[higher|increased]|[lower|reduced]> {bare_scale}]]#5
  2* [[{actor}s|people|those] with {generic_subject} [are <more|less> likely to [{outcome_verb}#base]#target@target|tend to [{outcome_verb}#base]#target@target+|tend to show {condition}|often face {problem}]]#5
  2* [{generic_subject} is a [well-known|known|major|common|key] [risk factor@benefit-|risk factor for {bad_noun}#bad#target@target+|[cause|sign|indicator|predictor] of {condition}]]#5
  3* [{feature}|{degree_adjective} {feature}] [often |usually |][leads to|causes|reflects|indicates|is crucial for|is essential to|brings|creates|comes with] {condition}
  2* {group} [|usually |often |tend to ][prefer|distrust|look for|worry about|value|avoid|reward] [{condition}|{degree_adjective} {feature}]
  [{condition}] [is|are] [|often ][important|crucial|a problem|decisive|common] [in this field|for {group}|for {outcome_noun}|at this stage]
consequence: |
  3* [^suggest|^indicate|^reflect|^show|^signal|^imply|^demonstrate|^highlight|^point to] [{condition}|{condition} and {condition}|that {person} {fact}#present]
  2* ^make it [harder|easier|difficult|impossible] [|for {person} ]to [repay|cope|plan ahead|keep up|save money|recover|compete|concentrate|pay the bills]
  2* [^cause|^lead to|^create|^bring|^result in|^leave {person} with|^put {person} under] {condition}
  2* ^be [a red flag|a warning sign|a concern|reassuring|attractive|a good sign|a worry] [for|to] [|most ]{group}
  [^worry|^impress|^reassure|^put off] {group}
  [^mean|^show] [|that ]{person} [cannot afford it|is careless|works hard|is under pressure|has little to fall back on|can be trusted]
  [^leave|^give] {person} [less|more] [time|money|room|energy] [for other things|to spare|to improve]
maybe: |
  [may|might|could]
claim_sentence: |
  3* {generic}
  3* [this|that|it|such a {feature}|this {degree_adjective} {feature}] {consequence}[||, as {generic}]
  this [is because|makes sense, as|is expected, since|fits the idea that] {generic}
guess_sentence: |
  4* [this|that|it|this {degree_adjective} {feature}] {maybe} {consequence}#base[||, as {generic}|, [{effect}#ing]#mute]
  2* [this {maybe} be because|it is possible that|perhaps|one explanation is that|this {maybe} suggest that|this is likely because] [{generic}|{person} {fact}|{statement}#5]
  this {maybe} be due to {condition}
aside: |
  4* , [[as|since|because|given that] {generic}]#claim
  3* , [{consequence}#ing|which {consequence}]#claim
  [, and|;|—] [[this|that] {consequence}]#claim
  3* [,|,|—] [[possibly|perhaps|likely|probably|potentially] [because {generic}|due to {condition}|{consequence}#ing|because {person} {fact}#past]]#guess
  2* , [[which|as it|as this|and this] {maybe} {consequence}#base]#guess
  2* , [[suggesting|implying|hinting] that [{generic}|{feature} {maybe} {consequence}#base|{feature} {maybe} [{effect}#base]#mute#random]]#guess
tail: |
  5* []
  4* {aside}
  0.5* , [as|since] [it is {comparison}|the average is {number}|most {actor}s have {number}]
short_tail: |
  4* []
  {aside}
joint: |
  [, while|, while|, but|, and|, whereas|;|; however,| and|, although|, yet][ ]
opener: |
  9* []
  6* [additionally|however|finally|furthermore|on the other hand|similarly|conversely|lastly|interestingly|in contrast|moreover|meanwhile|surprisingly|in addition|next|first|at the same time|notably|specifically|in this case|that said|even so|to begin with|building on this|despite this|unfortunately|according to the model],[ ]
summary_opener: |
  3* {opener}
  3* [overall|in summary|ultimately|taken together|in short|altogether|in conclusion|all in all|on balance|to sum up],[ ]
filler: |
  [thank you for your patience|please contact us with any questions|here is why|we looked at your details|let us look at the details|nothing else changed|you can ask for a review|we are sorry to bring this news|the figures are as follows]
  {verdict} ^be [based on|influenced by|shaped by|the result of] [several key factors|a combination of factors|a number of features|many things]#summary
  {vague} [^interact|^combine|^come together] to [shape|produce|form] {verdict}
  the model [^weigh|^consider|^balance] {vague} [|carefully ]to [reach|arrive at] {verdict}
  [it was a close call|the decision was not close|the picture is mixed|the model is fairly confident|the result is uncertain]
