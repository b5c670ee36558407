# docs/privacy.md says what each list does. Case, accents and the marks between a cue's words do not matter.
# In a cue, # is any word for "number", and a final full stop is optional.
cues:
  title: [mrs., mr., ms., mx., miss, mister, dr., drs., doctor, prof., professor, sir, dame]
  name field: [name, names, patient name, patient's name, pt name, pat name, full name, first name, last name,
    middle name, given name, given names, family name, maiden name, forename, forenames, surname, next of kin]
  signer: [signed, signature, signed by, signed off by, dictated by, reported by, read by, interpreted by,
    verified by, approved by, reviewed by, authorised by, authorized by, finalized by, finalised by,
    transcribed by, typed by, referred by, requested by, ordered by, performed by, checked by, attested by]
  person: [patient, pt, re, radiologist, physician, clinician, consultant, referrer, provider, attending, resident,
    fellow, registrar, surgeon, gp, nurse, technologist, technician, radiographer, sonographer, operator, author,
    guardian, contact person, copy to, attn, dear, named, discussed with, d/w, spoke to, spoke with, phoned to,
    called to, communicated to, conveyed to, relayed to, reported to, accompanied by, seen by, wife, husband,
    daughter, her son, his son, mother, father, sister, brother, spouse, partner, regards, sincerely]
  birth: [d.o.b., date of birth, birth date, birthday, year of birth, born, born on, born in, born on the]
  number: [mrn, id, identifier, patient id, pat id, pt id, pid, "patient #", "pt #", medical record, record, chart,
    "hospital #", "hosp #", "unit #", "case #", "mr #", "file #", "visit #", "order #", encounter, account, acct,
    accession, acc, nhs, chi, ssn, "ss #", social security, national insurance, medicare, medicaid, insurance,
    policy, passport, urn]
  phone: [phone, telephone, tel, ph, mobile, mob, cell, fax, pager, bleep, ext, extension, call back]
  address: [address, addr, home address, street, city, town, zip, zip code, post code, postal code, residence]
  home: [lives at, living at, resides at, residing at]
  other field: [exam name, examination name, study name, procedure name, protocol name, test name, series name,
    drug name, site name, hospital name, institution name, facility name, department name, file name, order name,
    station name, model name, modality name]
# Spelled exactly so. They have other meanings too, so no ordinary word or eponym after them is a name.
doubtful titles: [MR., MS., MRS, Rev.]
after a name:
  - ',? ?(?:M\.? ?D|Ph\.?D|MBBS|MBChB|FRCR|FRCPC?|FRANZCR|R\.?N|N\.?P|PA-C|RDMS|D\.O)\b'
  - ', ?(?:DO|RT)\b'
  - '(?i:,? (?:is |was )?an? \d{1,3}[ -]?(?:years?|yr|y/?o)\b)'
  - '(?i:(?:, | \()(?:aged? \d|\d{1,3}[ -]?(?:years?|yr|y/?o|[mf])\b))'
  - '(?:,|,? -|\n) ?(?i:(?:consultant |staff |attending )?radiologist)\b'
shapes:
  id: ['\d{3}-\d\d-\d{4}', '[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]']
  phone: ['(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}', '\(?0\d{2,4}\)? \d{3,4} ?\d{3,4}']
  address:
    - '\d{1,5}[A-Za-z]?,? (?:[NSEW]\.? )?(?:(?:<Word>|\d{1,3}(?:st|nd|rd|th)) ){1,3}(?:Road|Rd|Street|St|Avenue|Ave|Lane|Ln|Drive|Boulevard|Blvd|Court|Close|Crescent|Terrace|Place|Way|Square|Gardens|Grove|Parkway|Highway|Circle|Trail|Mews|ROAD|STREET|AVENUE|AVE|LANE|DRIVE|BOULEVARD|BLVD|TERRACE)\b(?:\.?,? (?i:apt|apartment|suite|unit|flat)\.? ?#?\w{1,5})?(?:\.?[,\n] ?(?:<Word>,? ){1,4}(?:\d{5}(?:-\d{4})?|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2})|, <Word>(?=[.\n]|$))?'
    - '(?i:p\.? ?o\.? box) \d{1,6}'
months: january february march april may june july august september october november december
name columns: name surname forename physician radiologist doctor referrer provider clinician author signer
  technologist operator
particles: st. mac bin ibn al el
eponym before: [sign of, triangle of, ligament of, circle of, pouch of, foramen of, canal of, sphincter of]
eponym after: cyst cysts fracture fractures sign signs line lines disease syndrome sequence catheter tube drain
  procedure operation mastectomy hernia diverticulum neuroma lymphoma sarcoma tumor tumour lesion deformity
  classification grade type score criteria angle view node nodes nodule pouch ligament ligaments palsy esophagus
  oesophagus malformation rod rods filter shunt fundoplication triad
grammar: the a an and or but no not non none nor is was are were has had have will would may might can could should
  of in on at to for from by with without who whom which that this these there it he she her his him they we i our
  your as if per via see please also any all both after before during since today yesterday unknown
  md phd rn np frcr mbbs mbchb jr sr male female man woman age aged sex gender date time
  monday tuesday wednesday thursday friday saturday sunday
clinical: exam examination study report reports findings finding impression conclusion history indication clinical
  comparison technique recommendation addendum summary result results reason procedure protocol information details
  position positioning status consent preparation motion care safety data notes note comment comments final
  preliminary electronically radiology imaging department hospital clinic emergency medicine surgery oncology
  cardiology neurology urology orthopedics orthopaedics pathology service team staff ward room unit intensive
  referring ordering primary general medical surgical senior junior outpatient inpatient adult child infant
  ct cta mr mri mra pet us cr dx cxr xr pa ap icu er ed iv copd hiv chf covid dvt x-ray xray radiograph ultrasound
  mammogram mammography scan contrast bi-rads birads lung-rads pi-rads ti-rads li-rads acr
  chest thorax lung lungs heart cardiac abdomen abdominal pelvis brain head neck spine cervical thoracic lumbar breast
  liver kidney kidneys spleen bone bones knee hip shoulder pleural pulmonary mediastinum aorta soft
  left right bilateral upper lower lateral frontal supine prone upright erect portable normal abnormal negative
  positive stable unchanged new old prior previous recent known mild moderate severe small large minimal acute chronic
  possible probable likely suspected clear unremarkable pregnant smoker intubated sedated unable denies presents
  refused declined tolerated follow-up follow evaluate rule post pain cough fever trauma dyspnea shortness cancer
  carcinoma mass effusion pneumothorax pneumonia consolidation atelectasis cardiomegaly edema oedema emphysema opacity
  metastasis metastases biopsy
clinical endings: ology graphy scopy ectomy otomy plasty opathy
first names: james john robert michael william david richard joseph thomas charles christopher daniel matthew anthony
  donald steven stephen paul andrew joshua kenneth kevin brian george edward ronald timothy jason jeffrey ryan jacob
  gary eric jonathan larry scott benjamin samuel gregory patrick jack dennis henry peter harold arthur oliver harry
  mary patricia jennifer linda elizabeth barbara susan jessica sarah karen nancy lisa betty margaret sandra ashley
  dorothy emily donna michelle carol amanda melissa deborah rebecca laura helen sharon cynthia kathleen amy angela
  anna ann anne ruth jane janet alice emma olivia rachel catherine joan judith mohammed muhammad ahmed fatima priya
