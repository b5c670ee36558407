# ../README.md explains each field. <n> stands for a number with its unit, and <date> for a date.
format: 1
plurals: [er, erne, i]
singulars: []
units:
  mm: [millimeter]
  cm: [centimeter]
  days: [dag(|e|es)]
  weeks: [uge(|r|rs)]
  months: [måned(|er|ers|s), mdr, md]
  years: [år(|s)]
  HU: [Hounsfield(| enheder)]
  "%": [procent]
times: [gange]
numbers: {en: 1, et: 1, ét: 1, to: 2, tre: 3, fire: 4, fem: 5, seks: 6, syv: 7, otte: 8, ni: 9, ti: 10, tolv: 12, atten: 18, et halvt: 0.5}
periods: {12: [årlig*], 6: [halvårlig*]}
sets:
  t: "|t|e"
  about: "|ca|cirka|omkring|op til|knap|godt|kun|max"
  prior: sidste|seneste|forrige|tidligere
  month: januar|februar|marts|april|maj|juni|juli|august|september|oktober|november|december
  bit: let|lidt|diskret|betydelig<t>|tydelig<t>|marginal<t>
  lesion: læsion*|forandring*|fortætning*|proces|processen|struktur*|fokus|område*
  axis: længde*|bredde*|højde*|dybde*|korteste akse|længste akse|kortakse|lang|bred
  region: "*lap|*lappen|lunge|lunger|mamma|bryst|aksil|side"
values:
  side left: [venstre, venstresidig<t>, ve, sin, sinister, lingula]
  side right: [højre, højresidig<t>, hø, dxt, dexter, (|højre) mellemlap*]
  side both: [bilateral<t>, bilat, dobbeltsidig<t>, bibasal<t>, begge (sider|lunger|nyrer|mammae|bryster|overlapper|underlapper), (højre|venstre) (større|mere) end (højre|venstre), (mest|størst) på (højre|venstre)]
  zone upper: [overlap*, overfelt*, øvre, over (og|eller), begge overlapper]
  zone middle: [(|højre) mellemlap*, midtfelt*, mellemfelt*]
  zone lower: [underlap*, underfelt*, nedre, begge underlapper]
  zone lingula: [lingula]
  zone base: [basal<t>, bibasal<t>, basis, lungebasis]
  zone apex: [apikal<t>, apical<t>, apex, lungetop*]
  degree borderline: [grænse*, borderline]
  degree mild: [let, lette, mild<t>, diskret<t>, minimal<t>]
  degree small: [lille, små, beskeden, beskedent, beskedne, sparsom*]
  degree moderate: [moderat<t>, middelstor<t>, middelsvær<t>]
  degree large: [stor<t>, massiv<t>]
  degree severe: [svær<t>, udtalt<t>, betydelig<t>]
  change new: [ny, nyt, nye, nytilkom*, tilkommet, tilkomne, nyopstå*]
  change larger: [(|<bit>) (vokset|voksende|vækst|tiltaget|tiltagende|progression|progredieret|øget|størrelsesprogression), (er|nu|blevet|<bit>) større]
  change smaller: [(|<bit>) (aftaget|aftagende|regression|regredieret|skrumpet|reduceret|mindsket), (er|nu|blevet|<bit>) mindre]
  change stable: [uændret, uændrede, uforandret, uforandrede, stabil<t>, stationær<t>]
  change resolved: [forsvundet, svundet, (fuld|komplet) regression, ikke længere]
  changed: [ændring*, ændret, størrelsesændring]
  denial: [ingen, intet, ikke, uden, hverken]
  nothing:
    - (venstre|højre) (ventrikel|atrium)
    - (øvre|nedre) (abdomen|normalgrænse|grænse)
    - øget (tæthed|signal|densitet|opladning|optagelse)
    - <n> stor<t>
    - (udelukke|vurdere|ved|hvis) (vækst|progression)
amounts:
  earlier:
    - (tidligere|før|mod|fra|vs|versus|sidst|initialt) (|:) (|målt til|målende|målte den|var den) <about> <n>
    - "<n> (tidligere|før|sidst) ($|,|;|])"
    - <n> (ved|på) <prior>
    - <n> (i|den) (<date>|<month>)
    - "<date> (|:|,) <about> <n>"
  past: [(var|målte|kendt<t>) <about> <n>]
  now: [(nu|aktuelt|i dag) (|målende|:) <about> <n>]
  axis: [<n> (|i) <axis>, <axis> (|på|:) <n>]
  mean: [(gennemsnit*|middeldiameter) (|på|:) <n>]
  bound: [(mindre|større|mere) end <n>, (under|over|mindst) <n>]
  aside:
    - <n> (over|under|bag|foran|fra|siden|gammel|snit|snittykkelse)
    - <n> (proksimalt|distalt|kranielt|kaudalt|lateralt|medialt) for
    - (afstand*|snittykkelse|gennem|normal<t>|reference|(vokset|aftaget|tiltaget) med) (|på|:) <about> <n>
    - (serie|billede|snit|segment|niveau|station|grad|type|rads|kl|klokken|ikke) <n>
  kept: [<n> fra (|tidligere) <n>]
marks:
  and: [og, samt, +]
  or: [eller, /, versus]
  with: [med, indeholder]
  turn: [men, mens, dog]
  means: [forenelig<t> med, suspekt for, tydende på, som ved, repræsenterer, ", (formentlig|sandsynligvis)"]
  at: [i, på, ved, af, til, fra, nær, langs]
  to: [til]
  ranging: [mellem, varierende]
  moving: [gået]
  measures: [måler, er, målte]
  same: [denne, dette, disse, som, (den|det|de) (måler|målte|er|var|har), læsionen, forandringen, processen]
  article: [en, et]
  definite: [den, det, de, denne, kendt<t>, beskrevne]
  another: [anden, andet, andre, yderligere, endnu, tredje, øvrige, desuden]
  member: [største, den (ene|mindste|første), dominerende]
  all: [begge, alle, hver]
  respectively: [henholdsvis, hhv]
  lesion: [<lesion>]
  part: [(*komponent*), del, væg, væggen, septum, lumen]
  thing: [(*lymfeknude*|*cyste*|*tumor*|nodulus|noduli|*knude|*knuder|*om|*effusion*|*væske|*ansamling*|pneumothorax|*atelektase*|*infiltrat*|emfysem|*hernie|*fraktur*|*konkrement*|sten|*polyp*|*aneurisme*|*kateter|*dræn|*metastase*)]
  organ: [(nyre|nyren|nyrer|lever|leveren|milt|milten|aorta|*arterie*|choledochus|galdeblære*|pancreas|uterus|endometri*|ovarie*|prostata|testis|thyroidea|hjerte*|binyre*|<region>)]
  site: [(lever*|milt*|pleura*|mediastinal<t>)]
  region: [<region>]
  earlier: [<prior>, sammenlignet med, siden]
  guideline: [fleischner, retningslinje*, kriterier]
  plain: [(målende|størrelse*|diameter*|ca|cirka|op|nu|aktuelt|fortsat|ligger|beliggende|serie|billede|segment|pol|kvadrant|mod|subpleural<t>|undersøgelse|volumen|<axis>|<month>)]
fillers: sikker|sikre|væsentlig<t>|signifikant<t>|tegn|på|til|eller|nogen|yderligere
