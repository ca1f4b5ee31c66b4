- name: levels are recorded with no decision
  steps:
    - say: "LOGSTAT A Co: diesel 800 gal on hand, water 300 gal on hand"
      records:
        - {status: recorded, fields: {unit: A Co, item: diesel, supply_class: III, quantity: 800, measure: on_hand}}
        - {status: recorded, fields: {item: water, supply_class: I, quantity: 300}}
      counts: {consumption: 2, pending: 0, triggers: 2}
    - {confirm: 1, refused: needs no decision}

- name: use and what is left are two records
  steps:
    - say: Kite Troop burned 400 gal of diesel in 8 hours, 600 left
      records:
        - {fields: {measure: used, quantity: 400, hours: 8}}
        - {fields: {measure: on_hand, quantity: 600, item: diesel, uom: gal}}
    - {say: "Show me the supply reports for Kite Troop", records: [], response: [2 supply reports]}

- name: a correction amends the last report
  steps:
    - {say: "We have 500 gal of diesel and 200 gal of water on hand", sender: Mule 3}
    - say: Correction to my last, 350 gal of diesel on hand
      sender: Mule 3
      records: [{number: 1, fields: {quantity: 350}}]
      counts: {consumption: 2}

- name: three names are one unit
  roster: {Bravo Company: [Viper 6]}
  steps:
    - {say: B Co has 90 gal of water on hand, records: [{fields: {unit: Bravo Company}}]}
    - {say: Viper 6 needs 2000 rounds of 5.56, records: [{fields: {unit: Bravo Company, measure: requested}}]}
    - {say: "What supply reports has Bravo Co sent?", response: [2 supply reports]}

- name: a repeated report counts once when merged
  steps:
    - {say: Delta Co received 40 cases of MREs}
    - {say: D Company received 40 cases of MREs, records: [{warning: duplicate}]}
    - {merge: 2, counts: {consumption: 1}}

- name: colours are kept as said
  steps:
    - say: "Lynx 7: class III amber, class V red"
      records:
        - {fields: {supply_class: III, status: amber, quantity: null}}
        - {fields: {supply_class: V, status: red, percent: null}}
    - {edit: [2, {status: black}], records: [{status: recorded, fields: {status: black}}], counts: {triggers: 3}}

- name: a unit that is out asks for more
  steps:
    - {say: Wren 2 is out of water, records: [{fields: {measure: on_hand, quantity: 0}}]}
    - {say: Wren 2 requests 100 litres of water, records: [{fields: {measure: requested, quantity: 100, uom: l}}]}
    - {say: Wren 2 received 100 litres of water, records: [{fields: {measure: received}}], counts: {consumption: 3}}

- name: a forecast follows from use and what is left
  steps:
    - {say: Titan 5 used 700 gal of JP-8 in 10 hours and has 1400 gal on hand}
    - say: How long will Titan 5's fuel last?
      records: []
      response: [20 hours]
      rubric: It says about 20 hours, for the JP-8 of Titan 5.

- name: too little data gives a reason and no number
  steps:
    - {say: Wren 2 has 300 litres of water on hand}
    - say: When will Wren 2 run out of water?
      response: [no forecast]
      rubric: It says that it cannot tell and why, and gives no number of hours.
