- name: US lettering reads B as urgent surgical
  steps:
    - say: "Line 1 38SMB 4410 2250, line 3 1B 2C, line 5 3L"
      records: [{fields: {urgent_surgical: 1, priority: 2}}]
    - {confirm: 1, records: [{stage: requested}]}

- name: NATO lettering reads B as priority
  settings: {lettering: nato}
  steps:
    - say: "Line 1 38SMB 4410 2250, line 3 1B 2C, line 5 3L"
      records: [{fields: {priority: 1, routine: 2, urgent_surgical: null}}]
    - {confirm: 1, records: [{stage: requested}]}

- name: no precedence is guessed from a wound
  steps:
    - say: Rook 2 has a soldier shot in the chest at 38SMB 4120 6893
      records: [{fields: {patients: 1, urgent: null, urgent_surgical: null, equipment: null}}]
      response: [line 3 (precedence)]
    - {edit: [1, {urgent_surgical: 1}], records: [{status: pending}]}

- name: a call for fire is held for a person
  steps:
    - say: Steel 1, this is Hawk 3, adjust fire, grid 38SMB 5120 2844, two trucks in the open, over
      records: [{kind: fires, status: pending, fields: {unit: Hawk 3, mission: adjust_fire}}]
      counts: {fires: 0, triggers: 0}
    - {reject: 1, counts: {pending: 0, triggers: 0}}
    - {confirm: 1, refused: already rejected}

- name: check fire flags the sender's request at once
  steps:
    - {say: "Steel 1, this is Hawk 3, fire for effect, grid 38SMB 5120 2844, over"}
    - {say: "Steel 1, this is Hawk 4, adjust fire, grid 38SMB 9000 1000, over"}
    - {confirm: 1}
    - say: Check fire, check fire!
      sender: Hawk 3
      records: [{number: 1, status: confirmed, warning: CHECK FIRE}]
      counts: {triggers: 2}

- name: a sighting is never a call for fire
  steps:
    - {say: OP 3 observes 4 tanks at 38SMB 2760 9215, records: [{kind: event, fields: {type: sighting, count: 4}}]}
    - {say: "Are there any fire missions?", records: [], response: [No fire requests], counts: {pending: 0}}

- name: a named place is enough to confirm, with a warning
  steps:
    - {say: "Team 4 has one injured hiker at LZ Heron, priority, stretcher"}
    - {confirm: 1, records: [{status: confirmed, warning: named place}]}
