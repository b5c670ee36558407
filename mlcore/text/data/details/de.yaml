# ../README.md explains each field. <n> stands for a number with its unit, and <date> for a date.
format: 1
plurals: [e, en, ien]
singulars: [yste, ase, asse, ie, knoten]
units:
  mm: [Millimeter(|n)]
  cm: [Zentimeter(|n)]
  days: [Tag(|e|en)]
  weeks: [Woche(|n)]
  months: [Monat(|e|en|s), Mon]
  years: [Jahr(|e|en|es)]
  HU: [HE, Hounsfield-Einheiten]
  "%": [Prozent]
times: [mal]
numbers:
  {ein: 1, einem: 1, einer: 1, eines: 1, zwei: 2, drei: 3, vier: 4, fünf: 5, sechs: 6, sieben: 7, acht: 8, neun: 9, zehn: 10, zwölf: 12,
   achtzehn: 18, einem halben: 0.5}
periods: {12: [jährlich*, jahreskontrolle], 6: [halbjährlich*, halbjahreskontrolle], 3: [vierteljährlich*]}
sets:
  e: "|e|em|en|er|es"
  about: "|ca|circa|etwa|bis|bis zu|max|maximal|knapp|gut|noch|nur"
  prior: voruntersuchung|voraufnahme*|vorbefund|vu|vor ct|vorstudie
  before: zuvor|vorher|vormals|früher|initial|ehemals|vorbefundlich|damals|zuletzt
  month: januar|februar|märz|april|mai|juni|juli|august|september|oktober|november|dezember
  bit: gering<e>|geringfügig<e>|leicht<e>|deutlich<e>|diskret<e>|minimal<e>
  lesion: läsion|läsionen|herd|herde|struktur|verdichtung*|verschattung*|befund|formation|areal
  axis: länge|breite|höhe|tiefe|längsdurchmesser|querdurchmesser|kurzachse|längsachse|kraniokaudal|lang|breit
  region: "*lappen|lunge|mamma|brust|axilla|seite"
values:
  side left: [links, link<e>, linksseitig<e>, li, lol, lul, lingula*, links(basal|apikal)<e>, links(pulmonal|hilär|thorakal|axillär)<e>]
  side right: [rechts, recht(e|em|en|er|es), rechtsseitig<e>, re, rol, rul, (|rechten) mittellappen*, rechts(basal|apikal)<e>, rechts(pulmonal|hilär|thorakal|axillär)<e>]
  side both:
    - (beidseits|beidseitig<e>|beiderseits|bds|bilateral<e>|bipulmonal<e>|bibasal<e>|biapikal<e>|beider|beiden)
    - (rechts|links) (mehr|größer|stärker|ausgeprägter) als (rechts|links)
    - (rechts|links)(betont|führend)<e>
    - (rechts|links) (betont|führend)
  zone upper: [(*oberlappen*), oberfeld*, oberpol*, obergeschoss*, ober(e|em|en|er|es), ober (und|oder), ol, rol, lol]
  zone middle: [(|rechten) mittellappen*, mittelfeld*, mittelgeschoss*, mittleren drittel, mittel (und|oder)]
  zone lower: [(*unterlappen*), unterfeld*, unterpol*, untergeschoss*, unter(e|em|en|er|es), ul, rul, lul]
  zone lingula: [lingula*]
  zone base: [(*basal<e>), lungenbasis, basis]
  zone apex: [(*apikal<e>), apex, lungenspitze*]
  degree borderline: [grenzwertig<e>]
  degree mild: [leicht<e>, leichtgradig<e>, geringgradig<e>, diskret<e>, mild<e>, minimal<e>, gering<e>]
  degree small: [klein<e>, winzig<e>, schmal<e>]
  degree moderate: [mäßig<e>, mäßiggradig<e>, mittelgradig<e>, moderat<e>, mittelgroß<e>]
  degree large: [groß<e>, ausgedehnt<e>, massiv<e>]
  degree severe: [schwer<e>, schwergradig<e>, hochgradig<e>, ausgeprägt<e>, deutlich<e>]
  change new: [neu<e>, neuaufgetreten<e>, neuauftreten]
  change larger: [(|<bit>) (*progredient<e>|*progredienz|*zunahme|zunehmend<e>|zugenommen|gewachsen|*wachstum|größer geworden|größenprogress), (ist|jetzt|<bit>) größer]
  change smaller: [(|<bit>) (*regredient<e>|*regredienz|*abnahme|abnehmend<e>|abgenommen|*rückläufig<e>|verkleinert<e>|kleiner geworden|rückgang), (ist|jetzt|<bit>) kleiner]
  change stable: [(*konstant<e>), (*konstanz), unverändert<e>, (*stabil<e>), idem, stationär<e>, gleich groß]
  change resolved: [(vollständig<e>|komplett<e>) (regredient|rückläufig|rückbildung), zurückgebildet, verschwunden, nicht mehr]
  changed: [(*änderung), verändert, (*dynamik), befundwandel]
  denial: [kein<e>, nicht, ohne, weder]
  nothing:
    - (link<e>|recht<e>) (ventrikel*|vorhof*|herzkammer)
    - (dichtezunahme|signalzunahme|dichteabnahme|schädelbasis|ober<e> norm*)
    - <n> (groß<e>)
    - (ausschluss|beurteilung|bei|falls) (|einer|eines|der|von) (*progredienz|*wachstum|*zunahme|*konstanz)
amounts:
  earlier:
    - (<before>|<prior>|vs|versus|gegenüber|maß|statt) (|:|,) (|<date>) (|:) (|noch|mit) <about> <n>
    - "<n> (<before>) ($|,|;|])"
    - <n> (in der|bei der|im) <prior>
    - <n> (am|im|vom) (<date>|<month>)
    - "<date> (|:|,) <about> <n>"
  past: [(war|betrug|vorbeschrieben<e>|bekannt<e>) <about> <n>]
  now: [(jetzt|aktuell|nun|heute|nunmehr) (|mit|:) <about> <n>]
  axis: [<n> (|in der|im) <axis>, <axis> (|von|:) <n>]
  mean: [(mittlerer durchmesser|im mittel|gemittelt) (|von|:) <n>]
  bound: [(kleiner|größer|weniger|mehr) als <n>, (unter|über|ab|mindestens) <n>]
  aside:
    - <n> (oberhalb|unterhalb|vor|hinter|entfernt|alt<e>|abstand|mamillenabstand|schichtdicke|schichten|uhr)
    - <n> (kranial|kaudal|proximal|distal|dorsal|ventral|lateral|medial) (der|des|von|vom)
    - <n> (von der|vom|zur|zum|über der|über dem|unter der|unter dem)
    - (*abstand|schichtdicke|seit|vor|um|norm|normal|normwert|referenz|*verlagerung) (|von|:|bis) <about> <n>
    - (serie|bild|ima|schicht|segment|level|station|grad|typ|rads|nicht) <n>
  kept: [<n> (vom <date>|zur <prior>)]
marks:
  and: [und, sowie, +]
  or: [oder, bzw, /, dd]
  with: [mit, enthält]
  turn: [aber, jedoch, während]
  means: [vereinbar mit, passend zu, im sinne, entsprechend, verdächtig auf, am ehesten, a e]
  at: [in, im, am, an, der, des, auf, neben, von, vom, zum, zur, bei]
  to: [auf, bis]
  ranging: [zwischen, bis]
  moving: [auf]
  measures: [misst, messen, ist, sind, beträgt]
  same: [er, sie, es, dies(e|er|es) (|<lesion>), (der|die) <lesion>]
  article: [(ein|eine|einen)]
  definite: [der, die, das, des, dies<e>, bekannt<e>, vorbeschrieben<e>, vorbekannt<e>]
  another: [weiter(e|em|en|er|es), zweit<e>, dritt<e>, ander<e>, zusätzlich<e>, übrig<e>]
  member: [größt<e>, (der|die) (größere|kleinere|erste), einer, dominant<e>]
  all: [beide, alle, jeweils]
  respectively: [bzw, beziehungsweise]
  lesion: [<lesion>]
  part: [(*anteil*), (*komponente*), wand, septum, septen, lumen, hals]
  thing: [(*lymphknoten|*zyste|*zysten|*raumforderung*|*rundherd*|*knoten|*om|*ome|*erguss|*ergüsse|pneumothorax|*atelektase*|*infiltrat*|*emphysem|*hernie|*fraktur*|*konkrement*|*stein|*steine|*polyp*|*aneurysma|*katheter|*drainage|*metastase*|*tumor*|*megalie)]
  organ: [(niere|nieren|leber|milz|aorta|*arterie|truncus|dhc|ductus|gallenblase|pankreas|uterus|endometrium|ovar|prostata|hoden|schilddrüse*|herz|nebenniere|<region>)]
  site: [(leber*|milz*|pankreas*|ovarial*|pleura*|lungen*|hepatisch<e>|mediastinal<e>)]
  region: [<region>]
  earlier: [<prior>, <before>, im vergleich, seit]
  guideline: [fleischner, leitlinie*, kriterien]
  plain:
    - (messend<e>|größe|durchmesser|ca|etwa|maximal|max|jetzt|aktuell|nun|weiterhin|liegt|gelegen|serie|bild|segment|quadrant*|dichte|subpleural|groß<e>|vergleich|volumen|<axis>|<month>)
fillers: wesentlich<e>|signifikant<e>|relevant<e>|eindeutig<e>|sicher<e>|nachweis|hinweis|auf|einer|eines|von|oder|noch|weiter<e>
