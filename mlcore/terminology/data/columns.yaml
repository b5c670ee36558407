# Usual names of a terminology's columns, best first. Case, accents, spaces and punctuation do not matter.
code: [code, codes, icd code, icd10, icd10 code, icd10cm, concept id, código, kode, κωδικός, id]
title: [title, preferred term, preferred label, name, term, label, description, long description, display,
  titre, libellé, título, descripción, titel, tekst, bezeichnung, τίτλος, περιγραφή]
parent: [parent, parent code, parent id, code parent, padre, forælder, oberbegriff, γονέας]
synonyms: [synonyms, synonym, synonymes, sinónimos, synonymer, synonyme, συνώνυμα]
