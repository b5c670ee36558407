labels:
  nodule: [nodulus, noduli]
  mass: [tumor]
  cyst: ["*cyste"]
  node: [lymfeknude]
  effusion: [pleuraeffusion, pleuravæske]
  atelectasis: [atelektase]
  follow_up: [kontrol, ct, mr]
density: {solid: [], ground_glass: [matglas*]}
test: {ct: [], mri: [mr]}
cases:
  - ["Solid nodulus i højre overlap, 9 x 6 mm, tidligere 7 mm.", nodule right upper 9x6 was=7 larger solid]
  - ["To noduli på henholdsvis 4 og 6 mm i højre overlap og venstre underlap.", nodule right upper 4; nodule left lower 6]
  - ["Lille venstresidig og moderat højresidig pleuraeffusion.", effusion left small; effusion right moderate]
  - ["Tumor i mellemlappen er vokset fra 2,1 til 3,4 cm.", mass right middle 34 was=21 larger]
  - ["Nodulus på 5 mm i lingula er ikke vokset.", nodule left lingula 5 stable]
  - ["Noduli:\n- Højre overlap: 4 mm, uændret\n- Venstre underlap: 7 mm, nytilkommet", nodule right upper 4 stable; nodule left lower 7 new]
  - ["Højre nyre: 11 cm. Cyste på 2 cm.", cyst right 20]
  - ["Tumor 2 cm over carina. Den måler 18 mm mod 25 mm.", mass 18 was=25 smaller]
  - ["Der anbefales kontrol CT om seks måneder.", follow_up ct 6]
  - ["Bibasal atelektase.", atelectasis both base]
