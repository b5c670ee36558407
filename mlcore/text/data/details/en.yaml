# ../README.md explains each field. <n> stands for a number with its unit, and <date> for a date.
format: 1
thousands: ","
plurals: [s, ae, i]
singulars: [ss, us, is]
units:
  mm: [millimet(er|re)(|s), mms]
  cm: [centimet(er|re)(|s), cms]
  days: [day(|s)]
  weeks: [week(|s), wk(|s)]
  months: [month(|s), mo, mos, mth(|s)]
  years: [year(|s), yr(|s)]
  HU: [Hounsfield(| unit| units)]
  "%": [percent, per cent]
times: [by]
numbers:
  {a: 1, one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9, ten: 10, eleven: 11, twelve: 12,
   eighteen: 18, twenty-four: 24, half a: 0.5}
periods: {12: [annual, annually, yearly, every year, next year], 6: [semiannual*, semi annual*], 24: [biennial*]}
sets:
  about: "|about|approximately|approx|around|roughly|up to|only|just|nearly|some"
  study: study|studies|exam|examination|ct|scan|mri|mr|ultrasound|us|imaging|radiograph|film|pet|mammogram|sonogram|echo|echocardiogram
  prior: prior|previous|earlier|last|baseline|comparison|preceding|initial|outside|old
  month: january|february|march|april|may|june|july|august|september|october|november|december|jan|feb|mar|apr|jun|jul|aug|sep|sept|oct|nov|dec
  seen: seen|present|visible|identified|evident|demonstrated|noted|described|reported|visuali(s|z)ed|apparent
  bit: slightly|minimally|marginally|mildly|moderately|markedly|significantly|substantially|much|somewhat|now|considerably
  be: is|are|appears|appear|was|were|become|became
  grew: increase|increased|increasing|grown|grew|growth|enlarged|enlargement
  shrank: decrease|decreased|decreasing|reduced|reduction|shrunk|shrank|diminished
  trait: density|attenuation|opacity|opacities|signal|uptake|echogenicity|vascularity|enhancement|flow|t1|t2|flair|activity|avidity|markings|interstitial|risk|diffusion|aeration|lung volumes|number|conspicuity
  lesion: lesion|lesions|focus|foci|opacity|opacities|density|densities|structure|structures|finding|findings|abnormality|area|areas|opacification
  sided: left|right|l|r
  axis: length|width|height|depth|thickness|ap|transverse|transversely|craniocaudal|craniocaudally|cc|anteroposterior|long axis|short axis|long|wide|deep|tall
  region: "lobe|lobes|lung|lungs|breast|breasts|axilla|side|hemithorax"
values:
  side left: [left, lt, lul, lll, lingula, lingular, l (upper|lower|lung|breast|kidney|base|pleural), left (upper|lower|mid|middle), left (midlung|midzone)]
  side right: [right, rt, rul, rml, rll, middle lobe, r (upper|middle|lower|lung|breast|kidney|base|pleural), right (upper|lower|mid|middle), right (midlung|midzone)]
  side both:
    - (bilateral|bilaterally|bilat|b/l|bibasilar|bibasal|biapical|bibasally|(either|each) (side|lung|breast|kidney))
    - both (lung|lungs|sides|breasts|kidneys|lobes|ovaries|hemithoraces|adrenal|adrenals|axillae|thyroid|hemispheres|pleural|hila)
    - both (upper|lower|bases|apices)
    - (lung|the) (bases|apices)
    - <sided> (|side|sided) (|<bit>) (greater|larger|more|worse|bigger|smaller|less) than (|the|on the) <sided>
    - (greater|larger|more|worse|bigger|more pronounced|more marked) on the <sided> (|side) (|than (|on) (|the) <sided>)
  zone upper: [upper, rul, lul, uoq, uiq, (left|right|l|r|both) upper]
  zone middle: [(middle|mid) (lobe|lung|lungs|zone|zones|pole|and|to|or), midlung*, midzone*, midpole, interpolar, rml, (left|right|r) (mid|middle), (left|right) (midlung|midzone)]
  zone lower: [lower, rll, lll, loq, liq, (left|right|l|r|both) lower]
  zone lingula: [lingula, lingular]
  zone base: [base, bases, basal, basilar, bibasilar, bibasal, bibasally, (both|lung|the) bases, (l|r) base]
  zone apex: [apex, apices, apical, biapical, (both|lung|the) apices]
  degree borderline: [borderline, (upper|top) (|limit|limits) (|of) normal]
  degree mild: [mild, mildly, minimal, minimally, slight, slightly]
  degree small: [small, tiny, trace]
  degree moderate: [moderate, moderately, medium sized]
  degree large: [large, massive, huge, sizable, sizeable]
  degree severe: [severe, severely, marked, markedly, extensive]
  change new:
    - (new|newly|de novo|(|interval) development of|interval appearance of|(has|have) (|since) (developed|appeared))
    - not (previously <seen>|<seen> (previously|before|(on|in) (|the) (<prior>|<date>)))
  change larger:
    - (|<bit>|mild|slight|minimal|marked) (|interval) (increase|increased|increasing|grown|grew|growing|growth|enlarging|progressed|progression|worsened|worsening|doubled)
    - (has|have) (|<bit>|since|further) enlarged
    - (|mild|slight|minimal|marked) (interval|further|continued|progressive) enlargement
    - enlarged (since|from|compared|in the interval)
    - (<be> (|<bit>)|<bit>) (larger|bigger)
    - (larger|bigger) (than (before|previously|(|on|in) (|the) <prior>)|since|compared|today|now|in size|at <n>)
    - (,|[) (larger|bigger) ($|,|]|[)
  change smaller:
    - (|<bit>|mild|slight|minimal|marked) (|interval) (<shrank>|shrinking|shrunken|shrinkage|regressed|regressing|regression|improved|improving|resolving)
    - (<be> (|<bit>)|<bit>) smaller
    - smaller (than (before|previously|(|on|in) (|the) <prior>)|since|compared|today|now|in size|at <n>)
    - (,|[) smaller ($|,|]|[)
    - (nearly|almost|partially|partly|largely|mostly|near|partial) (|complete|completely) (|interval) (resolved|resolution|cleared)
  change stable:
    - (no|not any) (larger|bigger)
    - (stable|unchanged|unaltered|static|stability|similar (to (|the) <prior>|in size|in appearance)|(<be>|remains|remain) similar|same size|as before)
  change resolved: [(resolved|resolution of|cleared|disappeared|no longer (|<seen>))]
  changed: [change, changes, changed]
  denial: [no, not, without, nor, neither, never, absence of, lack of, lacks, hasn't, haven't, free of, negative for]
  denial next: [non]
  nothing:
    - (upper|lower) (limit|limits|than|abdomen|abdominal|extremity|extremities|attenuation|density|signal|margin|border)
    - (left|right) (atrium|atrial|ventricle|ventricular|heart border|paratracheal stripe)
    - (basal (ganglia|ganglion|cistern|cisterns|cell)|skull base|basilar (artery|tip)|base of (|the) (skull|tongue|neck)|broad base)
    - (small|large) (bowel|intestine|cell|airway|airways|vessel|vessels)
    - too small
    - (|<be>) (|<bit>) (larger|smaller|bigger) than (that|those|the (one|other|others))
    - (<grew>|<shrank>|improved) (|in) <trait>
    - (degenerative|postoperative|postsurgical|cystic|emphysematous|inflammatory|fibrotic|chronic|signal) (change|changes)
    - (assess|ensure|confirm|document|exclude|monitor|evaluate|establish|verify|demonstrate|check|if|watch) (|for) (|its|their|any|continued|interval|long term|there is) (stability|growth|change|stable|unchanged|progression|resolution of|enlarging|growing)
amounts:
  earlier:
    - than (on|in) ... [ <n>
    - <prior> (|<study>) [ <n> ]
    - (previously|prev|formerly|initially|originally|before|vs|versus|compared (to|with)|prior|previous|baseline|(up|down) from) (|:|,) (|measured|measuring|it measured|it was|was|at|of|size|measurement|measurement of|value|value of) (|:) <about> <n>
    - (from|than|against|having been) (|(|a|the|its) <prior>) (|size of|diameter of|measurement of|value of) <about> <n>
    - (on|in|at) (|the) <prior> (|<study>) (|of <date>|<date>) (|,) (|it|this|they) (|was|were|measured|measuring) <about> <n>
    - (<prior> (|<study>)|<date>) (|<date>) (|:) <about> <n> (]|,|;|$)
    - "(when|where) it (was|measured) <about> <n>"
    - "(,|[|;) (was|were) <about> <n>"
    - "<n> (previously|before|earlier|formerly|prior|initially) ($|,|;|]|and|to|now)"
    - <n> (on|in|at) (|the) (|most recent) (<prior>|<date>|(|<n>) <month>|<study> (of|from|dated))
    - "<n> (|,|[) <n> (ago|earlier)"
  past: [(was|were|measured) <about> <n>, (previously <seen>|known) <n>]
  now: [(now|current|currently|today|presently) (|measures|measuring|measure|is|at|:) <about> <n>, <n> (today|now|currently|on (the current|this|today's|the present))]
  axis: [<n> (|in) (|the|its|maximal|maximum) <axis>, <axis> (|diameter|dimension) (|of|:) <n>]
  mean: [<n> (|in) (mean|average), (mean|average|averaging) (|diameter|size|axial diameter) (|of|is|:) <n>]
  bound: [(less|more|greater|larger|smaller|bigger) than (|or equal to) <n>, (under|over|below|above|exceeding|at least|sub) <n>, <n> or (more|less|greater|larger|smaller|above|below)]
  aside:
    - <n> (above|below|beneath|beyond|behind|away|apart|short of|ago|old|earlier|of (stability|age|midline shift)|out from)
    - <n> (proximal|distal|superior|inferior|anterior|posterior|medial|lateral|cranial|caudal|cephalad|deep|superficial) to
    - <n> from (|the) (|left|right) (nipple|skin|carina|pleura|pleural|anal|hilum|chest|origin|midline|ampulla|capsule|uvj|ureterovesical|vesicoureteric|surface|wall|*al|*ic|*ary)
    - <n> from the
    - <n> (fn|cfn|cmfn|larger|smaller|bigger|increase|decrease|growth)
    - <n> (|thick) (slice|slices|section|sections|collimation|reconstruction|reconstructions|intervals|images|margin|margins|midline shift)
    - (slice thickness|collimation|distance|at a depth|shift|margin) (|of|is|:) <about> <n>
    - (within|by|since|for|over the (past|last)|normal|normally|reference|threshold|cutoff|limit|target) (|range|value|values|limit) (|is|of|:) <about> <n>
    - (normal|reference) (|range|is) (|:) (less than|greater than|up to|under|over|above|below) <n>
    - (<grew>|<shrank>) (|of) <about> <n> (since|in|over|compared)
    - (not|instead of|rather than) <n>
    - <n> should (read|be|have read)
    - (series|image|images|im|img|se|slice|slices|segment|segments|level|station|grade|type|category|rads|figure|rib|ribs|nodule no|number) (|:) <n>
    - <n> (o'clock|o' clock|oclock)
  kept: [(follow up|due|scheduled) (for|in) <n>, <n> from (|the) (|<prior>) <n>, <n> from the <prior>]
  due: [within <n>]
marks:
  and: [and, as well as, plus, +]
  or: [or, versus, vs, /, and/or]
  with: [with, containing, contains, contain, causing, surrounded by, due to]
  turn: [but, whereas, while, however, although]
  means:
    - (consistent|compatible|in keeping) with
    - (suspicious|concerning|worrisome) for
    - (suggestive|typical|characteristic|diagnostic) (of|for)
    - (represent|represents|representing|reflect|reflects|reflecting|suggesting|suggests|corresponding to|corresponds to|favoring|favouring)
    - ", (|most) (likely|probably|possibly|presumably)"
  at: [in, within, of, at, on, near, along, to, from, into, abutting, abuts, involving, involves, adjacent to, above, below, behind, beside, against, around, invading, compressing, displacing, overlying, obstructing, than]
  to: [to]
  ranging: [range, ranges, ranging, varying, vary, between]
  moving: [went, gone, changed, change, risen, rose, fallen, fell, dropped, evolved, expanded, enlargement]
  measures: [measures, measure, measured, is, are, spans]
  same:
    - (it|they|its|their|which)
    - (this|these) (|<lesion>|one)
    - the (<lesion>|latter)
  article: [a, an]
  definite: [the, this, these, known, aforementioned, above]
  another: [another, additional, other, others, second, third, fourth, further, separate, remaining, a (smaller|larger|similar), adjacent, satellite, also]
  member: [largest, biggest, dominant, the (larger|smaller|smallest|first), one, index, for example, e g, including]
  all: [both, all, each]
  respectively: [respectively]
  lesion: [<lesion>, airspace disease, blunting]
  part:
    - (dilatation|dilation|shift|component|components|portion|core|septation|septations|septum|wall|walls|cavity|halo|rim|neck|stalk|lumen|cortex|cortical thickness|mural (nodule|thrombus))
  thing:
    - (node|nodes|*adenopathy|cyst|cysts|mass|masses|nodule|nodules|*oma|*omas|*omata|effusion|effusions|pneumothorax|consolidation|atelectasis)
    - (scar|scarring|emphysema|edema|hernia|fracture|fractures|stone|stones|calculus|calculi|polyp|polyps|aneurysm|collection|bulla|bullae|bleb)
    - (tube|catheter|line|drain|stent|clip|thickening|hydronephrosis|fibroid|fibroids|follicle|follicles|ascites|fluid|bronchiectasis|pneumonia|metastasis|metastases|tumor|stenosis|cardiomegaly|*megaly)
  organ:
    - (kidney|kidneys|liver|spleen|aorta|artery|trunk|vein|duct|cbd|gallbladder|pancreas|uterus|endometrium|endometrial stripe|ovary|ovaries)
    - (prostate|gland|testis|testicle|thyroid|isthmus|appendix|bladder|heart|ventricle|ureter|cervix|adrenal|<region>)
  site: [(hepatic|splenic|pancreatic|ovarian|uterine|pleural|pericardial|pulmonary|mediastinal|hilar|pelvic|aortic)]
  region: [<region>]
  earlier: [<prior>, previously, formerly, compared (to|with), since, <seen> on]
  guideline: [fleischner, guideline, guidelines, criteria]
  plain:
    - (location|site|texture|morphology|position|measurements|composition|change|zone|zones|field|fields|measuring|measurement|size|sized|diameter|dimension|dimensions|maximal|maximum|greatest|axial|approximately|about|up|now|currently|today|again|still|overall|remains|remain|appears|located|lies|situated|seen|noted|series|image|segment|pole|quadrant|outer|inner|mean|average|date|time|<study>|<axis>|<month>|<bit>|when|subpleural|peripheral|perifissural|anterior|posterior|superior|inferior|medial|lateral|attenuation|density|solid|volume)
fillers: >-
  significant|significantly|substantial|substantially|appreciable|appreciably|measurable|definite|convincing|interval|evidence|sign|signs|of|
  been|any|shown|show|or|nor|internal|associated|suspicious|further|obvious|a|in|size|clearly|definitely|central
