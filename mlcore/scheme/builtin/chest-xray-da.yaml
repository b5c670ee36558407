name: chest-xray-da
description: >-
  Findings in Danish chest X-ray reports. The 49 keys are the label names of Schiavone et al. (AI 2025, 6(2), 37).
  The tree, the Danish titles, the definitions and the terms are Goldread's own and await a radiologist's review.
language: da
labels:
  - key: NotAbnormal
    title: Intet abnormt
    definition: Beskrivelsen siger udtrykkeligt, at undersøgelsen er normal.
    terms:
      - (intet|ikke noget) abnormt
      - normal (|røntgen af) (thorax|røntgenundersøgelse|undersøgelse)
      - normalt røntgen (|af) thorax
      - (normale|naturlige) forhold (|i) thorax
      - ingen (patologiske|abnorme) fund

  - key: LungDecreasedTranslucency
    title: Nedsat gennemskinnelighed
    definition: Ethvert område med øget tæthed i lungen, uanset årsag.
    terms: ["*fortætning", "*sløring", nedsat (transparens|gennemskinnelighed|luftholdighed), matglas*]
    denied_by: [(klare|frie) (lunger|lungefelter), "(lunger|lungefelter) (|:|er) (klare|frie)"]
    sites: [(lunge*|pulmonal|*lap|lingula|hilus|hilær)]
    other_sites: [(lever|hepar|milt|nyre|binyre|pancreas|abdomen|thyreoidea|thyroidea|skjoldbruskkirtel|hals|mamma|aksil|hud|subcutis|subkutan)]
  - key: Infiltrate
    title: Infiltrat
    definition: En fortætning, som beskrivelsen kalder et infiltrat.
    parent: LungDecreasedTranslucency
    propagate: [up]
    terms: ["*infiltrat", infiltrativ, infiltration]
  - key: DiffuseInfiltrate
    title: Diffust infiltrat
    definition: Infiltrater, der er spredt over store dele af en eller begge lunger.
    parent: Infiltrate
    terms: [(diffus|udbredt|spredt|dissemineret) ... (*infiltrat|infiltrativ)]
  - key: FocalInfiltrate
    title: Fokalt infiltrat
    definition: Et infiltrat, der er afgrænset til ét område.
    parent: Infiltrate
    terms: [(fokal|lokaliseret|afgrænset|velafgrænset|lobær) ... *infiltrat]
  - key: Consolidation
    title: Konsolidering
    definition: Luftvejsrum fyldt med væske eller celler.
    parent: Infiltrate
    terms: ["*konsolider*", konsolidation, luftbronkogram]
  - key: Atelectasis
    title: Atelektase
    definition: Sammenfald af en lunge, en lap eller en mindre del.
    parent: LungDecreasedTranslucency
    propagate: [up]
    terms: ["*atelekta*", (sammenfald|kollaps) af ... (*lap|lunge)]
  - key: NoduleTumorMass
    title: Nodulus, tumor eller masse
    definition: En rund eller rumopfyldende forandring i lungen.
    parent: LungDecreasedTranslucency
    propagate: [up]
    terms: [(nodulus|noduli|nodulær|*knude|rundinfiltrat|rundskygge|tumor*|lungetumor), rumopfyldende proces]
    except: ["*lymfeknude"]
  - key: CavitaryLesion
    title: Kavitet
    definition: Et hulrum med væg inde i en fortætning eller tumor.
    parent: LungDecreasedTranslucency
    propagate: [up]
    terms: [(kavit*|kaverne|kavernedannelse)]
  - key: Abscess
    title: Absces
    definition: En pusfyldt kavitet i lungen.
    parent: CavitaryLesion
    terms: ["*absces*"]
  - key: IncreasedInterstitial
    title: Øget interstitiel tegning
    definition: Øget retikulær eller interstitiel lungetegning.
    parent: LungDecreasedTranslucency
    propagate: [up]
    terms:
      - (øget|forøget|grov|accentueret) (|interstitiel|retikulær) *tegning
      - (interstitiel|retikulær) (forandring|*tegning)
    except: ["*kartegning"]

  - key: LungIncreasedTranslucency
    title: Øget gennemskinnelighed
    definition: Et område, hvor lungen er mere luftholdig end normalt.
    terms: [øget (transparens|gennemskinnelighed|luftholdighed), hyperinfl*, hypertransparen*]
  - key: Emphysema
    title: Emfysem
    definition: Lungeemfysem. Luft i bløddelene tæller ikke.
    parent: LungIncreasedTranslucency
    propagate: [up]
    terms: [(emfysem*|lungeemfysem)]
  - key: CystBullae
    title: Cyste eller bulla
    definition: Et tyndvægget, luftfyldt hulrum i lungen.
    parent: LungIncreasedTranslucency
    propagate: [up]
    terms: [(bulla|bullae|bulløs|*cyste|cystisk|emfysembulla|emfysembullae)]

  - key: ChronicLungChanges
    title: Kroniske lungeforandringer
    definition: Varige forandringer i lungevævet.
    terms: [kronisk (|obstruktiv) (*forandring|lungesygdom), (kol|arvæv|ardannelse|bronkiektasi)]
  - key: Fibrosis
    title: Fibrose
    definition: Lungefibrose eller fibrøse forandringer.
    parent: ChronicLungChanges
    propagate: [up]
    terms: [(*fibrose*|fibrotisk|fibrøs|honeycombing|bikagetegning)]
  - key: Asbestosis
    title: Asbestose
    definition: Lungeforandringer, der tilskrives asbest.
    parent: ChronicLungChanges
    propagate: [up]
    terms: [(asbestose|asbestrelateret)]
  - key: Sarcoidosis
    title: Sarkoidose
    definition: Forandringer, der tilskrives sarkoidose.
    parent: ChronicLungChanges
    propagate: [up]
    terms: [(*sarkoidose*|*sarcoidose*)]

  - key: PneumoniaInfection
    title: Pneumoni eller infektion
    definition: Infektion i lungen, nævnt som diagnose.
    terms: [(*pneumoni|*pneumonisk|lungebetændelse|*infektion|infektiøs)]
  - key: Tuberculosis
    title: Tuberkulose
    definition: Aktiv eller tidligere tuberkulose.
    parent: PneumoniaInfection
    propagate: [up]
    terms: [(*tuberkulos*|tuberkulom|tb|tbc)]
  - key: Aspergillosis
    title: Aspergillose
    definition: Infektion med Aspergillus, herunder aspergillom.
    parent: PneumoniaInfection
    propagate: [up]
    terms: [aspergill*]

  - key: MalignantCancer
    title: Malignitet
    definition: Primær kræft eller metastaser.
    terms: [(malign*|*cancer|*kræft|*karcinom|*carcinom|*metastase|metastatisk|*karcinomatose|mesoteliom)]
    except: [(bekræft*|afkræft*)]

  - key: PleuralChanges
    title: Pleurale forandringer
    definition: Enhver forandring i pleura eller pleurahulen.
    terms: [pleural forandring, pleuraforandring]
  - key: PleuralEffusion
    title: Pleuraeffusion
    definition: Væske i pleurahulen, uanset mængde.
    parent: PleuralChanges
    propagate: [up]
    terms:
      - (pleuraeffusion|effusion|pleuravæske|pleuraekssudat|pleuraexsudat|pleuraansamling|hydrothorax|hæmothorax|hydropneumothorax|*empyem)
      - (væske|*ansamling) i ... (pleura*|sinus)
      - pleural (væske|*ansamling)
    denied_by: [(frie|skarpe) (sinus|pleurasinus), "(sinus|pleurasinus) (|phrenicocostales) (|:|er) (frie|skarpe)"]
    sites: [pleura*]
    other_sites: [(perikardi*|hjertesæk|*led)]
  - key: Pneumothorax
    title: Pneumothorax
    definition: Luft i pleurahulen, uanset mængde.
    parent: PleuralChanges
    propagate: [up]
    terms: [(*pneumothorax|*pneumotoraks|ptx), luft i ... pleura*]
  - key: PleuralThickening
    title: Pleurafortykkelse
    definition: Fortykket pleura, herunder plaques.
    parent: PleuralChanges
    terms:
      - (pleurafortykkelse|pleuraplaque|pleurasvær)
      - pleural (fortykkelse|plaque)
      - (fortykket|fortykkelse af) pleura
  - key: InterlobarThickening
    title: Interlobær fortykkelse
    definition: Fortykkelse af en fissur mellem to lapper.
    parent: PleuralThickening
    terms: [interlobær* fortykkelse, (fortykket|fortykkelse af) (interlob*|*fissur)]
  - key: PleuralCalcification
    title: Pleuraforkalkning
    definition: Kalk i pleura.
    parent: PleuralChanges
    terms:
      - pleuraforkalkning
      - pleural (forkalkning|kalk)
      - forkalket (pleuraplaque|pleural plaque)
      - (kalk|forkalkning) i pleura
  - key: PleuralContraction
    title: Pleural skrumpning
    definition: Skrumpning eller sammenvoksning af pleura.
    parent: PleuralChanges
    terms: [pleural (skrumpning|retraktion|adhærence|indtrækning), (pleuraskrumpning|pleuraadhærence)]

  - key: Cardiomegaly
    title: Kardiomegali
    definition: Forstørret hjerte, uanset grad.
    terms:
      - (kardiomegali|cardiomegali|hjerteforstørrelse|ectasia cordis)
      - (forstørret|ektatisk|breddeøget) (hjerte|cor|hjerteskygge)
      - (hjerte|cor|hjerteskygge) ... (forstørret|ektatisk|breddeøget)
      - øget (hjertestørrelse|hjertebredde|hjerte thorax ratio)
      - (stort (hjerte|cor)|(hjerte|cor) er (|for) stort|hjertestørrelse (|er) (|let) øget)
    except: [(hjerte|cor|hjerteskygge) ... normal ... (forstørret|ektatisk|breddeøget)]
    denied_by:
      - (hjerte|cor|hjerteskygge|hjertestørrelse) (|og mediastinum) (|:|er|har) (|af) (normal|normalstor|naturlig|slank|slankt|upåfaldende)
      - (normal|normalstor|naturlig|slank|slankt) (|stort) (hjerte|cor|hjerteskygge|hjertestørrelse)

  - key: PericardialEffusion
    title: Perikardieeffusion
    definition: Væske i hjertesækken.
    terms:
      - (perikardieeffusion|perikardievæske|perikardieekssudat|perikardieansamling)
      - perikardiel (effusion|væske|*ansamling)
      - væske i (perikardiet|hjertesækken)

  - key: VascularChanges
    title: Karforandringer
    definition: Forandringer i aorta eller lungekarrene.
    terms:
      - (karforandring|aortasklerose|aortaforkalkning|arteriosklero*|aterosklero*)
      - (slynget|elongeret|forkalket|ektatisk) aorta
      - pulmonal hypertension
  - key: StasisEdema
    title: Stase eller ødem
    definition: Lungestase eller lungeødem.
    parent: VascularChanges
    propagate: [up]
    terms:
      - (stase|lungestase|stasepræg*|staseforandring|lungeødem|ødem|kerley*)
      - øget (kartegning|lungekartegning)
    denied_by: [(normal|naturlig) *kartegning, "*kartegning (|:|er) (normal|naturlig)"]
  - key: Aneurysm
    title: Aneurisme
    definition: En udposning på aorta eller et andet stort kar.
    parent: VascularChanges
    propagate: [up]
    terms: ["*aneurism*"]

  - key: EnlargedMediastinum
    title: Breddeøget mediastinum
    definition: Mediastinum er bredere end normalt.
    terms:
      - (breddeøget|bred|forstørret|breddeøgning af) mediastin*
      - mediastinum ... (breddeøget|bred|forstørret)
    denied_by:
      - mediastinum (|:|er|har) (|af) (normal|naturlig|slank|slankt|smal|upåfaldende)
      - (normal|naturlig|slank|slankt|smal) (|bredt|(hjerte|cor) og) mediastinum
  - key: MediastinalTumor
    title: Mediastinaltumor
    definition: En rumopfyldende proces i mediastinum.
    parent: EnlargedMediastinum
    propagate: [up]
    terms:
      - (mediastinaltumor|mediastinal (tumor|masse))
      - (tumor|rumopfyldende proces) i (|øvre|forreste|bageste) mediastinum

  - key: MediastinalShift
    title: Mediastinalforskydning
    definition: Mediastinum eller trachea er forskudt til den ene side.
    terms:
      - (mediastinalforskydning|mediastinalskift)
      - (forskydning|overtrækning) af (mediastinum|trachea)
      - (mediastinum|trachea) ... (forskudt|displaceret|overtrukket)

  - key: Pneumomediastinum
    title: Pneumomediastinum
    definition: Luft i mediastinum.
    terms: [(pneumomediastinum|mediastinalemfysem|mediastinal emfysem), luft i mediastinum]

  - key: LymphNodePathology
    title: Lymfeknudepatologi
    definition: Forstørrede eller forkalkede lymfeknuder.
    terms:
      - (*adenopati|glandelsvulst|lymfeknudesvulst|hilusadenit)
      - (forstørret|patologisk|forkalket) ... (*lymfeknude|*glandel)

  - key: ElevatedHemidiaphragm
    title: Højtstående diafragma
    definition: Den ene diafragmakuppel står højere end normalt.
    terms:
      - (højtstående|eleveret|elevation af|højstand af) (|højre|venstre) (*diafragma*|*diaphragma*)
      - diafragmahøjstand
      - "*diafragma* ... (højtstående|eleveret)"

  - key: FlattenedDiaphragm
    title: Affladet diafragma
    definition: Diafragmakuplerne er flade.
    terms: [(affladet|flad|affladning af) (*diafragma*|*diaphragma*), "*diafragma* ... affladet"]

  - key: HiatusHernia
    title: Hiatushernie
    definition: En del af ventriklen ligger i thorax.
    terms: [(hiatushernie|hiatus hernie|hiatusbrok|ventrikelhernie)]

  - key: Fracture
    title: Fraktur
    definition: Et knoglebrud, nyt eller helet.
    terms: [(*fraktur*|brud|ribbensbrud|knoglebrud)]
    sites: [(costa|costae|ribben|klavikel|clavicula|sternum|*hvirvel)]
    other_sites: [(*cerclage|*tråd|*elektrode|*kateter|skrue)]

  - key: SubcutaneousEmphysema
    title: Subkutant emfysem
    definition: Luft i bløddelene.
    terms: [(subkutan|subkutant) (emfysem|luft), bløddelsemfysem, (luft|emfysem) i (bløddelene|subcutis)]

  - key: LungSurgery
    title: Lungekirurgi
    definition: Følger efter en operation på lungen.
    terms:
      - (*lobektomi*|pneumonektomi*|pulmektomi*|lungeresektion|kileresektion|segmentresektion|torakotomi*|thorakotomi*|lungeopereret)

  - key: OperationImplants
    title: Operationsimplantater
    definition: Materiale efter en operation, såsom clips, cerclager og proteser.
    terms: [(*cerclage|*clips|*klips|*protese|osteosyntese*|*stent|*implantat|sternumsutur|sternotomi*)]
    except: [(konsistent|persistent|resistent)]

  - key: SupportDevices
    title: Udstyr
    definition: Et kateter, dræn, en tube, sonde eller pacemaker. Fjernet udstyr er fraværende.
    terms: [(*kateter|*dræn|*tube|*sonde|pacemaker*|*elektrode|cvk|picc*|icd|port a cath|trakeostomi*)]
  - key: CorrectPlacement
    title: Korrekt placering
    definition: Udstyret beskrives som korrekt placeret.
    parent: SupportDevices
    propagate: [up]
    terms:
      - (velplaceret|velbeliggende|velanlagt)
      - (korrekt|tilfredsstillende) (placeret|placering|beliggende|beliggenhed|leje)
  - key: NotCorrectPlacement
    title: Forkert placering
    definition: Udstyret beskrives som forkert placeret eller bør flyttes.
    parent: SupportDevices
    propagate: [up]
    terms:
      - (fejlplaceret|fejlplacering|malplaceret)
      - (ikke korrekt|forkert|ukorrekt) (placeret|placering|beliggende)
      - bør (retraheres|trækkes tilbage|fremføres|omlægges)
