labels:
  nodule: [όζος, οζίδιο]
  mass: [μάζα]
  cyst: [κύστη]
  node: [λεμφαδένας]
  effusion: [συλλογή]
  atelectasis: [ατελεκτασία]
  follow_up: [επανέλεγχος, αξονική, μαγνητική]
density: {solid: [συμπαγής], ground_glass: [θαμβής υάλου]}
test: {ct: [αξονική], mri: [μαγνητική]}
cases:
  - ["Συμπαγής όζος στον δεξιό άνω λοβό, 9 x 6 χιλ., έναντι 7 χιλ.", nodule right upper 9x6 was=7 larger solid]
  - ["Δύο όζοι 4 και 6 mm στον δεξιό άνω και στον αριστερό κάτω λοβό αντίστοιχα.", nodule right upper 4; nodule left lower 6]
  - ["Μικρή πλευριτική συλλογή αριστερά και μέτρια δεξιά.", effusion left small; effusion right moderate]
  - ["Η μάζα του μέσου λοβού αυξήθηκε από 2,1 σε 3,4 εκ.", mass right middle 34 was=21 larger]
  - ["Όζος 5 mm στη γλωσσίδα, χωρίς μεταβολή.", nodule left lingula 5 stable]
  - ["Όζοι:\n- Δεξιός άνω λοβός: 4 mm, σταθερός\n- Αριστερός κάτω λοβός: 7 mm, νέος", nodule right upper 4 stable; nodule left lower 7 new]
  - ["ΔΕΞΙΟΣ ΝΕΦΡΟΣ: 11 ΕΚ. ΚΥΣΤΗ 2 ΕΚ.", cyst right 20]
  - ["Μάζα σε απόσταση 2 cm από την τρόπιδα. Μετρά 18 mm.", mass 18]
  - ["Συνιστάται επανέλεγχος με αξονική σε έξι μήνες.", follow_up ct 6]
  - ["Ατελεκτασία στις βάσεις άμφω.", atelectasis both base]
