- name: only the request of a mixed report waits
  steps:
    - say: Pike 2 in contact at 38SMB 6600 8100. 2 wounded, both urgent, same grid. Need 1000 rounds of 5.56.
      records:
        - {kind: event, status: recorded, fields: {type: contact}}
        - {kind: medevac, status: pending, fields: {grid: 38SMB66008100, urgent: 2}}
        - {kind: consumption, status: recorded, fields: {quantity: 1000}}
      counts: {pending: 1, triggers: 2}
    - {confirm: 2, counts: {triggers: 3}}

- name: the dead are not patients
  steps:
    - say: Pike 1 has 1 KIA and 2 WIA at 38SMB 3300 7100
      records: [{kind: event, fields: {type: killed, count: 1}}, {kind: medevac, fields: {patients: 2}}]
    - {say: "How many casualties has Pike 1 reported?", response: [2 patients]}

- name: a partial grid is completed from the unit's position
  steps:
    - {say: Stag 4 is now located at 38SMB 5000 6000}
    - say: Stag 4 has one wounded, urgent, at grid 512 604
      records: [{fields: {grid: 38SMB512604, partial_grid: "512604"}, warning: last position of Stag 4}]

- name: a partial grid is completed from the area
  settings: {area: 38SMB}
  steps:
    - {say: OP 3 sees two drones at MB 5120 6040, records: [{fields: {grid: 38SMB51206040}, warning: configured area}]}
    - say: "Steel 1 this is Hawk 3, adjust fire, grid 512 604, over"
      records: [{kind: fires, fields: {grid: null, partial_grid: "512604"}}]
    - {confirm: 2, refused: full grid}

- name: a stated time becomes an instant in the node's zone
  settings: {timezone: Europe/Tallinn}
  steps:
    - say: Ibex 1 took mortar fire at 38SMB 1000 2000 at 1345
      records: [{fields: {time: "1345", occurred_at: "2026-03-09T11:45:00Z"}}]
    - say: Ibex 2 took mortar fire at 38SMB 4000 2000 at 2350
      after_minutes: 609
      records: [{fields: {occurred_at: "2026-03-09T21:50:00Z"}}]

- name: a blocked road and a route request
  steps:
    - say: Carter 6 here. Route Zinc is blocked at 38SMB 2512 6048. Need another route to Camp Pecan.
      records: [{kind: event, fields: {type: route_blocked, route: Zinc}}, {kind: reroute, fields: {to: Pecan}}]
    - {edit: [2, {from: Camp Larch}]}
    - {confirm: 2, counts: {reroutes: 1}}

- name: an event's grid is corrected
  steps:
    - {say: Husky 1 found an IED at 38SMB 2966 7041, sender: Husky 1}
    - say: Correction to my last, grid 38SMB 2696 7041
      sender: Husky 1
      records: [{number: 1, fields: {type: ied, grid: 38SMB26967041}}]
      counts: {events: 1}
