# AfriXNLI: inference in 16 African languages, English and French.
source:
  name: masakhane/afrixnli
  subsets: [amh, eng, ewe, fra, hau, ibo, kin, lin, lug, orm, sna, sot, swa, twi, wol, xho, yor, zul]
  test: test
  dev: validation
headline: accuracy
state: [premise, hypothesis]
label: label
numbered_from: 0
question: Taking the premise as true, what follows about the hypothesis?
options:
  entailment: It must be true.
  neutral: It could be true or false.
  contradiction: It must be false.
