labels:
  nodule: ["*rundherd"]
  mass: [raumforderung]
  cyst: ["*zyste"]
  node: ["*lymphknoten"]
  effusion: ["*erguss", "*ergüsse"]
  atelectasis: ["*atelektase"]
  follow_up: ["*kontrolle", ct, mrt]
density: {solid: [solide], ground_glass: [milchglas*]}
test: {ct: [], mri: [mrt]}
cases:
  - ["Solider Rundherd im rechten Oberlappen, 9 x 6 mm (zuvor 7 mm).", nodule right upper 9x6 was=7 larger solid]
  - ["Zwei Rundherde von 4 bzw. 6 mm im rechten Oberlappen bzw. linken Unterlappen.", nodule right upper 4; nodule left lower 6]
  - ["Unterlappenatelektase links.", atelectasis left lower]
  - ["Kleiner Pleuraerguss links und mäßiger Erguss rechts.", effusion left small; effusion right moderate]
  - ["Pleuraergüsse beidseits, rechts mehr als links.", effusion both]
  - ["Größenprogredienz der Raumforderung im Mittellappen von 2,1 auf 3,4 cm.", mass right middle 34 was=21 larger]
  - ["Der 5 mm große Rundherd in der Lingula ist nicht größenprogredient.", nodule left lingula 5 stable]
  - ["Rundherde:\n- Oberlappen rechts: 4 mm, konstant\n- Unterlappen links: 7 mm, neu", nodule right upper 4 stable; nodule left lower 7 new]
  - ["Rechte Niere: 11 cm. Nierenzyste von 2 cm.\nLinke Niere: unauffällig.", cyst right 20]
  - ["Raumforderung 2 cm oberhalb der Karina. Sie misst 18 mm.", mass 18]
  - ["CT-Kontrolle in sechs Monaten empfohlen.", follow_up ct 6]
  - ["Befund: Neu aufgetretener Lungenrundherd links basal, 8 mm (Serie 4, Bild 52).\nBeurteilung: Neuer 8 mm Rundherd im linken Unterlappen.", nodule left lower 8 new]
