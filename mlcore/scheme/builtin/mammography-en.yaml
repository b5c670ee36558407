name: mammography-en
description: >-
  BI-RADS, density, findings and follow-up in English mammography and breast ultrasound reports. The three mammography
  schemes share their keys. The labels and the terms are Goldread's own and await a radiologist's review.
language: en
# The usual disclaimers.
ignore_sentences: [not (detect|show|reveal) all, should not (delay|preclude|deter)]
details:
  - key: test
    title: Test
    definition: What is recommended. Two tests are two findings.
    except: [(ultrasound|mri|tomosynthesis) guided]
    options:
      mammography: [(mammogram|mammography|mammographic|tomosynthesis|(spot|compression|magnification|additional) view)]
      ultrasound: [(ultrasound|sonography|sonographic|sonogram)]
      mri: [(mri|mr)]
      biopsy: [(biopsy|tissue (sampling|diagnosis)|fna|aspiration)]
labels:
  - key: birads
    title: BI-RADS
    definition: >-
      The highest category that the report gives now, for either breast. 0 outranks 1 to 3. Do not work one out
      yourself.
    kind: choice
    ordered: true
    terms: [BI-RADS, category]
    except:
      - (density|composition|dense|densities|fatty) ... (BI-RADS|category)
      - (density|composition) ... BI-RADS category
    # An incomplete assessment of one breast outranks a benign one of the other.
    options: ["1", "2", "3", "0", "4", "4A", "4B", "4C", "5", "6"]
  - key: density
    title: Breast density
    definition: >-
      a: almost entirely fatty. b: scattered. c: heterogeneously dense. d: extremely dense.
    kind: choice
    ordered: true
    terms: [(density|composition|category|type|ACR|BI-RADS)]
    options:
      a: [(entirely|predominantly|mostly|largely) (fatty|fat)]
      b: [scattered (|areas of) (fibroglandular|fibro glandular)]
      c: [heterogeneously dense]
      d: [extremely dense]
  - key: mass
    title: Mass
    definition: A mass or a nodule in the breast, other than a simple cyst or a lymph node.
    details: [side, size, prior_size, change]
    terms: [(mass|nodule|tumor)]
    except: [mass (effect|like), non mass]
  - key: calcifications
    title: Calcifications
    definition: Calcifications of any kind, benign ones included. The size is their extent.
    details: [side, size, change]
    terms: [(calcification|microcalcification|macrocalcification)]
  - key: distortion
    title: Architectural distortion
    definition: Distorted tissue without a mass, after surgery or not.
    details: [side, size, change]
    terms: [distortion]
  - key: asymmetry
    title: Asymmetry
    definition: >-
      An asymmetry of any kind: focal, global or developing.
    details: [side, size, change]
    terms: [asymmetry, asymmetric (density|tissue)]
  - key: cyst
    title: Cyst
    definition: A simple or complicated cyst.
    details: [side, size, change]
    terms: [(cyst|microcyst)]
  - key: lymphadenopathy
    title: Abnormal lymph nodes
    definition: Axillary or intramammary nodes that the report calls enlarged or suspicious.
    details: [side, size]
    terms: [(lymphadenopathy|adenopathy), (enlarged|abnormal|suspicious|pathologic|pathological) ... node]
  - key: follow_up
    title: Follow-up
    definition: >-
      A further test that the report recommends, routine screening included. Uncertain if it is optional; absent if
      the report says that none is needed.
    planned: true
    details: [test, interval]
    terms:
      - (follow up|followup|surveillance|screening|recall)
      - (mammogram|mammography|tomosynthesis|ultrasound|sonography|mri|imaging|(spot|compression|magnification|additional) view)
      - (biopsy|tissue (sampling|diagnosis)|fna|aspiration)
    except: [clinical (follow up|followup), (ultrasound|mri) guided, biopsy (clip|marker|proven|site)]
