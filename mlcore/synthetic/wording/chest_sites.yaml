# Fictional sites and their house styles. A template is a whole normal report, signed unchanged.
sites:
  - name: Demo General Hospital
    weight: 32
    dates: "%m/%d/%Y"
    layout: "EXAM: {view}\nINDICATION: {reason}\nCOMPARISON: {comparison}\n\nFINDINGS: {findings}\n\nIMPRESSION:\n{numbered}"
    template_share: 0.25
    templates:
      - "EXAM: Chest, PA and lateral.\n\nFINDINGS: Both lungs are well aerated, with no consolidation. No pleural effusion or pneumothorax. Heart size is normal.\n\nIMPRESSION:\nNo acute abnormality of the chest. => -consolidation -effusion -pneumothorax -cardiomegaly"
  - name: Example University Hospital
    weight: 24
    dates: "%Y-%m-%d"
    layout: "History: {reason}\nTechnique: {view}\nComparison: {comparison}\n\nFindings:\nLines and tubes: {devices}\nLungs: {lungs}\nPleura: {pleura}\nHeart and mediastinum: {heart}\nBones: {bones}\n\nImpression:\n{numbered}"
    template_share: 0.3
    templates:
      - "Findings:\nLines and tubes: None.\nLungs: No consolidation or edema.\nPleura: No effusion. No pneumothorax.\nHeart and mediastinum: Normal heart size and contours.\nBones: Unremarkable.\n\nImpression:\nNormal chest radiograph. => -support_devices -consolidation -edema -effusion -pneumothorax -cardiomegaly"
  - name: Sample Bay Infirmary
    weight: 18
    dates: "%d/%m/%Y"
    order: [devices, heart, lungs, pleura, bones]
    layout: "Clinical history: {reason}\n\nReport: {findings}\n\nConclusion: {impression}"
    template_share: 0.3
    templates:
      - "The heart is not enlarged. Mediastinal contours are normal. No active lung disease. => -cardiomegaly"
      - "Normal heart size. No consolidation, and no pleural effusion. => -cardiomegaly -consolidation -effusion"
  - name: Testville Emergency Center
    weight: 16
    dates: "%m/%d/%y"
    capitals: true
    layout: "{view}\nHISTORY: {reason}\nFINDINGS:\n{lines}\nIMPRESSION: {impression}"
    template_share: 0.35
    templates:
      - "CHEST, 2 VIEWS.\nFINDINGS:\nHEART SIZE NORMAL.\nNO INFILTRATE, EFFUSION OR PNEUMOTHORAX.\nIMPRESSION: NEGATIVE CHEST. => -cardiomegaly -infiltration -effusion -pneumothorax"
  - name: Placeholder Imaging Clinic
    weight: 10
    dates: "%Y-%m-%d"
    order: [devices, heart, lungs, pleura, bones]
    layout: "Thank you for referring this patient. {findings}\n\n{impression}"
    template_share: 0.2
    templates:
      - "Thank you for referring this patient. The heart is of normal size, and I see no abnormality in either lung. => -cardiomegaly"

views: ["(Chest|Chest radiograph|Chest X-ray), (PA and lateral|two views|PA|frontal and lateral views)."]
bedside_views: ["(Portable|Bedside) chest, (AP|AP erect|single frontal view)."]
no_devices: ["None. => -support_devices"]
no_prior: ["(None|None available|No earlier study)."]
prior: ["(Chest radiograph of|Radiograph dated|) {prior}."]
# Added to the reason for the study. None of it is a finding.
background:
  - (Father|Mother|Brother|Sister) (had|was treated for|died of) (emphysema|pulmonary fibrosis|a lung mass).
  - (Pneumonia|Pneumothorax|Pleural effusion) (as a child|many years ago).
  - (Former|Current|Never) smoker.
  - Age {age}.
