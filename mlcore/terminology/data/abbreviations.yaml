# What an abbreviation stands for, by the language of the report. It counts only where it is typed in capitals,
# with or without stops. One with two common meanings is left out: gold decides those.
en:
  AAA: abdominal aortic aneurysm
  ARDS: acute respiratory distress syndrome
  BPH: benign prostatic hyperplasia
  CHF: congestive heart failure
  CKD: chronic kidney disease
  COPD: chronic obstructive pulmonary disease
  DVT: deep vein thrombosis
  HCC: hepatocellular carcinoma
  ILD: interstitial lung disease
  PTX: pneumothorax
  SAH: subarachnoid hemorrhage
  SDH: subdural hemorrhage
  TB: tuberculosis
  UTI: urinary tract infection
es:
  ACV: accidente cerebrovascular
  EPOC: enfermedad pulmonar obstructiva crónica
  HBP: hiperplasia benigna de próstata
  HSA: hemorragia subaracnoidea
  HTA: hipertensión arterial
  IAM: infarto agudo de miocardio
  ICC: insuficiencia cardíaca congestiva
  TBC: tuberculosis
  TEP: tromboembolismo pulmonar
  TVP: trombosis venosa profunda
fr:
  AVC: accident vasculaire cérébral
  BPCO: bronchopneumopathie chronique obstructive
  HTA: hypertension artérielle
  IDM: infarctus du myocarde
  OAP: œdème aigu du poumon
  TVP: thrombose veineuse profonde
da:
  DVT: dyb venetrombose
  KOL: kronisk obstruktiv lungesygdom
de:
  KHK: koronare Herzkrankheit
  LAE: Lungenarterienembolie
  TVT: tiefe Venenthrombose
# Greek reports use English abbreviations beside their own.
el:
  ΑΕΕ: αγγειακό εγκεφαλικό επεισόδιο
  ΑΥ: αρτηριακή υπέρταση
  ΔΛΠ: δυσλιπιδαιμία
  ΚΑ: καρδιακή ανεπάρκεια
  ΚΜ: κολπική μαρμαρυγή
  ΟΕΜ: οξύ έμφραγμα του μυοκαρδίου
  ΟΝΑ: οξεία νεφρική ανεπάρκεια
  ΟΠΟ: οξύ πνευμονικό οίδημα
  ΟΣΣ: οξύ στεφανιαίο σύνδρομο
  ΠΕ: πνευμονική εμβολή
  ΣΔ: σακχαρώδης διαβήτης
  ΣΝ: στεφανιαία νόσος
  ΧΑΠ: χρόνια αποφρακτική πνευμονοπάθεια
  ΧΝΑ: χρόνια νεφρική ανεπάρκεια
  ΧΝΝ: χρόνια νεφρική νόσος
  ACS: οξύ στεφανιαίο σύνδρομο
  AF: κολπική μαρμαρυγή
  AMI: οξύ έμφραγμα του μυοκαρδίου
  CAD: στεφανιαία νόσος
  CKD: χρόνια νεφρική νόσος
  COPD: χρόνια αποφρακτική πνευμονοπάθεια
  DM: σακχαρώδης διαβήτης
  DVT: εν τω βάθει φλεβική θρόμβωση
  HF: καρδιακή ανεπάρκεια
  LBBB: αποκλεισμός αριστερού σκέλους
  RBBB: αποκλεισμός δεξιού σκέλους
