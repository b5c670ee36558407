# The words of a measurement, in the term syntax's groups.
format: 1
# Every language uses these. A unit of one letter counts in lower case only: "L" is mostly a side or a vertebra.
symbols:
  - (mm|cm|m)(|2|3|²|³)
  - (mms|cms|µm|μm|cc|c.c|ccm|ml|cl|dl|l|mg|g|gr|grs|kg)
  - (mmHg|mm Hg|kPa|HU|UH|Fr|°|º|%)
# What may follow a unit's slash, as in "cm/s".
per: [(s|sec|seg|sek|min|h|ml|dl|l|kg|m2|m²|cm2|cm²|cm3|cm³)]
languages:
  da:
    units: [(milli|centi)meter, (milli|)liter, (milli|kilo|)gram, grader, procent]
    times: [gange]
    to: [til]
  de:
    units: [(Milli|Zenti)meter(|n), (Milli|)liter(|n), (Milli|Kilo|)gramm, Grad, Prozent]
    times: [mal]
    to: [bis]
  el:
    units:
      - (εκ|εκατ|χιλ|χλσ|χλστ|κ.εκ|γρ)
      - (εκατοστ|χιλιοστ)(ό|ά|ού|ών|ο|α|ου|ων)
      - (λίτρ|λιτρ|γραμμάρι|γραμμαρι)(ο|α|ου|ων)
      - (μοίρες|μοιρες|μοιρών|μοιρων)
    times: [χ, επί, επι]
    to: [έως, εως, ως, με]
  en:
    units: [(milli|centi)met(er|re)(|s), (milli|)lit(er|re)(|s), (milli|kilo|)gram(|s), inch(|es), degree(|s), percent]
    times: [by]
    to: [to]
  es:
    units: [(mil|cent)(í|i)metro(|s), (mili|)litro(|s), (mili|kilo|)gramo(|s), grados, por ciento]
    times: [por]
    to: [a, A]
  fr:
    units: [(milli|centi)m(è|e)tre(|s), (milli|)litre(|s), (milli|kilo|)gramme(|s), degr(é|e)(|s), pour cent]
    times: [par, sur]
    to: [à, a, A]
