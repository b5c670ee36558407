cues:
  title: [fru, frk., hr., overlæge, ovl., afdelingslæge, reservelæge, speciallæge, dr. med.]
  name field: [navn, patientnavn, patientens navn, fornavn, efternavn, fulde navn, pårørende]
  signer: [beskrevet af, godkendt af, signeret af, signeret, dikteret af, henvist af, udført af, set af, vurderet af,
    skrevet af, underskrevet af, kontrasigneret af, tastet af, kontrolleret af, modtaget af, bestilt af]
  staff: [læge, egen læge, radiolog, radiograf, sygeplejerske, henviser, rekvirent, beskriver, konfereret med,
    konf. med, drøftet med, talt med, ringet til, meddelt til, ledsaget af, hilsen, mvh, sekretær, lægesekretær,
    bagvagt, forvagt, vagthavende, kopi til, jordemoder]
  person: [pt., hustru, ægtefælle, datter, mor]
  birth: [født, født den, født d., født i, fødselsdato, fødselsdag, fødselsår]
  number: [cpr, personnummer, "person #", "journal #", "patient #", "rekvisitions #", "undersøgelses #", "accessions #",
    "erstatnings #"]
  phone: [tlf, telefon, mobil, lokal]
  address: [bopæl, "post #", postnr., kommune, bopælskommune, hjemby]
  place: [by]
  home: [bor på, boende, bosat, bor i]
after a name: ['(?:,|,? -|\n) ?(?i:overlæge|afdelingslæge|reservelæge|læge|radiolog)\b', ', \d{1,3}[ -]år']
shapes:
  id: ['[0-7]\d[01]\d{3}(?: ?- ?| )\d{4}', '[0-3]\d[01]\d{3}-\d[A-Z]{2}\d', '[0-3]\d[ .][01]\d[ .]\d\d ?- ?\d{4}']
  phone: ['[2-9]\d(?: \d\d){3}']
  address:
    - '(?:<Word> )?[A-Z]<stem>(?i:vej|gade|vænget|vænge|allé|stræde|parken|torv|plads|boulevard|bakken|toften|stien) \d{1,3} ?[A-Z]?\b(?:,? (?:st|\d{1,2})\.(?: ?(?:tv|th|mf|sal)\b\.?)?)?<town>?'
    - '(?:<Word> ){1,3}(?:Vej|Gade|Allé|Plads|Torv|Boulevard|Stræde) \d{1,3}[A-Z]?<town>?'
months: januar februar marts april maj juni juli august september oktober november december
name columns: navn fornavn efternavn patientnavn læge radiolog henviser rekvirent
eponym before: [a.m., ad modum, morbus, mb.]
eponym after: cyste fraktur linjer sygdom syndrom kateter operation tegn lymfom
eponyms: bechterew scheuermann perthes osler ménière pectoralis psoas iliopsoas supraspinatus infraspinatus
  subscapularis deltoideus gluteus biceps triceps quadriceps rectus sternocleidomastoideus
grammar: og eller ingen intet ikke med uden er har der det den de en et af til fra ved på om som han hun mand kvinde
  alder køn dato ukendt
clinical: undersøgelse beskrivelse konklusion indikation anamnese røntgen rtg afdeling afd sygehus radiologisk højre
  venstre mamma lunger hjerte normale uændret kendt tidligere smerter kontrol svar kol obs
first names: jens lars henrik søren niels christian morten anders jesper mads rasmus erik ole jørgen poul mikkel
  kirsten mette hanne helle susanne lene marianne karin inge bente birthe pia gitte charlotte camilla louise
weekdays: mandag tirsdag onsdag torsdag fredag lørdag søndag
and: og
towards: til med af
other name: [f., født, kaldet]
a person does: er har var blev klager oplyser
messages: svar afgivet mundtlig telefon ringet meddelt informeret orienteret konfereret drøftet talt givet kontaktet underrettet signeret
  dikteret ledsaget
dwelling: bor\b boende bosat bopæl
calling: ring kontakt telefon træffes
cards: nummer nr kort
word endings: isk ende ret lig else ning tion
medical stems: lunge hjerte røntgen ultralyd cancer kræft fraktur væske knogle
medical endings: itis skopi grafi ektomi pati megali
