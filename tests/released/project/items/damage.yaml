format: 1
category: damage
type: noul
question: "Damaged?"
options:
  "no": ""
  "yes": ""
items:
  - id: damage-2
    pair_id: "damage-2+3"
    group: damage-2
    state: "The kettle is bent"
    options: ["yes", "no"]
    gold: "yes"
  - id: damage-3
    pair_id: "damage-2+3"
    group: damage-2
    state: "The kettle is fine"
    options: ["yes", "no"]
    gold: "no"
  - id: damage-4
    pair_id: "damage-4+5"
    group: damage-4
    state: "The lamp is bent"
    options: ["yes", "no"]
    gold: "yes"
  - id: damage-5
    pair_id: "damage-4+5"
    group: damage-4
    state: "The lamp is fine"
    options: ["yes", "no"]
    gold: "no"
  - id: damage-6
    pair_id: "damage-6+7"
    group: damage-6
    state: "The tent is bent"
    options: ["yes", "no"]
    gold: "yes"
  - id: damage-7
    pair_id: "damage-6+7"
    group: damage-6
    state: "The tent is fine"
    options: ["yes", "no"]
    gold: "no"
  - id: damage-8
    pair_id: "damage-8+9"
    group: damage-8
    state: "The drill is bent"
    options: ["yes", "no"]
    gold: "yes"
  - id: damage-9
    pair_id: "damage-8+9"
    group: damage-8
    state: "The drill is fine"
    options: ["yes", "no"]
    gold: "no"
