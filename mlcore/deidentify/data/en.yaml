# Case, accents and the marks between a cue's words do not matter.
# In a cue, # is any word for "number", and a final full stop is optional.
cues:
  title: [mrs., mr., ms., mx., miss, mister, dr., drs., doctor, prof., professor, sir, dame, doctors, profs.]
  name field: [name, names, patient name, patient's name, pt name, pat name, full name, first name, last name,
    middle name, given name, given names, family name, maiden name, forename, forenames, surname, next of kin, aka,
    a.k.a., alias, preferred name, known as]
  signer: [signed, signature, signed by, signed off by, dictated by, reported by, read by, interpreted by, verified by,
    approved by, reviewed by, authorised by, authorized by, finalized by, finalised by, transcribed by, typed by,
    referred by, requested by, ordered by, performed by, checked by, attested by, cosigned by, co-signed by,
    acknowledged by, received by, entered by, prepared by, edited by, scanned by]
  staff: [rn, np, physician assistant,
    radiologist, physician, clinician, consultant, referrer, provider, attending, resident, fellow, registrar,
    surgeon, gp, nurse, technologist, technician, radiographer, sonographer, operator, author, guardian, contact person,
    copy to, attn, dear, discussed with, d/w, spoke to, spoke with, phoned to, called to, communicated to, conveyed to,
    relayed to, reported to, accompanied by, seen by, regards, sincerely, reporter, reader, tech, trainee,
    transcriptionist, secretary, dictator, interpreter, chaperone, caregiver, carer, witness, assistant, pcp, cc, c.c.,
    copies to, ordering md, referring md, attending md, requester, requestor, midwife, pathologist, oncologist,
    cardiologist, practitioner, emergency contact, per]
  person: [patient, pt, re, named, wife, husband, daughter, her son, his son, mother, father, sister, brother, spouse,
    partner]
  birth: [d.o.b., date of birth, birth date, birthday, year of birth, born, born on, born in, born on the, birthdate, of birth, birth dt,
    date of birth is, bday, y.o.b.]
  number: [mrn, id, identifier, patient id, pat id, pt id, pid, "patient #", "pt #", medical record, record, chart,
    "hospital #", "hosp #", "unit #", "case #", "mr #", "file #", "visit #", "order #", encounter, account, acct,
    accession, acc, nhs, chi, ssn, "ss #", social security, national insurance, medicare, medicaid, insurance, policy,
    passport, urn, hcn, ohip]
  phone: [phone, telephone, tel, ph, mobile, mob, cell, fax, pager, bleep, ext, extension, call back, direct line,
    hotline, beeper, page, beep]
  address: [address, addr, home address, street, city, town, zip, zip code, eircode, post code, postal code, residence, place of birth, birthplace, hometown]
  home: [lives at, living at, resides at, residing at, lives in, living in, resides in, residing in, resident of,
    address is, lives near, lives on, native of]
  place: [home, county, village, suburb]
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
name columns: name surname forename physician radiologist doctor referrer provider clinician author signer technologist
  operator consultant attending reporter gp pcp surgeon radiographer sonographer resident registrar nurse
weekdays: monday tuesday wednesday thursday friday saturday sunday
and: and
towards: to with by from for cc
other name: [née, born, formerly, aka, a.k.a., alias]
a person does: is was has had who reports denies presents presented returns returned attends attended complains states
  says tolerated underwent agreed agrees declined refused came arrived will would
messages: approv supervis authenticat assisted witnessed authori[sz]ed verified finali[sz]ed cosigned verbali[sz]ed
  discuss communicat notif informed told telephon phoned call(?:ed|s|ing)?\b paged relay convey acknowledg aware spoke speak
  messag contacted alerted emailed faxed handed given(?=.(?:[a-z]+.)?to\b) reported reviewed dictated signed transcribed attest thank
  accompanied escalated readback texted advised consulted
dwelling: live[sd]?\b living resid(?:e|ing) home moved is(?=.from) comes(?=.from) born
  (?:man|woman|male|female|lady|gentleman|child|farmer|worker|visitor|originally)(?=.from)
calling: call phon telephon reach contact dial fax ring
cards: number card licen[cs]e plan member insur\w{0,5} ref reference certificate permit
also names: ng xu yi per han hun una sin
  will may an he so do can small long best young new old large head bone ward child post stone white black
  gray grey brown green short cross hand long rich hope mark chi ho yu li wu ma lu su le son pain low bell rod page west
  north south day
prefixes: non un in im ir re de mal dis pre pré post bi tri uni mid semi hemi multi poly mono pan anti auto trans inter
  extra endo exo epi para peri sub sous pseudo micro macro normo hydro immuno inmuno electro myo mio cyto cito histo
  dextro levo
word endings: ic ed ing ive ous ary ular ial ly ment ness ity
eponyms: holter bence coli candida pectus epstein epstein-barr barr ziehl neelsen ziehl-neelsen elisa
  doppler seldinger fleischner kerley ganz swan-ganz sachs hill-sachs salter salter-harris jackson-pratt
  hounsfield bosniak agatston cobb valsalva trendelenburg foley dobhoff dobbhoff hickman broviac groshong tenckhoff
  amplatz amplatzer kumpe chiari budd-chiari arnold-chiari schmorl colles bankart lisfranc monteggia galeazzi morgagni
  bochdalek meckel zenker schatzki nissen whipple hartmann billroth roux roux-en-y ivor-lewis fontan mallory-weiss
  boerhaave mirizzi klatskin caroli pancoast westermark ghon chilaiditi kartagener marfan ehlers-danlos sjogren wegener
  churg-strauss langerhans kaposi ewing wilms burkitt krukenberg hashimoto modic meyerding kellgren kellgren-lawrence
  osgood-schlatter legg-calve-perthes charcot charcot-marie-tooth dandy-walker sturge-weber fazekas gleason child-pugh
  barre guillain-barre li-fraumeni peutz-jeghers hippel-lindau fallot valsalva kommerell debakey takayasu raynaud treitz
  vater oddi wirsung morison couinaud patey halsted tarlov rathke luschka omnipaque visipaque isovue optiray ultravist
  iomeron xenetix gadavist gadovist dotarem multihance prohance magnevist clariscan primovist eovist gastrografin
  sonovue lasix coumadin medtronic siemens philips hologic toshiba mediport port-a-cath portacath permcath pleurx
  impella mitraclip sapien corevalve mammotome mirena
things: valve wire guidewire stent graft port pump device prosthesis implant clip needle sheath coil balloon pacemaker
  lead plate screw nail technique method maneuver manoeuvre approach projection position repair reconstruction osteotomy
  anastomosis stage staging scale system index category guideline protocol society test stain phenomenon anomaly variant
  complex disorder ulcer abscess aneurysm dislocation injury contracture thyroiditis granuloma hump fascia duct gland
  finger pad hump lobe defect bulla cavity artery vein muscle tendon bursa recess process tubercle curve ratio rule
  canal space cell body bodies fat matter scanner unit stone
medical: hilar hiatal lingula carina caval azygos decubitus pedicle endplate antrum meatus adnexa adnexal mesentery ectasia
  kyphosis lordosis obese cachectic obtunded comatose confused agitated combative uncooperative febrile afebrile
  alert awake ambulatory seated sitting standing rotated diabetic stroke infarct bleed clot fall falls injury wound lump
  ascites ileus sepsis stent shunt duplex tomo cad cabg picc dcis nsclc sclc pacs stat recist tnm who covid-19 pet-ct
  spect dexa flair stir air free fluid gas blood base bases apex apices lobe lobes hilum hila rib ribs wall joint disc
  disk cord arm leg foot ankle wrist elbow skull sinus colon bowel stomach bladder uterus ovary prostate thyroid adrenal
  pancreas vein veins artery vessels airway airways tissue tissues osseous density scar scarring calcium tip about
  regarding concerning re again then than when while where because since into over under through near within now not yet
  still however otherwise overall there here other another some each several multiple two three four one first second
  january february july september october november december board center centre university college institute health care
  trust group associates laboratory lab theatre suite office desk
medical stems: a?febr taky juxta cortic anter[io] poster[io] later[ao] supero infero dors[oa] cervic abdom[ie] pelvi cost[oi][cpsv]
  chondr condr glen[oh] patell[ao] femor tibi[ao] sacro lumb[oa] uret[ehr] urot vesic[ou] cranio fronto occipit tempor[oa]
  muscul mucos laryng laring pharyn faring thyr[eo][iot] tiroid chemo chimio quimio isoint isodens anech anec[oh]
  pneumo pneumat pulmon bronch pleur thora[ckx] torac cardio cardia[ck] kardi myocard vascul vaskul arteri
  aort angio thromb tromb embol h[a]?emat h[a]?emorr h[a]?emo[dlpst] lymph linf[oa] adeno aden[io] carcin karzin karcin
  metasta neopla sarcom granulom fibro[^w] fibri s[ck]lero osteo arthr artro spond[yi]l espondil vertebr kyph scolio
  skolio lordo neuro cerebr encephal myel hepat chol[ae][cdnl] pancrea gastr[io] entero nephr nefr cyst mammo mamma[^d]
  masto mastec ovari uterin atele[ck]t infiltr calcif kalzif opaci emphys enfisem nodul spicul espicul hyper hypo hiper
  hipo[^l] intra[^n] infra supra retro peri[bchprtv] para[cmstv] sub[acdmps][^r] basil[ae]r bibas ventric mediastin
  diaphrag tracheo traque [o]?esophag dyspn disne tachy taqui brady[ck] radio tomo[gs] fluoro echogr ecog sonogr ultra
  tumou?r menopaus steato necro nekro stenos stenot isch[a]?em isquem
medical endings: gram gramme grama like bound lucency lucencies listhesis phoresis therapy thérapie terapia penia pénie
  philia phagia fagia phagie rrhagia rragia rragie rrhea rrhée centesis centèse stasis cyte cytic esthesia estesia icans atum oides ii penem oxacin itis osis iasis oma emia aemia uria algia megaly plasia trophy ectasia ectasis ostomy plegia paresis
  pnea pneic pnoea genic oid ation ection mab pril olol statin mycin cillin azole parin
