# README.md explains each field. <name> stands for one of the sets; [ and ] for round brackets.
format: 1
name: English
code_page: cp1252
open_list: 2
spellings: {ae: e, oe: e, mour: mor, isation: ization}
endings:
  {ies: y, sses: ss, ss: ss, us: us, is: is, xes: x, ches: ch, shes: sh, aces: ax, ices: ex|ix, s: "", es: "",
   ses: sis, ied: y, rred: r, rring: r, pped: p, pping: p, ed: e|, ing: e|, ae: a, li: lus, chi: chus, bi: bus,
   ci: cus, ata: a, ula: ulum, ina: en, ila: ilum, tria: trium, stia: stium, pta: ptum, lei: leus, yces: yx,
   anges: anx, eeth: ooth, feet: foot, "'": ""}
abbreviations: [vs, v.s, e.g, eg, i.e, ie, dr, drs, mr, mrs, prof, st, approx, cf, incl, esp, fig, poss, prev, prob, susp, pt, r.o, neg.for]
final_abbreviations: [etc, cm, mm, ml, lt, rt, bilat, ant, post, lat, sup, inf, a.m, p.m, hx, fx, yr, yrs, y.o, min, max, resp]
connectors:
  - (a|an|the|this|these|any|of|for|to|in|on|at|by|with|without|within|from|and|or|nor|but|not|neither|than|as)
  - (is|are|was|were|be|been|has|have|had|may|might|could|can|cannot|which|that|if|versus|vs|her|his|there)
  - (pleural|pulmonary|focal|acute|definite|significant|possible|probable|suspicious|longer)
headings:
  indication:
    - (|clinical )indication(|s)
    - reason(| for (|the )(exam|examination|study|request|referral|visit))
    - clinical(| (information|details|data|question|statement|concern|notes|diagnosis))
    - (question|query|referral|request|chief complaint|admitting diagnosis|signs and symptoms|symptoms)
    - history of present illness
  history:
    - (|clinical |patient |medical |past |past medical |surgical |past surgical |personal |relevant |social )history
    - (hx|pmh|pmhx|history and indication|history/indication|indication/history|background)
  family: [family (history|hx|medical history), fhx, fh]
  comparison: ["(comparison|prior|previous)(|s| study| studies| exam| exams| examination| film| films| imaging)"]
  technique: [(technique|protocol|procedure|exam|examination|study|views|contrast|type of exam|exam type)]
  findings: [(finding|findings|report|result|results|description|observations|interpretation), findings( and |/)impression]
  impression: ["(|final |overall )(impression|conclusion|opinion|summary|assessment)(|s)"]
  recommendation: ["recommendation(|s)", plan, advice]
heading_words:
  family: family|familial
  recommendation: recommendation*|recommended|correlation|significance
  indication: >-
    indication*|reason*|request*|referral|referring|referrer|clinical|clinicalinformation|question*|query|complaint*|symptom*|presents|presenting|
    presentation|ordering|admitting|admission|suspected|provisional|working|purpose|justification|dx|underlying|icd*
  findings: findings
  impression: impression*|conclusion*
  history: history|hx|background|comorbidities
  comparison: comparison*
  technique: technique*|protocol
paired_organs: [breast, lung, side, kidney, axilla, hemithorax, mammogram]
relatives:
  [mother, father, sister, brother, daughter, son, aunt, uncle, grandmother, grandfather, cousin, niece, nephew,
   parent, grandparent, sibling, mom, mum, dad, wife, husband]
relative_sentences:
  - Her mother had {term}.
  - His father was treated for {term}.
  - Family history of {term}.
  - The patient's sister was diagnosed with {term} at 45.
  - History of {term} in a maternal aunt.
scale_cues:
  category: [(category|categories|cat|class|classification|score|grade|level|code|type|assessment)]
  filler:
    - (final|overall|combined|highest|acr|atlas|result|rating|lexicon|tm|r|study|exam|examination|mammogram|ultrasound|mri|ct|scan|report|imaging)
    - (assessed|classified|categori(s|z)ed|assigned|rated|graded|scored|reported|given|called|considered|read|it|number|correct|both)
    - (above|below|negative|benign|probably|suspicious|highly|incomplete|malignant|malignancy|finding|findings|abnormality)
  numeral: [zero, one, two, three, four, five, six]
  past:
    - (previous|previously|prior|former|formerly|earlier|initial|initially|original|originally|preliminary|last|had been|before)
    - (in error|erroneously|incorrectly|mistakenly|incorrect|wrongly|by mistake|a typo)
  from: [(from|instead of|rather than|in place of|replaces|supersedes|no longer|compared (to|with)|versus|vs)]
  dated:
    - (was|were|ago|last year|outside|history of|(recall|recalled) from|(returns|referred|presents) (for|with)|follow up (of|for) (a|an))
    - (in|on|of|dated) (|<number>) (|/) (|<number>|<month>) (|<number>) (|/|,) (19*|20*)
    - "^ (19*|20*) :"
  now:
    - (is|are|has|have|remains|remain|current|present|new|today|today's|therefore|hence)
    - previously (biopsied|seen|noted|described|identified|demonstrated|treated|marked|sampled)
    - (prior|previous) (biopsy|surgery|lumpectomy|mastectomy|excision|radiation)
    - (compared|comparison|change|changed|new|grown|increased|decreased|larger|smaller) (with|to|from|since|than) (|the) (prior|previous|last|earlier) (,|:|study|studies|exam|exams|examination|mammogram|mammograms|ct|imaging)
  same:
    - (unchanged|stable|no change|same) (|from|since|as) (|the) (|prior|previous|before|last) (|study|exam)
    - as (before|previously|(on|in) (|the) (prior|previous|last))
  becomes:
    - (now|currently)
    - (upgraded|downgraded|changed|revised|amended|corrected|reclassified|recategori(s|z)ed|updated|raised|lowered|upgrade|downgrade) (|to|as)
    - should (read|be|have been|have read|state)
  denial: [(no|not|without|nor)]
  supposed: ["(^|,|;|[|but|and) (if|unless|in case)", (would|could) (|then) (be|become) (|upgraded|downgraded|reclassified)]
  correction: [(addendum|addenda|addended|amendment|correction|erratum|corrigendum), (amended|corrected|revised) (report|assessment|impression)]
  original: ["^ (|end of) (original|initial) report (:|$|follows|below)", "^ end (|of) addendum"]
  legend: [(legend|key|categories|definitions|scale)]
plan_cues:
  advice:
    - (|<be>|will be|would be) (|also|strongly|therefore|now) (recommended|advised|advisable|suggested|warranted|indicated|needed|required|necessary|planned|scheduled|due|booked|arranged|requested|appropriate|prudent|pending)
    - (should|will|must|to) be (performed|obtained|done|arranged|scheduled|repeated|followed|undertaken|evaluated|assessed|characteri(s|z)ed)
    - (recommendation|for further (evaluation|characteri(s|z)ation|assessment))
  advice before:
    - (recommend|recommends|recommending|rec|advise|suggest|needs|need|requires|require|warrants|warrant|merits|deserves|plan|please|schedule|arrange|obtain|continue|resume|return)
    - (should|will|to) (have|undergo|return|get)
    - attention (on|at|to this on)
    - further (evaluation|characteri(s|z)ation|assessment|workup|work up) (with|by)
  doubt:
    - (could|may|might|can|should) (|also) be (considered|used|helpful|useful|of (value|benefit|use|help)|beneficial|warranted|indicated|needed)
    - (could|may|might|can) (|also) (help|be (|further|better) (performed|obtained|done|followed|evaluated|assessed|characteri(s|z)ed))
    - would be (helpful|useful|beneficial|reasonable)
    - (|is) (optional|optionally)
  doubt before: [(consider|considering|consideration)]
  condition: [(if|unless|as clinically|as needed)]
  refusal:
    - (|<be>) (not|no longer) (|currently|routinely|considered|felt to be) (recommended|advised|needed|required|necessary|indicated|warranted|planned)
    - (|<be>) (unnecessary|declined|cancelled|canceled)
    - ": (none|no|nil) <end>"
  refusal before: [(no (need|indication|recommendation)|(not|don't|doesn't) (recommend|require|need|warrant)|(requires|require|requiring|needs|need) no)]
  denial: [(no|without|nor)]
  due:
    - (in|within|at|after) <about> (<number>|one|two|three|four|six|nine|twelve|a) (|<number>|(to|or) (<number>|six|twelve)) (day|days|week|weeks|month|months|mo|mos|year|years|yr|yrs)
    - (<number>|three|six|twelve|one) (week|month|year)
    - (annual|annually|yearly|next year|every|short (term|interval)|routine|after (treatment|antibiotics|therapy))
  done before:
    - (prior|previous|earlier|last|recent|outside|current|present|today's|this|that|baseline|initial|on|since|from|than|versus|vs|underwent|had|lost to|history of|status post|s/p|normal|negative|unremarkable)
    - (compared|comparison|correlated) (|is made|was made) (with|to)
    - (stable|unchanged|seen|visible|occult|change|growth) (at|by|over|during)
    - (the|as|previously) (recommended|advised|requested|suggested)
  done:
    - (shows|showed|show|demonstrates|demonstrated|reveals|revealed|confirmed|confirms|dated|ago|evidence|findings|appearance|appearances|features|images)
    - (was|were|has been|is) (performed|obtained|done|reviewed|acquired|compared|limited|normal|negative|unremarkable|available)
    - (of|from|on) (|<number>|<month>) (|/) (|<number>) (|/|,) (19*|20*)
  break: [(but|however|although|whereas|otherwise)]
  sequel: [(follow up|followup|f/u|surveillance|recall|repeat|reassessment|recheck|reimaging)]
  study: [(ct|ldct|mri|pet|pet / ct|pet ct|ultrasound|radiograph|mammogram|mammography|imaging|biopsy)]
sets:
  month: january|february|march|april|may|june|july|august|september|october|november|december
  start: "^|:"
  end: $|,|;|]
  be: is|are|was|were|has been|have been|had been|appears|appear|remains|remain|seems
  seen: >-
    seen|identified|visualized|visualised|visible|evident|present|demonstrated|appreciated|detected|noted|observed|
    found|apparent|shown|confirmed|depicted|discernible|appreciable|detectable|identifiable|demonstrable|
    made out|redemonstrated|reproduced|delineated|perceptible|discerned|recognized|recognised|obvious|
    palpable|palpated|elicited|heard|reported|suspected|suggested|performed|done|in place
  quite: >-
    |definitely|clearly|convincingly|currently|now|again|well|readily|confidently|entirely|completely|totally|fully|
    reliably|definitively|safely|radiographically|absolutely|essentially|effectively|since|yet|otherwise
  gone: >-
    resolved|cleared|disappeared|removed|withdrawn|discontinued|pulled|explanted|extracted|taken out|gone|abated|ceased|
    pulled out|taken away|dissipated|vanished|resorbed|reabsorbed|evacuated|eradicated|retrieved
  going: resolution|removal|clearing|clearance|disappearance|withdrawal|discontinuation|explantation|resorption|evacuation|extraction
  excluded: excluded|ruled out|eliminated|discounted|dismissed
  cannot: cannot|can not|can't|could not|couldn't|not|does not|do not|doesn't|did not|would not
  family: <relative>|<relative>s|relatives|family member|family members
  change: >-
    change|changes|increase|decrease|improvement|worsening|progression|regression|growth|enlargement|reduction|
    difference|alteration|resolution|expansion|displacement|migration|healing
  degree: "|significant|substantial|appreciable|definite|major|further|obvious|measurable|real|convincing|marked|gross|overall|notable|*ble"
  typed: culture|coagulase|hormone|receptor|node|guaiac|heme|hemoccult|er|pr|her2|rh
  habit: vision|hearing|appetite|weight|mental status|bowel|bladder|stool|stools|urination|voice|speech|gait|sensation|behavior
  acted: >-
    became|began|developed|started|continued to|continues to|feels|felt|complains|suffers|drinks|smokes|takes|experienced|
    states|notes|describes|says|went|came|required|underwent|did|c/o
  drawn: pulled|withdrawn
  about: "|about|approximately|approx|roughly|around|some|another|a further|an additional|nearly|over"
  number: 1*|2*|3*|4*|5*|6*|7*|8*|9*|0*
  distance: >-
    <about> (|<number>|one|two|three|four|five|several|a few|a couple of|a) (|to <number>|<number>) (*cm|*mm|centimet*|millimet*|inch*)
  wholly: completely|fully|entirely|totally|wholly|in its entirety|in their entirety|in full|to dryness
  back: reinserted|re inserted|reimplanted|reintroduced|repassed|swapped|changed|substituted|upsized|replaced|exchanged|resited|re sited|repositioned|readvanced|put back|recurred|reaccumulated|returned|reappeared
  placed: placed|inserted|sited|positioned|introduced|put in|passed|in place|implanted
  doubt: >-
    (not|never) (|entirely|yet|at all|completely) (clear|certain|sure|known|established)|unclear|uncertain|unsure|unknown|
    (difficult|hard|impossible|not possible) to (say|tell|know|determine|be sure|be certain)|
    cannot (say|tell|determine|be sure|be certain|be determined)|possible|likely|probable|conceivable|doubtful|questionable
  look: detection|evaluation|assessment|exclusion|identification|visuali(s|z)ation|depiction
  hidden: occult|silent|unseen|unnoticed|unrecogni*|imperceptible|subtle|missed|overlooked|inapparent|invisible|undetect*|obscured|hidden|masked|underestimated|underdiagnosed
  often: often|frequently|commonly|sometimes|usually|typically|easily|occasionally|notoriously
  xray: radiograph|radiographs|radiography|ray|rays|film|films|mammogram|mammography
word_classes:
  answer: yes|no|none|nil|y|n|present|absent|positive|negative|neg|pos|true|false
  filler: >-
    there|is|are|was|were|has|have|been|it|this|any|one|of|such|at|all|now|today|currently|again|definite|definitely|
    convincing|clearly|completely|fully|entirely|radiographic|radiographically|evidence|sign|signs|seen|identified|visible|
    visuali(s|z)ed|evident|present|demonstrated|detected|appreciated|noted|apparent|found|shown|either|side|bilaterally|on|
    exam|study|significant|appreciable
  noun: >-
    *thorax|*thoraces|*tion|*tions|*sion|*sions|*itis|*osis|*asis|*oma|*monia|*megaly|*pathy|*ity|*ities|*ema|fracture|
    fractures|mass|masses|nodule|nodules|infiltrate|infiltrates|disease|process|findings|failure|fluid|air|collapse|
    thickening|ptx
  opener: >-
    no|small|tiny|trace|mild|minimal|moderate|large|severe|stable|unchanged|persistent|right|left|bilateral|bibasilar|there|
    the
  continuation: or|nor|and|of|in|on|to|with|specifically|namely|particularly|especially|including|such|either|e|i|eg|ie
  aspect: >-
    change|increase|decrease|growth|progression|worsening|improvement|size|extent|portion|part|component|aspect|course|
    length|margin|margins|border|borders|outline|calcification|cavitation|loculation|angulation|healing|movement|cause|
    source|origin|position|location|enlargement|expansion|reduction|shift|tension|detail|details|nature|age|acuity|half|
    termination|edge|edges|contour|outline|limb|loop|balloon|cuff|marker|tract|track|remainder|rest
  part: >-
    tip|tips|end|sideport|sidehole|kink|kinks|kinking|coiling|malposition*|migration|displacement|dislodge*|rupture|leak|
    port|ports|hole|holes|complication|complications|discontinuity|disruption|breakage|malfunction|misplacement
  novelty: new|newly|additional|enlarging|growing|worsening|increasing|other|larger|developing
  length: "*mm|*cm|millimet*|centimet*"
  threshold: larger|greater|bigger|more|over|above|exceeding
  procedure: >-
    ct|cta|mri|pet|ultrasound|imaging|radiograph*|film|films|view|views|follow|followup|repeat|biopsy|surgery|surgical|
    *ectomy|*otomy|*ostomy|*plasty|*pexy|*scopy|*centesis|*therapy|*graphy|excision|resection|reconstruction|implant*|
    treatment|referral|consult*|placement|placing|insertion|inserting|drainage|removal|tube|catheter|drain|stent|line|
    pacemaker|picc|advanc*|retract*|withdraw*|reposition*|exchang*|replac*|remov*|pulling|evaluation|workup|screening
  device: tube|tubes|drain|drains|catheter|catheters|line|lines|picc|ett|stent|pigtail
  limit: >-
    limit*|insensitiv*|sensitiv*|suboptimal*|preclud*|hamper*|hinder*|impair*|degrad*|compromis*|reduc*|
    difficult|impossible|unreliable|inadequate|insufficient|poor|nondiagnostic
  within: of|in|within|inside|involving|involves|arising|to
  holds: contain*|show*|demonstrat*|harbo*|has|have|there|reveal*
  beside: >-
    over|overl*|project*|above|below|adjacent|near|next|behind|beside|abut*|against|toward*|level|invad*|inva(sion|sive)|
    extend*|displac*|compress*|obscur*|mimic*|simulat*|cancer|carcinoma|primary|history|surgery|shadow*|than|failure|disease|
    transplant*|origin|insufficiency|impairment|dysfunction|cirrhosis|cell|trauma|injury|patient*|setting|context|region|
    area
  reporting: >-
    seen|noted|identified|demonstrated|visuali(s|z)ed|there|shows|show|demonstrates|projects|terminates|ends|heart|lungs|
    mediastinum|silhouette|unchanged|stable
  heading: >-
    exam|exams|examination*|study|studies|test|scan|imaging|radiograph*|ray|chest|patient|patients|medical|condition*|
    information|info|details|data|context|notes|summary|statement|diagnosis|diagnoses|problem*|concern*|signs|provided|given|
    relevant|pertinent|brief|additional|chief|current|past|physician*|provider*|comment*|order|todays|today'|radiologic*|
    final|main|key|code|codes|illness|present|triage|ed|er|why|pre|post|op|preoperative|postoperative|report|en
  request: diagnos(i|e)s|condition*|problem*|concern*|context|information|info|details|notes|comment*|order|signs
  definite: the|this|these|known|previously|left|right|bilateral
cues:
  negation before:
    - (no|not|without|w/o|neither|nor|never|nil|absent|zero|none of|cannot|can't)
    - (no|without) (|definite|convincing|radiographic) (evidence|sign|signs|suggestion|indication) (|of|for)
    - (no|without) (|prior|previous|known|past|personal) history of
    - (doesn't|don't|didn't|hasn't|haven't|isn't|aren't|wasn't)
    - (not|never) (associated|accompanied|complicated) (with|by)
    - (negative|neg)
    - (|<be>) <quite> (negative|neg|ruled out) for
    - (absence|lack|free|clear|devoid) of
    - (deny|denies|denied|denying)
    - (fails|failed|fail) to (reveal|show|demonstrate|identify|detect)
    - (nothing|inconsistent with|rules out|excludes|unremarkable for|rather than|instead of|argues against|argue against)
    - (with|and) (no|neither)
    - (no longer|not) (has|have|had|shows|with)
    - (not|don't) (believe|think|feel|see) (|that) (|the patient|he|she|there) (|is|has)
    - (no|without) (|definite) (evidence of|) (recurrence|reaccumulation|visualization|persistence|return) of
    - (|<be>|has|have|had) (not|never) <quite> <seen> (any|to have|to be|a|an)
    - (no|without) <degree> (change|changes) (suggestive of|to suggest|consistent with|concerning for)
    - (unable to|not able to|not been able to|could not|cannot) (see|identify|find|appreciate|detect|palpate|elicit|demonstrate)
    - (has|have|had) (not|never) <quite> <seen>
    - (not|never) (complained|complaining|endorsed|endorsing|reported|admitted) (of|to|any)
    - (no|without) (reports|diagnosis|prior diagnosis|previous diagnosis) of
    - not (|thought to be|felt to be|believed to be|appear to be) (due to|secondary to|caused by)
    - (|<be>) not (felt|thought|believed) (that|to have|to be|to represent)
    - (none of|neither) ... (showed|shows|revealed|demonstrated)
    - (no|without) <degree> (change|changes) in (|her|his) <habit>
    - (free from|lacks|lacking|uninvolved by|(non diagnostic|nondiagnostic) (for|of)|has yet to|pertinent negatives)
    - <typed> (negative|neg) for
    - (|her|his|the|patient's) <family> (denies|denied|has not noticed|has not seen|did not notice)
    - "[ ]"
    - ": (absent|negative|resolved|removed)"
    - (:|, <be>|and <be>) <quite> (negative|neg|ruled out) for
    - (|<be>) not (felt|thought|believed) (to be (due to|secondary to)|that (the patient|he|she) (has|had))
    - no (study|studies|test|tests|imaging|image|images|biopsy|biopsies|scan|view) (showed|shows|revealed|demonstrates)
    - (rule|rules|ruled) ... out <end>
    - (we|i|one) can <quite> (exclude|rule out)
    - (recovered|recovery) from
    - (nothing|no trace|no vestige) (|remains|is left|is seen) of (|the)
    - (taken|took|pulled) ... out (<end>|and|today)
    - (no|without) (|significant|definite) component of
  negation after:
    - (|<be>) (not|no longer|never) <quite> <seen>
    - (isn't|aren't|wasn't|weren't) <quite> <seen>
    - (has|have|had) (not|never) been <seen>
    - (cannot|can not|can't|could not|can no longer) <quite> be <quite> <seen>
    - <be> <quite> (absent|negative|denied|<excluded>|<gone>)
    - (has|have|had) <quite> <quite> (<gone>|subsided)
    - (can|may) be <quite> <excluded>
    - (absent|negative|neg|none|nil|denied|<gone>|<excluded>|free) <end>
    - ": (no|not|0|n|false|denies|never|no evidence|no sign|no signs|none|nil) (|<seen>) <end>"
    - ": (none|absent|negative|nil|resolved|removed)"
    - (no|none <seen>) $
    - "[ (absent|none|no|<gone>|now <gone>) ]"
    - (has|have|did|does) not (recur|recurred|persist|developed|reaccumulated)
    - free (overnight|since|at|on|for|today|now|throughout)
    - ": (denies|denied|never|zero|nkda) (|use|used|smoked) <end>"
    - ": no (|visible|definite|radiographic|convincing) (line|evidence|sign|signs|features) (|<seen>) <end>"
    - "? (no|none) <end>"
    - (absent|negative) (in|on|at|by|bilaterally|today|x|x2|x3|times)
    - (went away|<gone> spontaneously)
    - (was|were|came back|has been) <quite> negative (<end>|and|but)
    - ": (absent|negative|resolved|removed) <end>"
    - (does|do|did) not (appear|seem) to be present
    - (<be>|has come|came) <quite> out (<end>|and|now|today|since)
    - (<be>|has|have) (|now|since) (<wholly>|successfully) (reversed|drained|aspirated|tapped|absorbed|receded|reexpanded|re expanded|regressed|settled|treated)
    - (<be>|has|have) (drained|aspirated|tapped|reversed|regressed|receded|settled|absorbed) <wholly>
    - (<be>|has|have) <quite> (reexpanded|re expanded)
    - (<be> not|no longer|<be> no longer) (a|an) (|current|prominent) (feature|finding|issue|concern|problem)
    - <be> <quite> (lacking|nonexistent|a thing of the past)
    - (|<be>) no longer (there|in situ|in position|exists|persists|remains)
    - (does|do) not (exist|remain)
    - (shows|show|with|has undergone) (complete|full|total) (|interval) (resolution|clearing|clearance|regression) (<end>|since|on|at)
    - (has|have) <quite> (dried up|melted away|receded completely|sealed|been absorbed)
    - (can|could) no longer be (traced|located)
    - (|<be>) (not|no longer) <quite> (in evidence|borne out|supported|substantiated|the case)
    - (<be>|has|have) <quite> (cleared up|gone away|come out|fallen out)
    - (|<be>) nowhere (|to be) <seen>
    - (does|do|did) not (feature|appear|show) <end>
    - (has|have) (|now) run (its|their) course
  negation either: [(resolved|removed|ruled out)]
  removal before:
    - <going> of
    - (complete|full|total|successful) (|interval) (drainage|regression|aspiration|reexpansion|re expansion) of
  negation next:
    - non
    - none
    - quit
    - ": none"
  hedge before:
    - (possible|possibly|probable|probably|likely|perhaps|maybe|presumed|presumably|presumptive|questionable|questionably)
    - (equivocal|suspected|suspect|doubtful|potential|potentially|query|poss|prob|favor|favors|favour|favours|favoring)
    - (may|might|could) (|also) (|be|represent|reflect|indicate) (|due to|related to|secondary to)
    - (can|would) (|also) (represent|reflect|be seen with|be seen in)
    - (likely|probably|possibly|presumably) (due to|related to|secondary to|from|represents|representing|reflects)
    - (suspicious|suspicion|concerning|concern|worrisome|worry) (for|of)
    - (suggest|suggests|suggesting|suggestive of|suggestion of|question of|question|possibility of|chance of)
    - (favored|favoured|thought|felt|believed|presumed) to (be|represent|reflect)
    - (<cannot>|difficult to|hard to|unable to|impossible to|not possible to) <quite> (exclude|rule out)
    - (differential|ddx) (|diagnosis|diagnoses|considerations|consideration) (|includes|include|is|are|would include|of)
    - (considerations include|correlate for|correlate clinically for|whether|either|uncertain if|unclear if)
    - (^|,|:) ?
    - (|<be>) (difficult|hard|impossible) to <quite> (exclude|rule out) (a|an|the|early|underlying|superimposed|small|subtle)
    - (it is|it would be) (difficult|hard|impossible) to <quite> (exclude|rule out)
    - (indeterminate|equivocal) for
    - cannot (assess for|evaluate for|confirm) or exclude
    - (|<be>) <doubt> (|as to) (whether|if|that) (|or not) (|there (is|are) (|no)|this (is|represents))
    - (whether|wonder if|wonder whether) (|or not) there (is|are)
    - (<cannot>|difficult to|hard to|unable to) <quite> rule ... out <end>
    - (raises|raise|raising) (|the) (possibility|question|suspicion|concern) (of|for)
    - (possibilities|considerations|alternatives) (|also) (include|are|would include|:)
    - (another|other|a further|an alternative|one) (possibility|consideration) (is|would be|:)
    - (alternatively|conceivably|arguably|presumable|doubt|wonder about|i suspect)
    - (unable to|cannot|can not|difficult to) (discount|dismiss|confirm or exclude)
    - cannot be (sure|certain) there (is|are) (|no)
  hedge after:
    - (|<be>) <cannot> <quite> (|be) <quite> <excluded>
    - (has|have) not been <quite> <excluded>
    - (|<be>) (difficult|hard|impossible) to <quite> (exclude|rule out)
    - <be> (|also|most|more|less|very|highly|strongly|considered|thought|felt) (possible|probable|likely|questionable|uncertain|doubtful|equivocal) (<end>|given|in|at|on|as|but|and|although|though|here|too|because|since|if|based|considering)
    - <be> (|also|strongly|highly) (suspected|favored|favoured|questioned|suggested|a possibility|a consideration|in the differential)
    - (|<be>) (|also|very|considered|thought|felt) (unlikely|less likely <end>)
    - (possible|probable|likely|suspected|questionable|uncertain|equivocal|indeterminate|favored) ($|]|;)
    - (may|might|could) (|also) (be present|be <seen>|exist|coexist|have this appearance|have a similar appearance)
    - "? (|]) $"
    - (should|must|needs to|need to|has to|to) be <quite> <excluded>
    - (<be>|would be|could be|may be) (|also) (a|an|another|one|the) (|further|other|alternative|additional|less likely|likely|remote|distinct|main|leading|differential|diagnostic) (possibility|consideration|differential|alternative|option|thought)
    - <be> (|also|the) (|most|more|less) (likely|probable|possible|favored|favoured) (cause|diagnosis|explanation|etiology)
    - <be> (|also) (conceivable|plausible|queried|debatable|in question|in doubt|on the differential|among the possibilities|a concern|of concern)
    - (|<be>) not (certain|definite) <end>
    - (|<be>) neither confirmed nor <excluded>
    - (can|could|would) (|also) (look|appear) (similar|the same|like this)
    - (could|can|would|might|may) (|also) (give|produce|cause|explain|account for) (this|these|the same|a similar|such)
    - (|<be>) (difficult|hard|impossible) to (confirm|be sure of|be certain of|discount|dismiss)
    - (|<be>) (|also) (a|the) (likely|probable|possible) (cause|explanation|diagnosis)
  hedge either:
    - (versus|vs)
    - (|<be>) (|thought|felt|considered) (more|less) (likely|probable) than
    - <be> (favored|favoured|preferred) over
  hedge beside: [or, and/or, "?"]
  hypothetical before:
    - (if|unless|in case of|in the event of|should there be|should the patient|should he|should she)
    - if (|there is|there are|there remains) (|clinical|continued|persistent) (|concern for|suspicion for|suspicion of)
    - to (|help|further|definitively) (exclude|rule out|look for|detect|prevent|avoid)
    - (rule out|r/o|evaluation for|assessment for|screening for|monitoring for|workup for|sensitive for|sensitivity for)
    - (evaluate|assess|monitor|watch|check|screen|observe|look|return|call|eval) for
    - (risk|risks|prevention|prophylaxis) (of|for|against)
    - (scheduled|planned|planning|candidate|referred|referral|listed|preoperative|pre op|preop|plan|plans) for
    - (planned|scheduled|upcoming|proposed|awaiting|considering|contemplating|prior to|ahead of|before)
    - (will|plans to|is to|going to|scheduled to|due to) (undergo|have|need|require)
    - (recommend|recommends|advise|advises)
    - to (ensure|document|confirm|assess|verify) (|complete|for) <going> of
    - (sensitive|sensitivity) (in|for) (detecting|the detection of)
    - to (identify|assess for|evaluate for|screen for)
    - (should you|^ should|in the event|as needed for|prn)
    - (return|come back|call|seek) ... for (any|worsening|new|increased|recurrent)
    - (instructed|advised|told) to (return|call|seek|come back)
    - (insensitive|insensitivity|unreliable|inadequate|suboptimal|nondiagnostic|limited|not reliable|not suitable|not optimized|not optimised) (for|to|in) (|detecting|detect|the detection of|excluding|exclude)
    - (can|may|might|could|will|<often>) (|<often>) (miss|misses|mimic|simulate|resemble|exaggerate|overlook|obscure|mask|hide|conceal|underestimate|fail to (show|detect|demonstrate|reveal))
    - (normal|negative) ... (does not|do not|cannot|doesn't) <quite> (exclude|rule out)
    - <xray> (|alone) (does not|do not|cannot|may not) (|always) <quite> (exclude|rule out|detect)
    - (guideline|guidelines|recommendations|criteria) (for|on) (|the management of|management of|follow up of)
    - (in|for) patients with
    - (cannot|could not|unable to) (assess for|evaluate for|comment on)
    - (|<be>) not (designed|intended|tailored|meant|adequate|sufficient|ideal|a good test) (for|to) (|assess|evaluate|detect|exclude|rule out|show)
    - (poor|limited|low|reduced|insensitive|suboptimal|unreliable|imperfect) (test|tool|modality|technique|method|value|accuracy|yield|utility|ability) (for|in|to) (|detect|detecting|exclude|excluding)
    - (would|could|will|may|can) (|better|best|more reliably) (depict|detect|reveal|pick up|assess for|evaluate for)
    - (would|could|will|may|can) (better|best|more reliably) (show|demonstrate|identify)
    - (does|do) not (|reliably|always) (show|detect|demonstrate|depict) (all|every)
  hypothetical after:
    - (<be>|will be|would be|is being) (|also|strongly|now) (planned|scheduled|recommended|advised|proposed|discussed|offered|declined|refused|indicated|warranted)
    - (planned|scheduled|recommended|advised|declined|pending) (<end>|for|next|on|in)
    - (will|should|could|may) be (performed|obtained|needed|required|done)
    - (prophylaxis|precautions|protocol)
    - ": (n / a|na|not applicable|not assessed|not evaluated|not assessable|not examined)"
  relative before:
    - (|patient's|pt's) (<family>|<relative>'s)
    - (family history|family hx|fhx|familial history|fh of)
    - <start> in (her|his|the|a) <family>
  relative after:
    - in (|her|his|the|a|an|one|two|both|the patient's) (|maternal|paternal|first degree|older|younger|twin) <family>
    - (in the family|in her family|in his family)
    - "[ (|maternal|paternal) <family>"
  patient:
    - (the|this|our|your) patient (|herself|himself) (has|had|is|was|underwent|presents|now)
    - (herself|himself|personal history|patient herself|patient himself)
    - (,|and) (she|he|patient|the patient)
  historical before:
    - (history of|hx of|h/o|hx|past history|medical history|status post|s/p|previous|prior|old|remote|healed|former)
    - (sequela|sequelae) of
    - (underwent|previously treated)
  historical after:
    - (years|year|months|month|weeks|decades) (ago|earlier|previously)
    - (in the past|in childhood|as a child|last year|by history)
    - (in|[) (19*|20*)
    - history (<end>|and)
  plural:
    - (are|were) (not|no longer) <quite> <seen>
  ongoing:
    - (grows|enlarges|persists|persist|worsens|worsen|increases|progresses|continues)
  negative result:
    - (was|were|came back|has been) <quite> negative (<end>|and|but)
  relative aside:
    - (given|because of|in view of|in light of|due to|owing to) (her|his|the|a|the patient's) <relative>'s
  pseudo:
    - not (only|just|necessarily|significantly changed|changed|increased|decreased|improved|worsened|progressed|grown)
    - (|<be>) not <quite> <seen> (previously|before)
    - (|<be>) not <quite> <seen> (on|in) (|the) (prior|previous|earlier|comparison|last)
    - (|<be>) not previously <seen>
    - (|<be>) not <quite> <seen> in (19*|20*)
    - (as|as seen|as noted|as described|than|from|compared (to|with)) before
    - (|<be>|has|have) (not|partially|partly|incompletely|nearly|almost|largely|mostly) <quite> (|been) <quite> <gone>
    - (partial|incomplete|near|almost|nearly|some|slight|mild|minimal|further|continued|gradual|attempted) (|complete|total) (|interval) <going> of
    - (gram negative|triple negative|node negative|receptor negative|no doubt|without doubt|without difficulty)
    - (no|without) (|iv|intravenous|oral) (contrast|comparison|priors)
    - (year|years|yr|month|day) old
    - (to|with|from|since|than|on) (|the) (prior|previous)
    - (accompanied by|per|according to|discussed with|with|by) (|her|his|the|the patient's) <family>
    - <family> (reports|states|says|notes|noticed|reported|stated|brought)
    - (if any|if anything|may (19*|20*|1|2|3))
    - (mother|father) of (two|three|four|five|2|3|4|5)
    - (should|must|can|could|may|will|needs to|to) be (removed|withdrawn|pulled|discontinued)
    - (|<be>) <quite> <drawn> (back|by|slightly|into|to|further|somewhat|a little|a bit|partially|proximally|<distance>)
    - (|<be>) (slightly|somewhat|further|minimally|appropriately) <drawn>
    - (day|days|week|weeks|hour) history of
    - <typed> negative
    - "? yes"
    - (problem|problems|difficulty|difficulties|trouble|issues) with
    - small (bowel|intestine|vessel|cell|airway|airways)
    - (per protocol|not limited to|not surprisingly|not otherwise specified|whether or not|without treatment|without and with)
    - (prior to|before) (|the|this|her|his) (admission|arrival|discharge|presentation|transfer|visit|fall|episode|onset|that|this|coming)
    - (|her|his|the|patient's) <family> (called|found|thinks|feels|describes|witnessed)
    - "(|of|for) the following :"
    - (episode|episodes|evidence|signs|symptoms) of (the|her|his)
    - post (obstructive|nasal|void|traumatic|prandial|menopausal|ictal|tussive|stenotic)
    - while (in|on|at)
    - (|has|have) <gone> (|only) (partially|partly|incompletely)
    - (|[) (yes|y) / (no|n) (|])
    - (^|,|a) not (|*ly) (displaced|calcified|loculated|cavitating|angulated|enlarging|healed)
    - (^|,|a) not (significantly|appreciably|substantially|markedly|grossly|very|fully|yet) *ed
    - (|<be>) <quite> <drawn> (a|an|some) ... (distance|amount|way|length)
    - (|<be>) <quite> <drawn> (,|;|with|and) (|the|its) tip
    - (|<be>) <quite> <drawn> from ... (to|into)
  turn:
    - (but|however|although|though|nevertheless|nonetheless|whereas|while|yet|except|apart from|aside from|other than|besides|otherwise|despite)
    - "[ + ]"
    - ", +"
  stop:
    - (no|without|or|nor) <degree> (|interval) <degree> (change|changes|difference|improvement|worsening|progression)
    - (no|without|or|nor) <degree> (|interval) <degree> <change> (in|of|to)
    - (no|without) (evidence|sign|signs) of <degree> (|interval) <change> (in|of)
    - (|and) there (is|are|has been|remains|remain)
    - with (follow up|followup|further|ct|recommendation)
    - (admits|admitting|endorses|endorsed|reports|complained|complaining|relief|help|relieve|relieved|tolerate|able to)
    - (because|secondary to|due to|owing to|given|who|for which|showing|revealed|positive for|presents|presented|complains|admitted)
    - (and|,) (has|had|was|is|does|shows|reports|noted|still|now)
    - (cause|source|etiology|explanation|reason|diagnosis|treatment) (for|of (the|this|her|his))
    - to (explain|account for)
    - (and|,) <acted>
    - (until|why|what|showed|shows|demonstrates|be advanced|be passed)
    - (improve|improved|control|controlled|affect|alleviate|ease) (the|her|his)
    - (medication|medications|therapy|intervention|needed|required) for
    - (with|and) no <degree> (|interval) <degree> <change> (in|of|to)
    - (change|alter) the
    - (limited|degraded|hampered|obscured|precluded|compromised|hindered|masked|hidden) (by|because of|due to|owing to)
    - (and|with|followed by) (|interval|subsequent) (placement|insertion) of
  with:
    - with
    - when
  # What follows these is a list of things denied, however it is worded.
  opens list:
    - (deny|denies|denied|denying)
    - (|<be>) <quite> (negative|neg) for
    - pertinent negatives
    - <typed> (negative|neg) for
    - (|her|his|the|patient's) <family> (denies|denied)
    - (:|, <be>|and <be>) <quite> (negative|neg) for
  shield:
    - (in|within|around|at|near|along|adjacent to|surrounding|beneath|from|on|over|overlying|inside) (the|this|these|her|his)
    - (advancing|retracting|withdrawing|pulling back|repositioning|removing|replacing|exchanging) (|the)
    - (advancement|retraction|repositioning|replacement|exchange) of (|the)
    - (around|along|near|within|inside|through|adjacent to|surrounding|beneath|overlying|(associated with|related to|attributable to) the)
    - (follow up|followup|evaluation|characterization|assessment|biopsy|surveillance|monitoring|ct|comparison|complication|complications|drainage|correlation) (of|for the|for this)
    - (evaluate|characterize|characterise|assess|follow) (the|this|these)
    - (of|for) (the|this|these|her|his)
    - <look> of the
    - (evaluation|assessment) of
  or:
    - or
    - nor
    - and/or
    - ", or"
    - /
    - (or|nor) (change|changes) in (|her|his) <habit>
    - new or (worsening|increased|increasing|progressive)
  and: [and, ", and", +, as well as]
  affirmer:
    - (mild|mildly|moderate|moderately|small|tiny|trace|minimal|slight|some|few)
    - (stable|unchanged|persistent|persisting|continued|improved|improving|again|still|only|just)
    - (normal|intact|unremarkable|good|regular|alert|awake|comfortable|comfortably|supple|equal|obese)
    - (1|2|3|4) +
  describer:
    - (a|the|new|chronic|increased|increasing|decreased|decreasing|worsening|extensive|diffuse|patchy|scattered|multiple|basilar|low|large)
    - (severe|marked|known|positive)
    - (previously|earlier) (seen|noted|described|identified|reported|demonstrated|visualized|present)
    - (consistent|compatible|in keeping) with
    - <number> (mm|cm)
  verb:
    - (is|are|was|were|remains|remain|persists|persist|has|have|appears|measures|measuring)
    - (|and) there (is|are|has been|remains|remain)
  removal after:
    - (removal|explantation|discontinuation)
  arrival: [(new|newly|development|appearance|onset|increased|increasing|worsened|worsening|enlarging|recurrent|recurrence|residual)]
  undoing:
    - (and|but|,|then) (|has|have|it has|was|were|is) (|been) (|then|subsequently|since|later|now|immediately) (|been) <back>
    - (and|but|,|with) (|then) (a new|a fresh|another|a second|a replacement|a larger|a smaller) (|one) (|<be>) <placed>
    - (and|with|followed by) (|subsequent) (reinsertion|replacement (with|by)|(placement|insertion) of (a new one|another))
    - (by <distance>|in exchange for|in favor of)
    - (so that|such that|with|and|,) (|now) its (tip|end)
    - (so that|such that|with) (|the) (tip|end) (now|lies|is|in|at)
    - (and|,|to) (|is) (|now) (lies|lie|ends|end|terminates|terminate|terminating|projects|sits|resides)
    - (and|,) (|is) now (in|at|well|appropriate*|satisfactor*|adequate*|correct*|better|positioned|located|<distance>)
  weighing before:
    - (consider|consideration (of|for)|consideration should be given to)
  weighing after:
    - (should|must|could|may|might|can|to) (|also) be (|also|strongly) (considered|entertained|kept in mind|borne in mind)
    - <be> (|also|strongly) (considered|entertained) (<end>|given|in|as well|too|here|but|although)
  looking:
    - <look> (of|for)
    - (to detect|detecting|to assess|assessing|to evaluate|evaluating|to show|to demonstrate|at excluding|in excluding)
  link:
    - (representing|reflecting|represents|reflects|indicating)
  occasion:
    - (following|after|since|post|during|status post|s/p|now that)
  sighting:
    - (noted|present|redemonstrated|seen|evident)
  summary:
    - (acute|active|significant|other) (|cardiopulmonary|intrathoracic|pulmonary|chest) (abnormality|abnormalities|process|disease|findings)
  caveat:
    - (may|might|can|could|<be> <often>) (|<often>) (|be|go|remain) (|<often>|*ly) <hidden>
    - <be> (<often> (not <seen>|(difficult|hard) to (see|detect))|not always <seen>)
    - (may|might|can|could) be (difficult|hard) to (see|detect|identify|appreciate)
    - (may|might|will) not (|always|necessarily) (be (|radiographically) <seen>|show)
    - <be> (better|best) (seen|detected|assessed|evaluated|excluded) (with|by) (ct|mri|ultrasound)
    - (cannot|can not|could not) be (|adequately|reliably|fully|properly|accurately) (assessed|evaluated|judged|commented on)
    - <be> (difficult|hard) to (assess|evaluate|detect) (on|in|with)
    - (|<be>|may be) (beyond|below|beneath) the (resolution|sensitivity|threshold|limit|limits|scope) of
    - <be> (not|poorly|rarely|seldom) (|well|reliably) <seen> (on|by|with) (|plain|chest|conventional) (radiographs|radiography|x rays|films)
  left: [(left|lt|lll|lul|lingula|lingular), left sided]
  right: [(right|rt|rll|rml|rul), right sided]
  both: [(bilateral|bilaterally|bilat|both|bibasilar|bibasal|biapical|b/l), (either|each) side]
  other side: [(contralateral|contralaterally), (other|opposite) (side|breast|lung)]
