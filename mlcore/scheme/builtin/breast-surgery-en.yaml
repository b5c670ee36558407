name: breast-surgery-en
description: >-
  Earlier breast surgery and its side, in English mammography reports. History and indication sections count.
  The tree and the terms are Goldread's own and await a radiologist's review.
language: en
ignore_sections: []
# Surgery on another organ is the main source of false alarms.
ignore_sentences:
  - >-
    (ovary|ovarian|uterus|uterine|cervix|cervical|endometrial|thyroid|colon|bowel|rectal|stomach|gastric|bariatric|gallbladder|
    liver|pancreas|kidney|renal|bladder|prostate|lung|heart|cardiac|coronary|valve|aortic|hip|knee|shoulder|elbow|wrist|carpal|
    hand|foot|ankle|leg|spine|spinal|lumbar|hernia|brain|eye|cataract|cochlear|dental|sinus|abdominal|pelvic|melanoma|lymphoma|
    contraceptive|pacemaker|hysterectomy|oophorectomy|thyroidectomy|*colectomy|nephrectomy|cholecystectomy|lobectomy|
    appendectomy|sternotomy|thoracotomy|bypass|cesarean)
keep_sentences: [breast, mammary, nipple, "*areolar", quadrant, fibroadenoma, axillary, "*mastectomy", lumpectomy, quadrantectomy, mastopexy, mammoplasty]
labels:
  - key: surgery
    title: Breast surgery
    definition: >-
      Anything already done to the patient's own breast that alters its tissue, including radiotherapy, implants and
      cosmetic surgery. A needle biopsy or planned surgery does not count.
    kind: flag
    terms:
      - (*mastectomy|lumpectomy|quadrantectomy|segmentectomy|tumorectomy|microdochectomy|mastopexy|mammoplasty|mammaplasty|oncoplastic)
      - (surgery|operated on|excision|excised|resection|resected|wle|bcs)
      - (surgical|excisional|open) (|breast) biopsy
      - surgical (scar|clip|change|bed|site|removal|cavity)
      - (postsurgical|postoperative|post (surgical|operative|op|treatment|radiation))
      - breast (conservation|conserving|reduction|augmentation|reconstruction|lift)
      - (radiotherapy|radiation (therapy|treatment|change)|irradiation|irradiated|brachytherapy|xrt)
      - (implant|tissue expander|(diep|tram|latissimus) flap|fat graft)
      - implant ... (removed|explanted|removal|explantation)
      - (removal|explantation) of ... implant
      - axillary (|lymph) (|node) (dissection|clearance)
    except:
      - surgery (consultation|consult|referral|clinic|department)
      - implanted*
      - vacuum (|assisted) excision
      - (hip|knee|shoulder|spine|heart|cardiac|thyroid|ovarian|colon|lung|abdominal|pelvic|bypass) (|replacement) (surgery|resection|implant)
  - key: side
    title: Side
    definition: The breast that was treated. One procedure on each side gives `both`.
    kind: choice
    parent: surgery
    options:
      left: [left, lt, l]
      right: [right, rt, r]
      both: [bilateral, bilaterally, bilat, b/l, both (breasts|sides), each breast, double mastectomy]
    # "Right breast cancer. Treated with lumpectomy." names the side only once.
    fallback: [side, laterality, scar, cancer, "*carcinoma", dcis, malignancy, tumor, fibroadenoma, papilloma]
    except:
      - (left|right|bilateral) (|digital) (|screening|diagnostic) (|digital) (mammogram|mammography|ultrasound|tomosynthesis)
      - r/o
      - (left|right|bilateral) (|total) (hip|knee|shoulder|ovary|kidney|lung|oophorectomy|salpingo oophorectomy|nephrectomy|*colectomy)
