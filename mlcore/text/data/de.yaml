# README.md explains each field. <name> stands for one of the sets; [ and ] for round brackets.
format: 1
name: German
code_page: cp1252
capitalises_nouns: true
ordinals_take_a_stop: true
spellings: {ae: a, oe: o, ue: u}
endings:
  {ungen: ung, sses: ss, ssen: ss, sse: ss, ss: ss, nisse: nis, thoraces: thorax, ien: ie|ium, ern: "|er", en: "|e|um|us|a", em: "|em",
   er: "|er", es: "|e", e: "", ln: l, li: lus, s: ""}
abbreviations: [z.b, v.a, z.n, d.h, u.a, i.s, i.s.e, i.v, a.e, i.r, z.t, u.u, bzw, ca, dr, prof, vs, ggf, evtl, vgl, bzgl, inkl, sog, mögl, whs, wahrsch, vd, verd, zust, pat, bek, ausgepr, dd, st, st.p, chron, path, pathol, pulm, kl, gr, diskr]
final_abbreviations: [usw, etc, cm, mm, ml, re, li, bds, bilat, lat, med, ant, post, sup, inf, o.b, p.a, a.p, max]
connectors:
  - (der|die|das|des|dem|den|ein|eine|einer|eines|einem|einen|kein|keine|keinen|keiner|keines|keinem)
  - (dd|in|im|am|an|auf|für|mit|ohne|von|vom|zu|zum|zur|bei|beim|nach|über|unter|durch|und|oder|sowie|weder|noch|aber|als|versus)
  - (recht|link|beid|klein|groß|größer|frisch|umschrieben|pneumonisch|pulmonal|relevant|sicher|eindeutig|suspekt|bekannt|gering|deutlich|akut|fokal)(e|er|es|en|em)
headings:
  indication:
    - (indikation|rechtfertigende indikation|fragestellung|klinik|klinische angaben|klinische information|klinische fragestellung|zuweisung|überweisungsgrund)
    - klinik( und |/|, )fragestellung
  history: [(anamnese|vorgeschichte|eigenanamnese|vorerkrankungen|krankengeschichte)]
  family: [familienanamnese]
  comparison: [(vergleich|voruntersuchung|voruntersuchungen|voraufnahme|voraufnahmen|vergleichsuntersuchung|vorbefund)]
  technique: [(technik|untersuchungstechnik|methode|methodik|protokoll|aufnahmetechnik)]
  findings: [(befund|befunde|beschreibung|ergebnis|ergebnisse), befund( und |/)beurteilung]
  impression: [(beurteilung|zusammenfassung|fazit|diagnose|diagnosen|schlussfolgerung|gesamtbeurteilung)]
  recommendation: [(empfehlung|empfehlungen|procedere|prozedere)]
heading_words:
  family: familie*|familiär*
  recommendation: "*empfehlung|empfehlungen"
  indication: >-
    *indikation|*fragestellung|frage|klinik|klinisch*|zuweis*|überweis*|einweis*|anforderung*|*grund|*anlass|symptom*|
    beschwerden|verdachtsdiagnose|aufnahmediagnose|arbeitsdiagnose
  findings: befund|befunde
  impression: "*beurteilung"
  history: "*anamnese|anamnestisch*|vorgeschichte"
  comparison: vergleich*
  technique: "*technik"
paired_organs: [Mamma, Brust, Lunge, Seite, Niere, Axilla]
relatives: [Mutter, Vater, Schwester, Bruder, Tochter, Sohn, Tante, Onkel, Großmutter, Großvater, Oma, Opa, Cousine, Cousin, Nichte, Neffe, Ehemann, Ehefrau]
relative_sentences:
  - Die Mutter hatte {term}.
  - Der Vater wurde wegen {term} behandelt.
  - "{term} in der Familie."
  - Schwester mit {term} im Alter von 45 Jahren.
  - "{term} bei der Mutter."
scale_cues:
  category: [(kategorie|kategorien|kat|klasse|klassifikation|score|grad|stufe|typ|beurteilung|einstufung)]
  filler: [(gesamt|insgesamt|acr|untersuchung|mammographie|befund|eingestuft|klassifiziert|bewertet|als|nach|auf|seite|korrekt<e>)]
  past: [(zuvor|vorher|früher|vormals|ehemals|bisher|initial|ursprünglich|zuletzt|voruntersuchung|vorbefund|vorbefundlich|irrtümlich|fälschlich*|versehentlich)]
  from: [(von|statt|anstatt|anstelle)]
  dated: [(war|waren|damals|vorjahr), (vom|von|im) (|<number>) (19*|20*)]
  now: [(ist|sind|bleibt|weiterhin|aktuelle|neu), (vergleich|gegenüber) (|zur|der|zum|dem) (voruntersuchung|vorbefund)]
  same: [(unverändert|konstant|wie zuvor) (|zur voruntersuchung|zum vorbefund)]
  becomes: [(jetzt|nun|nunmehr|aktuell|heute), (herabgestuft|hochgestuft|heraufgestuft|herabstufung|höherstufung|korrigiert|geändert) (|auf|zu), richtig ist]
  denial: [(kein|keine|nicht|ohne)]
  supposed: ["(^|,|;|[) (falls|wenn|sofern)", (wäre|würde)]
  correction: [(nachtrag|addendum|korrektur|berichtigung|nachbefund|befundkorrektur)]
  original: ["^ (originalbefund|ursprünglicher befund) (:|$)"]
  legend: [(legende|kategorien|skala)]
plan_cues:
  advice: [(empfohlen|empfehlenswert|angeraten|ratsam|indiziert|erforderlich|notwendig|nötig|geplant|vorgesehen|sinnvoll|anzuraten|erbeten|erfolgen|empfehlung)]
  advice before: [(empfehle|empfehlen|bitte|sollte|nächste)]
  doubt: [(erwägen|erwogen|ggf|gegebenenfalls|eventuell|evtl|optional|fakultativ|könnte|kann)]
  condition: [(falls|wenn|sofern|bei bedarf)]
  refusal: [nicht (|mehr|zwingend) (erforderlich|notwendig|nötig|indiziert|empfohlen), (entbehrlich|verzichtet|abgelehnt)]
  refusal before: [keine (indikation|notwendigkeit)]
  denial: [(kein|keine|ohne)]
  due:
    - (in|nach) (|ca|etwa) (<number>|einem|zwei|drei|sechs|zwölf) (|<number>|bis (<number>|sechs)) (tagen|wochen|monat|monaten|jahr|jahren)
    - (jährlich*|kurzfristig*)
  done before: [(letzt<e>|vorherig<e>|früher<e>|heutig<e>|aktuell<e>|dies<e>|auswärtig<e>|im|in der|seit|gegenüber|vergleich|verglichen|z n|zustand nach)]
  done: [(zeigt|zeigte|ergab|erfolgte|wurde durchgeführt|vom|unauffällig), (von|aus) (19*|20*)]
  break: [(aber|jedoch|ansonsten)]
  sequel: ["(*kontrolle|nachsorge|wiedervorstellung|follow up)"]
  study: [(ct|mrt|pet|sonographie|röntgen|mammographie|biopsie)]
sets:
  number: 1*|2*|3*|4*|5*|6*|7*|8*|9*|0*
  start: "^|:"
  end: $|,|;|]
  e: "|e|er|es|en|em"
  seen: >-
    nachweisbar|abgrenzbar|erkennbar|sichtbar|darstellbar|vorhanden|nachzuweisen|abzugrenzen|zu erkennen|zu sehen|
    nachgewiesen|dargestellt|gesehen|festzustellen|feststellbar|festgestellt|fassbar|detektierbar|ersichtlich|bestätigt|
    bestätigen|nachweisen|abgrenzen|erkennen|darstellen|feststellen|tastbar|evident|zur darstellung|aufgetreten|einliegend|
    durchgeführt|erfolgt|objektivierbar|zu finden|gefunden|belegt|auszumachen
  quite: >-
    |sicher|mehr|eindeutig|vollständig|ganz|gänzlich|völlig|komplett|weiterhin|aktuell|mit sicherheit|mit letzter sicherheit|
    definitiv|jedoch|letztlich|zwischenzeitlich|inzwischen
  gone: entfernt|gezogen|zurückgebildet|rückgebildet|verschwunden|resorbiert|abgeklungen|aufgelöst|explantiert|ausgeheilt
  family: <relative>|eltern|geschwister|schwestern|vaters|bruders
  change: zunahme|abnahme|änderung|veränderung|befundänderung|progredienz|progress|progression|größenzunahme|größenprogredienz|größenänderung|rückbildung|besserung|verschlechterung|dynamik|wachstum|regredienz|dislokation|lageänderung|befundwandel
  degree: "|wesentlich<e>|signifikant<e>|relevant<e>|eindeutig<e>|weiter<e>|sicher<e>|nennenswert<e>"
  back: >-
    ersetzt|gewechselt|ausgetauscht|
    (neu|wieder|erneut) (angelegt|eingelegt|platziert|eingebracht|gelegt|aufgetreten|nachgelaufen)
word_classes:
  answer: ja|nein|kein|keine|keiner|keines|keins|positiv|negativ|vorhanden|j|n
  filler: >-
    es|ist|sind|liegt|besteht|vor|sich|zeigt|findet|nachweis|anhalt|hinweis|zeichen|nachweisbar|abgrenzbar|erkennbar|
    sichtbar|vorhanden|sicher<e>|eindeutig<e>|relevant<e>|aktuell|mehr|beidseits|bds|dafür|hierfür|vollständig|inzwischen
  noun: >-
    *thorax|*erguss|*ergüsse|*infiltrat|*infiltrate|*stauung|*ödem|*fraktur|*frakturen|*atelektase|*pneumonie|*herd|*herde|
    *megalie|*raumforderung|*verschattung|nachweisbar|abgrenzbar
  opener: kein|keine|klein<e>|gering<e>|diskret<e>|deutlich<e>|mäßig<e>|schmal<e>|unverändert<e>
  continuation: oder|noch|und|sowie|von|im|in|mit|insbesondere|speziell
  aspect: >-
    änderung|zunahme|größe|anteil|teil|verlauf|verkalkung|komplikation|komplikationen|dislokation|knick|abknickung|fehllage|
    ursache|*spitze|ende|ruptur
  part: spitze
  novelty: neu|neu<e>|weiter(e|er|en|es)|zusätzlich<e>|ander<e>
  length: "*mm|*cm|millimeter*|zentimeter*"
  threshold: größer|über|mehr
  procedure: ct|mrt|*kontrolle|*biopsie|operation|*ektomie|*skopie|*punktion|*therapie|*anlage|*drainage|*katheter|*sonde
  limit: eingeschränkt*|einschränk*|schränkt|limitier*|sensitiv*|erschwer*|unzureichend*
  within: des|der|im|in|von
  holds: enthält|zeigt|mit|findet
  beside: über|projektion|projizier*|unter|neben|angrenzend*|hinter|infiltrier*|karzinom|primär*
  reporting: zeigt|zeigen|findet|nachweisbar|abgrenzbar|herz|mediastinum|zwerchfell|unverändert
  heading: >-
    untersuchung|patient|patientin|angabe|angaben|information*|diagnose*|kontext|relevant*|aktuell*|rechtfertigend*|
    medizinisch*|radiologisch*|daten
  request: diagnose*|angabe*|information*
  definite: der|die|das|bekannt<e>|rechts|links
cues:
  negation before:
    - (kein<e>|keinerlei|ohne|weder|nie|niemals|verneint|fehlend<e>|fehlen von|frei von|negativ für)
    - (kein<e>|ohne) (|sicher<e>|eindeutig<e>) (nachweis|anhalt|hinweis|hinweise|zeichen|anzeichen|verdacht|anhaltspunkt) (|für|auf|von)
    - (kein<e>|ohne) (bekannt<e>|zustand nach|z n)
    - nicht (|mehr) (um|für|im sinne|mit|von|typisch für|verdächtig auf|suspekt auf)
    - ausschluss
    - (entfernte|entfernter|entferntes|entfernten|gezogene|gezogener|gezogenen)
    - (spricht|sprechen) gegen
    - mit kein<e>
    - (kein<e>|ohne) (rezidiv|wiederauftreten|darstellung|residuen) (|des|der)
    - ^ nicht <quite> <seen>
    - nichts (spricht|deutet)
  negation after:
    - nicht <quite> <quite> <seen>
    - nicht (|mehr) (vor|<end>)
    - (<gone>|ausgeschlossen|auszuschließen|ausschließen|verneint)
    - (vollständig|komplett) (regredient|rückläufig)
    - (fehlt|fehlen|negativ)
    - ": (nein|n|keins|kein<e>|0|kein nachweis|kein anhalt|kein hinweis|ohne nachweis) <end>"
    - (nein|kein<e>) $
    - kein<e> (|sicher<e>) (anhalt|hinweis|hinweise|nachweis|anhaltspunkt) <end>
    - "? nein <end>"
    - (findet|finden|zeigt|zeigen) sich <quite> nicht <quite> (im|in|auf)
    - nicht mehr ein <end>
    - (konnte|konnten) <quite> ausgeschlossen werden
    - (vollständig|komplett) (drainiert|entlastet|abpunktiert|entfaltet)
  removal before:
    - (entfernung|zug|explantation) (|von|des|der|eines|einer)
    - (vollständig<e>|komplett<e>) (rückbildung|regredienz|resorption|remission) (|von|des|der)
  negation next: [nicht]
  hedge before:
    - (möglich<e>|möglicherweise|wahrscheinlich<e>|vermutlich<e>|fraglich<e>|eventuell<e>|evtl|vielleicht|mutmaßlich<e>|am ehesten|a e|wohl|whs|mögl)
    - (verdacht auf|v a|vd a|verd a|verdächtig auf|suspekt auf|suspekt für|hinweisend auf|vereinbar mit|passend zu|differentialdiagnostisch|differenzialdiagnostisch)
    - (könnte|könnten|dürfte)
    - nicht <quite> (auszuschließen|ausgeschlossen|ausschließbar) (ist|sind|werden kann)
    - nicht <quite> auszuschließend<e>
    - kein <quite> (|sicherer) ausschluss
    - (kann|können) (|auch) (einer|einem|ausdruck|zeichen)
    - (kann|könnte) (|es) sich (|auch|hierbei|dabei) um
    - (|ist|bleibt) (unklar|nicht sicher|nicht klar|unsicher|fraglich|schwer zu sagen) (|ist) (|,) (ob|dass)
  hedge after:
    - nicht <quite> <quite> (auszuschließen|ausgeschlossen|ausschließbar|ausschließen)
    - (|ist|sind|erscheint) (möglich|wahrscheinlich|fraglich|denkbar|unwahrscheinlich|unsicher|vereinbar) (<end>|ist|sind)
    - (vermutet|zu vermuten|anzunehmen|zu diskutieren|zu erwägen|in betracht|in frage|infrage)
    - "? (|]) $"
    - (könnte|könnten|kann|können|dürfte) (vorliegen|bestehen|vorhanden sein)
    - (sollte|sollten|muss|müsste) <quite> ausgeschlossen werden
    - (ist|wäre) (|auch) eine (|weitere|andere) (möglichkeit|differentialdiagnose|differenzialdiagnose)
  hedge either: [(versus|vs|dd)]
  hedge beside: [oder, und/oder, "?"]
  hypothetical before:
    - (falls|wenn|sofern|sollte|sollten|im falle|im fall)
    - bei (zeichen|anzeichen|auftreten|symptomen|klinischem verdacht|anhaltend<e>)
    - (zum|zwecks) (|sicheren|weiteren) (ausschluss|nachweis)
    - (, um|frage nach|risiko|gefahr|zur vermeidung|zur prophylaxe|screening auf|geplante|geplanter|geplanten|vor geplant<e>|wir empfehlen|empfehle|indikation zur|indikation zum)
    - ^ bei verdacht auf
    - (sensitivität|sensitiv|ungeeignet) (für|bezüglich|zum nachweis)
  hypothetical after:
    - (empfohlen|empfehlenswert|geplant|vorgesehen|angeraten|indiziert|ratsam|erforderlich|abgelehnt|terminiert)
    - ": (nicht (beurteilbar|beurteilt|untersucht)|entfällt)"
  relative before:
    - <family> (|des patienten|der patientin)
    - (familienanamnese|familienanamnestisch|familiär<e> (belastung|vorbelastung)|mütterlicherseits|väterlicherseits)
    - <start> (bei der <family>|beim <family>|in der familie)
  relative after:
    - (bei|beim|der|des) (|der|ihrer|seiner|einer|dem|ihrem|seinem) <family>
    - in der (familie|familienanamnese)
    - "[ <family>"
  patient:
    - (patientin|patient|sie|er) selbst
    - (,|und) (die patientin|der patient|bei der patientin|beim patienten)
  historical before:
    - (zustand nach|z n|zn|zust n|status nach|st p|status post|anamnestisch|alt<e>|älter<e>|früher<e>|stattgehabt<e>|abgelaufen<e>|ehemalig<e>)
  historical after: [(19*|200*|201*|202*), vor ... (jahren|monaten), (in der (vorgeschichte|anamnese|kindheit))]
  ongoing:
    - (wächst|zunimmt|persistiert|fortbesteht)
  pseudo:
    - nicht (nur|verändert|zugenommen|abgenommen|progredient)
    - (ohne kontrastmittel|ohne km|ohne zweifel|kein zweifel|triple negativ)
    - (nicht|teilweise|partiell|fast|nahezu|weitgehend|unvollständig|kaum|etwas|leicht|deutlich) <quite> (<gone>|regredient)
    - (fast|nahezu) (vollständig<e>|komplett<e>) (rückbildung|regredienz|resorption)
    - (zuvor|vorher|in der voruntersuchung|in der voraufnahme) (|noch) nicht <seen>
    - (in begleitung|laut|angaben) (|der|des) <family>
    - (cm|mm) entfernt
    - (kann|sollte|muss) (entfernt|gezogen) werden
    - "? ja"
    - (ändert|verändert|bessert|vergrößert|verkleinert) sich nicht
    - (|[) (ja|j) / (nein|n) (|])
    - (*cm|*mm|zentimeter|stück) (|weit) gezogen
    - um ... (*cm|*mm|zentimeter) gezogen
  turn:
    - (aber|jedoch|allerdings|dagegen|hingegen|sondern|außer|abgesehen von|bis auf|trotz|obwohl|während|ansonsten|sonst|dafür|wohl aber)
  stop:
    - (kein<e>|ohne|oder) <degree> <change> (des|der|von|vom)
    - (mit|bei|wegen|aufgrund|infolge|weil|da)
    - (und|,) es
    - ursache (des|der|für)
    - (eingeschränkt|erschwert|überlagert) durch
    - (und|sowie) (anlage|neuanlage|einlage)
  shield:
    - (im|in der|in dem|innerhalb|am|an der|um den|um das|um die|im bereich|entlang|neben|seit)
    - (kontrolle|verlaufskontrolle|abklärung|biopsie|punktion|beurteilung) (des|der)
    - (des|der)
  or: [oder, noch, und/oder, bzw, ", oder", /]
  and: [und, sowie, +]
  affirmer:
    - (klein<e>|gering<e>|geringgradig<e>|diskret<e>|leicht<e>|mäßig<e>|deutlich<e>|ausgeprägt<e>|minimal<e>|schmal<e>|mehrere|multiple)
    - (unverändert<e>|bekannt<e>|weiterhin|persistierend<e>|konstant<e>|stabil<e>|zunehmend<e>|regredient<e>|progredient<e>|nur|lediglich|normal<e>)
  describer: [(ein|eine|das|die), (vorbeschrieben<e>|vorbestehend<e>|vorbekannt<e>)]
  verb: [(ist|sind|war|besteht|bestehen|zeigt|zeigen|findet|finden|persistiert|misst|hat)]
  arrival: [(neu|neu<e>|auftreten|entwicklung|zunehmend<e>|erneut|erneut<e>)]
  undoing:
    - (und|aber|,) (|ist|wurde) (|anschließend|dann|inzwischen) <back>
    - und durch ... ersetzt
    - (um|bis) ... (*cm|*mm|zentimeter)
  looking:
    - (nachweis|beurteilung|beurteilbarkeit|detektion|erkennung) (von|eines|einer|bezüglich|hinsichtlich)
  occasion:
    - (nach|zustand nach|z n|status nach)
  caveat:
    - (kann|können) ... (übersehen werden|okkult sein|okkult bleiben|entgehen|verborgen bleiben|maskiert sein)
  left: [(links|link<e>|linksseitig<e>|li|lingula)]
  right: [(rechts|rechte|rechter|rechtes|rechten|rechtem|rechtsseitig<e>|re|mittellappen)]
  both: [(beidseits|beidseitig<e>|beiderseits|bds|bilateral<e>|beide|beiden|beider)]
  other side: [(kontralateral<e>|gegenseite|gegenseitig<e>)]
