cues:
  title: [herr, herrn, oberarzt, oberärztin, chefarzt, chefärztin, doktor, dr. med. univ., dr. med. dent.,
    dr. rer. nat., priv.-doz., dipl.-med., dres., herren]
  name field: [vorname, nachname, familienname, geburtsname, patientenname, name des patienten, name der patientin]
  signer: [befundet von, befundet durch, freigegeben von, freigegeben durch, diktiert von, erstellt von, validiert von,
    vidiert von, überwiesen von, unterschrift, gez., gezeichnet, geschrieben von, geprüft von, durchgeführt von,
    angefordert von, signiert von]
  staff: [arzt, ärztin, hausarzt, hausärztin, facharzt, fachärztin, assistenzarzt, assistenzärztin, radiologe,
    radiologin, befunder, befunderin, untersucher, zuweiser, überweiser, mtra, besprochen mit, rücksprache mit,
    sekretariat, sekretärin, schreibkraft, pfleger, schwester, mta, kollege, kollegin, grüßen, nachrichtlich,
    anforderer]
  person: [patientin, pat., betreff, betrifft, ehefrau, ehemann, tochter, sohn]
  birth: [geb., geb. am, geboren, geboren am, geborene, geburtsdatum, geb.-datum, geb.-dat., geburtstag, geburtsjahr,
    jahrgang]
  number: [patienten-id, "patienten #", "pat. #", "fall #", fall-id, "aufnahme #", "auftrags #", "versicherten #",
    "versicherungs #", "sozialversicherungs #", "krankenversicherten #", "kv #", "sv #", ahv, piz]
  phone: [handy, durchwahl, telefax, "ruf #"]
  address: [anschrift, wohnort, straße, strasse, plz, geburtsort, postleitzahl, stadt, landkreis]
  place: [ort]
  home: [wohnhaft, wohnhaft in, wohnt in, lebt in, wohnt]
doubtful titles: [Frau, FRAU, Fr., Hr., OA, OÄ, CÄ, FÄ]
after a name: [', \d{1,3} (?:Jahre|J\.)', ',? ?\* ?\d', '(?:,|,? -|\n) ?(?:Fach|Ober|Assistenz|Chef)(?:arzt|ärztin)\b']
shapes:
  id: ['[A-Z]\d{9}', '\d\d ?\d{6} ?[A-Z] ?\d{3}']
  phone: ['(?:\(0\d{2,4}\) ?|0\d{2,4}(?: ?[/-] ?| ))(?!(?:19|20)\d\d\b)\d{3,8}(?:[ -]\d{2,5}){0,3}']
  address:
    - '[A-Z]<stem>(?i:straße|strasse|str\.|weg|gasse|platz|allee|damm|ufer) ?\d{1,3}[a-z]?\b<town>?'
    - '(?:<Word> ){1,2}(?:Straße|Strasse|Str\.|Weg|Gasse|Platz|Allee|Ring) \d{1,3}[a-z]?\b<town>?'
    - '(?:Am|An der|Im|Auf dem|Zum) <Word> \d{1,3}[a-z]?<town>'
months: januar februar märz april mai juni juli august september oktober november dezember
name columns: vorname nachname patientenname arzt befunder zuweiser radiologe
particles: von van vom zu der den ter ten
eponym after: zyste fraktur linien zeichen katheter syndrom krankheit läsion
grammar: der die das dem den ein eine einer und oder kein keine keinen nicht mit ohne ist hat bei im am vom zum zur
  nach auf aus für wir sie er es mann alter geschlecht datum männlich weiblich unbekannt
clinical: befund beurteilung untersuchung fragestellung indikation klinik klinikum radiologie abteilung station mrt
  sonographie zustand verdacht hinweis nachweis schmerzen beschwerden kontrolle rechts links lunge herz leber
  erguss infiltrat metastasen kollege kollegin voruntersuchung kontrastmittel morbus
first names: wolfgang klaus jürgen günter stefan andreas uwe werner horst helmut dieter manfred gerhard matthias
  markus karl heinz johann ursula monika petra sabine renate helga ingrid erika gisela claudia birgit heike katharina
weekdays: montag dienstag mittwoch donnerstag freitag samstag sonntag
and: und
towards: an mit von durch
other name: [geb., geborene, verh., verw., genannt]
a person does: ist hat war wurde klagt berichtet
messages: telefon mitgeteilt mitteilung informiert besprochen rücksprache übermittelt verständigt benachrichtigt
  durchgegeben diktiert begleit
dwelling: wohn lebt stammt
calling: rückfrag ruf anruf rückruf erreich telefon
cards: karte ausweis
word endings: isch lich ung ungen heit keit ität iert ierte ös
medical stems: lungen herz[^bo] erguss stauung gefäß wirbel knochen entzünd verschatt verdicht rundherd krebs
medical endings: ierung ämie
