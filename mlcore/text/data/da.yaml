# README.md explains each field. <name> stands for one of the sets; [ and ] for round brackets.
format: 1
name: Danish
code_page: cp1252
ordinals_take_a_stop: true
spellings: {oe: o, aa: a}
endings:
  {erne: "|e|er", ernes: "|e", rene: er|r, ene: "|e", ens: "|e", ets: "|e", mmer: m, mmet: m, mmen: m, ller: l, llen: l, tter: t, tten: t,
   pper: p, ppen: p, kker: k, kken: k, ede: et, ler: el|le|l, len: el|le|l, ret: er|re|r, rer: r|er|re, er: "|e", en: "|e", et: "|e",
   e: "", igt: ig, alt: al, aert: aer, ost: os, ivt: iv, ust: us, ort: or, ilt: il, nyt: ny, s: s|}
abbreviations: [f.eks, fx, eks, ca, evt, obs, pga, bl.a, dvs, jf, jvf, mhp, mht, iflg, ifm, ift, inkl, vs, dr, pt, kl, nr, sv.t, svt, sv, formentl, mul, tidl, p.g.a, m.h.p, el, rtg, mk]
final_abbreviations: [osv, etc, mv, m.v, m.m, cm, mm, ml, hø, ve, dxt, sin, bilat, sup, inf, ant, post, lat, us, i.a]
connectors:
  - (en|et|den|det|de|i|på|af|til|for|med|uden|ved|fra|om|over|under|efter|mod|omkring)
  - (og|eller|men|samt|hverken|der|som|at|er|kan|har|hvis|versus|højre|venstre|begge|nogen)
headings:
  indication:
    - (indikation|indikationer|henvisning|henvisningsårsag|henvisningsdiagnose|henvisningstekst|problemstilling|klinisk problemstilling|kliniske oplysninger|klinisk information|klinik|spørgsmål)
  history: [(anamnese|sygehistorie|tidligere sygdomme|historik|baggrund)]
  family: [(familieanamnese|dispositioner|familiær disposition|familiære dispositioner)]
  comparison:
    - (sammenligning|sammenlignet med|sammenholdt med|sammenligningsgrundlag|tidligere undersøgelse|tidligere undersøgelser)
  technique: [(teknik|metode|protokol|procedure|projektioner|undersøgelsesteknik)]
  findings: [(fund|beskrivelse|resultat|resultater|svar|røntgenbeskrivelse)]
  impression: [(konklusion|vurdering|diagnose|røntgendiagnose|rd|sammenfatning|resumé)]
  recommendation: [(anbefaling|anbefalinger|plan)]
heading_words:
  family: familie*|familiær*
  recommendation: anbefaling*
  indication: >-
    indikation*|*indikation|henvis*|*årsag|klinisk*|klinik|*problemstilling|spørgsmål|symptom*|begrundelse|*oplysninger|
    tentativ|indlæggelses*
  findings: fund
  impression: konklusion*
  history: "*anamnese|*historie"
  comparison: sammenligning*
  technique: "*teknik"
paired_organs: [mamma, bryst, lunge, side, nyre, aksil]
relatives: [mor, moder, fader, søster, bror, broder, datter, søn, moster, faster, tante, onkel, mormor, farmor, morfar, farfar, kusine, fætter, bedstemor, bedstefar]
relative_sentences:
  - Hendes mor havde {term}.
  - Patientens far blev behandlet for {term}.
  - Familiær disposition til {term}.
  - Søster med {term} som 45-årig.
  - "{term} hos moderen."
scale_cues:
  category: [(kategori|kategorier|klasse|klassifikation|score|grad|type|vurdering)]
  filler: [(samlet|endelig|acr|undersøgelse|mammografi|vurderet|klassificeret|som|side|korrekt)]
  past: [(tidligere|før|forrige|sidste|sidst|oprindeligt|initialt|fejlagtigt|ved en fejl)]
  from: [(fra|mod|i stedet for)]
  dated: [(var|siden|sidste år), (i|fra) (19*|20*)]
  now: [(er|fortsat|aktuel|ny), (sammenlignet|sammenholdt) med (tidligere|forrige|sidste)]
  same: [(uændret|uændrede|stationær|som tidligere|som før)]
  becomes: [(nu|aktuelt|i dag), (nedgraderet|opgraderet|nedgraderes|opgraderes|ændret|ændres|rettet|rettes) (|til), skal være]
  denial: [(ikke|ingen|uden)]
  supposed: ["(^|,|;|[) (hvis|såfremt)", ville]
  correction: [(tillæg|addendum|rettelse|korrektion|tilføjelse|tillægsbeskrivelse)]
  original: ["^ oprindelig beskrivelse (:|$)"]
  legend: [(forklaring|kategorier|skala)]
plan_cues:
  advice: [(anbefales|anbefalet|tilrådes|foreslås|planlægges|planlagt|indiceret|nødvendig|nødvendigt|påkrævet|bestilt|bør)]
  advice before: [(anbefaler|foreslår|kræver|henvises|indkaldes|behov for|indikation for|næste)]
  doubt: [(kan|bør|kunne) overvejes, (overvejes|eventuelt|evt)]
  doubt before: [overvej]
  condition: [(hvis|såfremt|ved behov)]
  refusal: [ikke (nødvendig|nødvendigt|indiceret|påkrævet), anbefales ikke, (unødvendig|aflyst)]
  refusal before: [(ikke|intet|ingen|uden) (behov|indikation|grund), kræver (ikke|ingen)]
  denial: [(ingen|uden|intet)]
  due:
    - (om|efter|inden for) (|ca) (<number>|en|et|to|tre|seks|tolv) (|<number>|til (<number>|seks)) (dage|uger|måned|måneder|mdr|år)
    - (årlig|årligt|årlige)
  done before: [(tidligere|forrige|sidste|seneste|denne|dette|dagens|aktuelle|på|siden|sammenlignet|sammenholdt|i forhold til)]
  done: [(viser|viste|er udført|blev udført), (fra|af) (|<number>) (|<number>) (19*|20*)]
  break: [(men|dog|ellers)]
  sequel: ["(*kontrol|kontrol*|opfølgning|follow up)"]
  study: [(ct|mr|pet|ultralyd|røntgen|mammografi|biopsi)]
sets:
  start: "^|:"
  end: $|,|;|]
  place: i|på|ved|efter|længere|mere|aktuelt|nu|over|basalt|apikalt
  sees: ses|sees|påvises|findes|genfindes|erkendes|identificeres|visualiseres|konstateres|observeres|fremstilles|bekræftes|foreligger|afgrænses
  seen: påvist|set|fundet|genfundet|synlig|synligt|synlige|til stede|tilstede|påviselig|påviseligt|påviselige|erkendt|bekræftet|konstateret|udført
  quite: "|helt|nu|sikkert|med sikkerhed|fuldstændig|fuldstændigt|fuldt|komplet|ganske|længere|mere|dog|aktuelt|endnu|siden|tydeligt|således"
  gone: forsvundet|svundet|fjernet|seponeret|resorberet|ophævet|væk|udtaget|trukket ud|opklaret|klaret op|gået helt tilbage|gået fuldstændig tilbage
  family: <relative>|moderen|moren|faderen|faren|søsteren|broderen|broren|datteren|sønnen|søstre|brødre|forældre|søskende
  change: ændring|ændringer|progression|regression|forværring|bedring|tiltagen|aftagen|vækst|øgning|tilvækst|reduktion
  degree: "|sikker|sikre|væsentlig|væsentlige|nævneværdig|betydende|signifikant|yderligere|tydelig"
  kins: mors|moders|moderens|morens|fars|faders|faderens|farens|søsters|søsterens|brors|broderens|brorens|datterens|sønnens
  back: genanlagt|udskiftet|erstattet|skiftet|omlagt|anlagt (igen|på ny)|gendannet|recidiveret|kommet igen
  number: 1*|2*|3*|4*|5*|6*|7*|8*|9*|0*
  distance: (|ca) (<number>|et par|få|nogle) (cm|mm|centimeter)
word_classes:
  answer: ja|nej|ingen|intet|positiv|negativ|j|n
  filler: >-
    der|er|ses|påvises|findes|påvist|set|synlig|synlige|tegn|sikre|sikker|nogen|noget|på|herpå|nu|helt|aktuelt|til|stede
  noun: >-
    *thorax|*tion|*tioner|*sion|*infiltrat|*infiltrater|*væske|*stase|*ødem|*fraktur|*frakturer|*ansamling|*atelektase|
    *pneumoni|*forandringer|*megali
  opener: ingen|lille|let|lettere|diskret|beskeden|moderat|uændret|højresidig*|venstresidig*
  continuation: eller|og|af|i|på|til|med|specielt|særligt|især|herunder
  aspect: >-
    ændring|vækst|progression|størrelse|størrelsen|del|delen|forløb|forløbet|forkalkning|komplikation|komplikationer|
    forskydning|dislokation|knæk|årsag|spids|spidsen|ende|enden|sidehul|sidehullet
  part: spids|spidsen
  novelty: ny|nyt|nye|nytilkom*|tilkom*|yderligere|andre
  length: "*mm|*cm|millimeter|centimeter"
  threshold: større|over
  procedure: >-
    ct|mr|ultralyd|kontrol|*biopsi|operation|*ektomi|*skopi|*centese|*behandling|anlæggelse|*drænage|*dræn|*kateter|*sonde|
    *anlæggelse
  limit: begræns*|sensitiv*|følsom*|vanskelig*|nedsat|nedsætter|hindre*|umuliggør|uegnet
  within: af|i|på
  holds: indeholder|viser|ses|har|med
  beside: over|projicer*|under|nær|tæt|bag|mod|fra|indvækst|cancer|primær|patient*|region*
  reporting: ses|påvises|findes|hjertet|cor|mediastinum|lungerne|uændret
  heading: >-
    undersøgelse|undersøgelsen|patient|patienten|information|diagnose|kontekst|relevant*|aktuel*|tekst|resumé|røntgen|læge|
    læges
  request: diagnose|information
  definite: den|det|kendte|højre*|venstre*
cues:
  negation before:
    - (ingen|intet|ikke|uden|hverken|aldrig|ej|heller ikke|benægter|nægter)
    - (ingen|intet|ikke|uden) (|sikre|sikkert|oplagte) (tegn|holdepunkt|holdepunkter|mistanke) (|på|for|til|om)
    - (ingen|ikke|uden) (tidligere|kendt med|kendt|ledsaget af)
    - fravær af
    - (fri|frie|negativ) for
    - der (<sees>|er) <quite> (|heller) ikke
    - der kan <quite> ikke <quite> <sees>
    - (udelukker|afkræfter|frem for|snarere end)
  negation after:
    - <sees> <quite> (|heller) (ikke|ej) <quite> <end>
    - kan <quite> ikke <quite> <sees> <end>
    - (|er|blev|var) ikke <quite> <seen> <end>
    - (er|blev|var) <quite> (|blevet) <quite> (<gone>|udelukket|afkræftet|fraværende)
    - (<gone>|udelukket|afkræftet|fraværende|negativ|negativt) (<end>|siden|i|på|ved)
    - (er|har) (helt|fuldstændig|fuldstændigt|fuldt|komplet) (regredieret|aftaget)
    - kan <quite> (udelukkes|afkræftes)
    - ": (nej|n|ingen|intet|0|ikke|ingen tegn) <end>"
    - (nej|ingen|intet) $
    - "? nej <end>"
    - er der (ikke|ingen) (|sikre) (tegn|holdepunkt|holdepunkter) (på|til|for) <end>
    - (|er) (|gået) i (fuld|fuldstændig|komplet) regression
    - (|er) (helt|fuldt|fuldstændig|fuldstændigt) (udtømt|dræneret|udfoldet)
    - (|er) (taget ud|ude) <end>
  negation either:
    - <sees> <quite> (|heller) ikke <quite> <place>
    - kan <quite> ikke <quite> <sees>
    - (|er|blev|var) ikke <quite> <seen>
    - (fjernet|seponeret)
  removal before:
    - (fjernelse|seponering|svind) af
    - (fuld|fuldstændig|komplet|total) (regression|resorption|opklaring) af
  negation next: [non]
  hedge before:
    - (mulig|muligt|mulige|muligvis|måske|formentlig|formentligt|formodentlig|formodet|formodede|sandsynlig|sandsynligt|sandsynligvis|antagelig|antageligt|tvivlsom|tvivlsomt|eventuel|eventuelt|evt|obs|mistænkt)
    - (mistanke om|mistanke på|suspekt for|suspekte for|mistænkelig for|mistænkeligt for|mulighed for|tyder på|tydende på|tyde på|differentialdiagnostisk)
    - (kan|kunne) (|også|godt|dog|evt|muligvis) (repræsentere|være|skyldes|dreje sig om|ligne|passe med|være forenelig med)
    - (forenelig|foreneligt|forenelige) med
    - (kan|kunne) (|man) <quite> ikke <quite> udelukke
    - (der|det) kan <quite> ikke <quite> udelukkes
    - (udelukker ikke|svært at udelukke|vanskeligt at udelukke|man mistænker|der mistænkes)
    - (der|det) kan <quite> ikke <quite> (udelukkes|afvises) (|,) at (|der er|der foreligger|det er)
    - (|er) (uklart|usikkert|ikke sikkert|tvivlsomt|svært at (sige|afgøre)|kan ikke afgøres) (|,) (om|at|hvorvidt) (|der er)
  hedge after:
    - (|kan|kunne) <quite> ikke <quite> (udelukkes|afvises|afkræftes)
    - (|er) ikke <quite> (udelukket|afkræftet)
    - (er|synes|virker) (|mest|mindre|meget|også) (mulig|muligt|sandsynlig|sandsynligt|tvivlsom|tvivlsomt|usikker|usikkert|usandsynlig|en mulighed)
    - (mistænkes|formodes|må overvejes|kan overvejes)
    - (obs|obs pro|mulig|muligt|mistænkt) $
    - "? (|]) $"
    - er (|også) en (|anden) (mulighed|differentialdiagnose)
  hedge either: [(versus|vs|dd)]
  hedge beside: [eller, og/eller, "?"]
  hypothetical before:
    - (hvis|såfremt|dersom|i tilfælde af|ved tegn på|ved symptomer på|ved mistanke om|ved fortsat|ved vedvarende)
    - (for at|mhp at|med henblik på at) (udelukke|afkræfte|forebygge|undgå|påvise)
    - (til|mhp|for) udelukkelse af
    - (mhp|med henblik på|risiko for|screening for|forebyggelse af|planlagt|planlagte|forud for|henvises til|afventer|der anbefales)
    - (ved (udvikling af|nytilkommen|nytilkomne|recidiv af)|^ skulle)
    - (sensitivitet|følsomhed|sensitiv|følsom|uegnet) (for|til|over for) (|påvisning af|at påvise)
    - kan (skjule|overse|maskere)
    - (normalt|normal) ... udelukker ikke
  hypothetical after:
    - (anbefales|planlægges|tilrådes|foreslås|er planlagt|er indiceret|bør udføres)
    - (|bør|må|skal) udelukkes
    - ": (ikke vurderet|ikke relevant|kan ikke vurderes)"
  relative before:
    - (<family>|(patientens|hendes|hans|pts|^|:) far)
    - (familiær disposition|familiært disponeret|familieanamnese|disponeret til|disponeret for)
    - <start> (hos <family>|i familien)
    - <kins>
  relative after: [hos (|patientens|hendes|hans|sin|en) (<family>|far), i familien, "[ (<family>|far)"]
  patient:
    - (patienten|pt|hun|han) (|har|er) selv
    - (,|og) patienten
  historical before:
    - (tidligere|gammel|gammelt|gamle|ældre|følger efter|sequelae efter|status efter|anamnese med|ophelet|ophelede)
  historical after:
    - (i|[) (19*|20*)
    - (år|måneder) siden
    - (som barn|i barndommen|af ældre dato)
  relative aside:
    - (på grund af|pga|grundet) (|patientens|hendes|hans) <kins>
  ongoing:
    - (vokser|tiltager|persisterer|progredierer|forværres)
  pseudo:
    - ikke (kun|blot|alene|ændret|tiltaget|aftaget)
    - (uden tvivl|uden kontrast|uden iv kontrast)
    - (|er) <quite> (ikke|delvis|delvist|næsten|stort set|nærmest) <quite> (|blevet) (<gone>|regredieret)
    - (delvis|delvist|næsten) (|fuld|fuldstændig|komplet) (regression|svind|fjernelse) af
    - (ikke <seen> tidligere|ikke tidligere <seen>|sås ikke)
    - (ledsaget af|ifølge) (|sin) <family>
    - (fra|siden|som|med|end) tidligere
    - "? ja"
    - ikke (forskudt|forskudte|disloceret|dislocerede|forkalket|forkalkede|småcellet)
    - (|[) (ja|j) / (nej|n) (|])
    - (|er) trukket ud (til|med|<distance>)
  turn:
    - (men|dog|derimod|imidlertid|bortset fra|fraset|udover|ud over|undtagen|selvom|selv om|trods|mens|til gengæld|i øvrigt)
    - (fund|forandringer|abnormt|andet) end
  stop:
    - (ingen|uden|ikke|eller) (|tegn på) <degree> <change> (af|i)
    - uden <degree> <change> (ses|findes|genfindes|persisterer)
    - (med|fordi|pga|på grund af|grundet|som følge af|hvilket)
    - (og|,) der (er|<sees>)
    - (årsag til|forklaring på)
    - (|der (<sees>|er)) <quite> ikke (|sket|tilkommet|set) (|nogen|tegn på) <degree> <change> (af|i)
    - (begrænset|vanskeliggjort|vanskeliggøres|skjult) af
    - (og|samt) anlæggelse af
  shield:
    - (i|ved|langs) (den|det|de)
    - (omkring|siden|under|langs|svarende til)
    - (kontrol|opfølgning|udredning|biopsi|vurdering) af
    - af (den|det|de)
  or: [eller, og/eller, el, ", eller", /]
  and: [og, ", og", samt, +]
  affirmer:
    - (lille|små|let|lette|lettere|diskret|diskrete|beskeden|moderat|svær|udtalt|udtalte|minimal|sparsom|lidt|flere|multiple)
    - (uændret|uændrede|fortsat|stadig|kendt|kendte|tiltagende|aftagende|kun|normal|normalt)
  describer: [(en|et|den|det), tidligere (beskrevne|påviste|sete)]
  verb: [(er|var|ses|findes|måler|persisterer|har)]
  arrival: [(ny|nyt|nye|nytilkom*|tilkom*|udvikling|tiltagende)]
  undoing:
    - (og|men|,) (|er) (|siden|efterfølgende|nu) (|blevet) <back>
    - (og|,) (|der er) (anlagt|indlagt) (en ny|et nyt) <end>
    - (og|,) (en ny|et nyt|ny|nyt) (|er) anlagt
  weighing before:
    - overvej
  looking:
    - (påvisning|vurdering|vurderingen|påvisningen|detektion|udelukkelse) af
  occasion:
    - (efter|status efter)
  caveat:
    - kan (|let) (overses|være (skjult|skjulte|okkult|okkulte|usynlig|usynlige))
  left: [(venstre|venstresidig|venstresidigt|venstresidige|ve|sinister|sinistra|lingula)]
  right: [(højre|højresidig|højresidigt|højresidige|hø|dxt|dexter|dextra|mellemlappen)]
  both: [(bilateral|bilateralt|bilaterale|bilat|begge|dobbeltsidig|dobbeltsidigt|dobbeltsidige)]
  other side: [(kontralateral|kontralateralt|modsidig|modsidige|modsatte side)]
