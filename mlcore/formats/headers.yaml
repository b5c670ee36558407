# Usual column names for each role, best first, in English, French, Spanish, Danish, German and Greek.
# Case, accents, spaces and punctuation do not matter.
text: [text, report text, report, reports, radiology report, full report, final report, report body,
  report content, full text, result text, note text, narrative,
  texte, compte rendu, comptes rendus, texte du compte rendu, texte compte rendu, rapport,
  texto, informe, informes, texto del informe, texto informe, informe radiológico,
  tekst, beskrivelse, beskrivelsestekst, røntgenbeskrivelse, svartekst,
  befundtext, befund, befundbericht, bericht,
  κείμενο, γνωμάτευση, πόρισμα, έκθεση,
  body, content]
id: [id, report id, accession, accession number, accession no, accession nr, accession num, accession id,
  acc no, acc num, report number, report no, study id, exam id, examination id, exam number, note id,
  document id, doc id, uid, study instance uid,
  identifiant, id examen, numéro d'examen, n° d'examen, n° examen, numéro d'accession, n° d'accession,
  identificador, id informe, id estudio, número de acceso, número de informe, número de estudio,
  accessionsnummer, undersøgelsesnummer, undersøgelses id, rekvisitionsnummer,
  befund id, befundnummer, untersuchungsnummer, untersuchungs id, auftragsnummer,
  αριθμός εξέτασης, αρ. εξέτασης, κωδικός εξέτασης]
site: [site, site name, site id, site code, hospital, hospital name, institution, institution name, facility,
  centre, center, clinic,
  hôpital, établissement, clinique,
  centro, sede, clínica,
  sygehus, klinik,
  standort, krankenhaus, einrichtung,
  νοσοκομείο, κέντρο]
patient: [patient, patient id, mrn, patient mrn, medical record number, patient number, patient no, pat id,
  subject id, mrn no, mrn number, medical record no, medical record, patient identifier, patient nr, pt id, pat no,
  hospital number, hospital no, hospital nr, hosp no, nhs number, nhs no, nhs, chi number, chi no,
  unit record number, ur number, ur no, chart number, chart no, case note number, health card number,
  ipp, id patient, identifiant patient, numéro patient, n° patient, numéro ipp, n° ipp, nip,
  paciente, id paciente, nhc, número de historia, número de historia clínica, nº historia, nº de historia,
  cpr, cpr nr, cpr nummer,
  patienten id, patientennummer, patienten nr, pat nr,
  ασθενής, κωδικός ασθενούς, αμκα, αριθμός μητρώου]
date: [date, study date, exam date, examination date, date of exam, date of study, study datetime,
  exam datetime, report date, date time,
  date d'examen, date de l'examen, date examen,
  fecha, fecha del estudio, fecha de estudio, fecha estudio, fecha del informe,
  dato, undersøgelsesdato,
  datum, untersuchungsdatum, befunddatum,
  ημερομηνία, ημερομηνία εξέτασης]
# Two parts of one report. With no other text column, they are joined.
findings: [findings, report findings, findings text, findings en, résultats, hallazgos, fund, ευρήματα]
impression: [report impression, impression, impressions, impression text, impressions en, impression en,
  conclusion, conclusions, impresión, impresión diagnóstica, konklusion, beurteilung, συμπέρασμα]
