- name: a short report is read, read back and confirmed
  steps:
    - say: Bravo Co at 38SMB12345678, 2 wounded gunshot urgent surgical
      records:
        - {kind: medevac, status: pending, fields: {unit: Bravo Co, grid: 38SMB12345678, patients: 2, urgent_surgical: 2}}
      response: ["line 1, 38S MB 1234 5678", Send line 2]
      counts: {pending: 1, medevacs: 0, triggers: 0}
    - confirm: 1
      records: [{status: confirmed, stage: requested}]
      counts: {pending: 0, medevacs: 1, triggers: 1}

- name: lines 6 to 9 amend the open request
  steps:
    - say: "Line 1 38SMB 4410 2250, line 2 41.25 Heron 3, line 3 2A, line 4 A, line 5 2L, rest to follow"
      sender: Heron 3
    - say: "Lines 6 to 9 follow. Line 6 papa, line 7 charlie, line 8 alpha, line 9 none."
      sender: Heron 3
      records:
        - {number: 1, fields: {urgent: 2, security: possible_enemy, marking: smoke, us_military: 2, cbrn: [none]}}
      counts: {pending: 1}

- name: later lines with no announcement amend it too
  steps:
    - say: Heron 3 has one urgent litter patient at 38SMB 4410 2250
      sender: Heron 3
    - say: "Line 6 N, line 7 A"
      sender: Heron 3
      records: [{number: 1, fields: {security: no_enemy, marking: panels, patients: 1}}]

- name: the answer to a read-back fills the missing lines
  steps:
    - say: Otter 2, 2 wounded, both priority, at 38SMB 3001 4002
      sender: Otter 2
      response: [line 2, line 4, line 5]
    - say: "Line 2 44.50 Otter 2, line 4 none, line 5 1 litter 1 ambulatory"
      sender: Otter 2
      records: [{number: 1, fields: {frequency: 44.5, equipment: [none], litter: 1, ambulatory: 1, priority: 2}}]
      counts: {pending: 1}

- name: a grid that follows makes the request confirmable
  steps:
    - say: Otter 2 has three wounded, urgent, no grid yet
      sender: Otter 2
      response: [Send line 1]
    - {confirm: 1, refused: no pickup site}
    - say: Otter 2, we are at 38SMB 3001 4002
      sender: Otter 2
      records: [{number: 1, fields: {grid: 38SMB30014002, patients: 3}}]
    - {confirm: 1, counts: {medevacs: 1, events: 0}}

- name: a correction changes the count and shows the disagreement
  steps:
    - {say: "2 wounded, urgent, at 38SMB 3001 4002", sender: Otter 2}
    - say: correction to my last, 3 patients
      sender: Otter 2
      records: [{number: 1, fields: {patients: 3, urgent: 2}, warning: add up to 2}]
      counts: {pending: 1}

- name: a corrected line replaces the old one whole
  steps:
    - {say: "Line 1 38SMB 4410 2250, line 3 1C, line 5 1A", sender: Heron 3}
    - say: "Correction to my last, line 3 is 1A, line 5 is 1L"
      sender: Heron 3
      records: [{number: 1, fields: {urgent: 1, priority: null, litter: 1, ambulatory: null}}]

- name: a correction to a confirmed request is a proposal
  steps:
    - {say: "2 wounded, urgent, at 38SMB 3001 4002", sender: Otter 2}
    - {confirm: 1}
    - say: correction to my last, grid is 38SMB 3010 4020
      sender: Otter 2
      records: [{number: 1, status: confirmed, fields: {grid: 38SMB30014002}, proposal: {grid: 38SMB30104020}}]
      counts: {pending: 1, triggers: 1}
    - confirm: 1
      records: [{fields: {grid: 38SMB30104020}}]
      counts: {pending: 0, triggers: 2}

- name: a correction that could mean two requests asks which
  steps:
    - {say: "2 wounded, urgent, at 38SMB 3001 4002", sender: Otter 2}
    - {say: "1 injured, routine, at 38SMB 7700 8800", sender: Otter 2}
    - say: correction to my last, 3 patients
      sender: Otter 2
      records: []
      response: [Which request, 38S MB 3001 4002, 38S MB 7700 8800]
      counts: {pending: 2, inbox: 1}
    - say: the one at 3001 4002
      sender: Otter 2
      records: [{number: 1, fields: {patients: 3}}]
      counts: {pending: 2, inbox: 0}

- name: a correction leaves another sender's request alone
  steps:
    - {say: "2 wounded, urgent, at 38SMB 3001 4002", sender: Otter 2}
    - {say: "1 injured, routine, at 38SMB 7700 8800", sender: Heron 3}
    - say: correction to my last, 4 patients
      sender: Otter 2
      records: [{number: 1, fields: {patients: 4}}]

- name: new casualties from the same sender are a new request
  steps:
    - {say: "2 wounded, urgent, at 38SMB 3001 4002", sender: Otter 2}
    - say: one more soldier wounded at 38SMB 3550 4410, priority
      sender: Otter 2
      records: [{number: 2, fields: {patients: 1, priority: 1}}]
      counts: {pending: 2}

- name: cancelling a confirmed request waits for a person
  steps:
    - {say: "Otter 2 has 1 wounded, priority, at 38SMB 3001 4002"}
    - {confirm: 1}
    - say: This is Otter 2, cancel the MEDEVAC, we are driving him in ourselves
      records: [{number: 1, stage: requested, proposal: {}}]
      counts: {pending: 1}
    - confirm: 1
      records: [{stage: cancelled}]

- name: cancelling a pending request marks it and drops nothing
  steps:
    - {say: "1 wounded, priority, at 38SMB 3001 4002", sender: Otter 2}
    - say: Disregard the MEDEVAC
      sender: Otter 2
      records: [{number: 1, status: pending, warning: cancelled}]
    - {reject: 1, counts: {pending: 0, triggers: 0}}

- name: a relayed 9-line is flagged and merged
  steps:
    - {say: "Line 1 38SMB 4410 2250, line 2 41.25 Heron 3, line 3 2A, line 4 A, line 5 2L", sender: Heron 3}
    - say: Relaying for Heron 3, 2 urgent litter patients at 38SMB 4410 2250
      sender: Relay 1
      records: [{number: 2, warning: duplicate}]
    - {merge: 2, counts: {pending: 1}}

- name: a delivered request takes no more corrections
  steps:
    - {say: "2 wounded, urgent, at 38SMB 3001 4002", sender: Otter 2}
    - {confirm: 1}
    - {stage: [1, delivered]}
    - say: correction to my last, 3 patients
      sender: Otter 2
      records: [{number: 2, status: pending, warning: earlier message}]

- name: short corrections change the request and make no other
  steps:
    - {say: "MEDEVAC at 38SMC22002200, 2 wounded priority", sender: Otter 2}
    - say: correction, 3 patients
      sender: Otter 2
      records: [{number: 1, fields: {patients: 3}}]
      response: [3 patients in all, line 3 (]
    - {say: make that 4 patients, sender: Otter 2, records: [{number: 1, fields: {patients: 4}}]}
    - {say: "one more wounded, total 5", sender: Otter 2, records: [{number: 1, fields: {patients: 5}}]}
    - {say: make that urgent, sender: Otter 2, records: [{number: 1, fields: {urgent: 5, priority: null}}]}
    - {say: downgrade to routine, sender: Otter 2, records: [{number: 1, fields: {routine: 5, urgent: null}}]}
    - {say: upgrade to urgent, sender: Otter 2, records: [{number: 1, fields: {urgent: 5}}]}
    - {say: marked with purple smoke, sender: Otter 2, records: [{number: 1, fields: {marking: smoke}}]}
    - {say: need a hoist, sender: Otter 2, records: [{fields: {equipment: [hoist]}}], counts: {pending: 1, inbox: 0}}

- name: the pickup site moves
  steps:
    - {say: "Otter 2 needs MEDEVAC at 38SMC22002200, 2 wounded priority", sender: Otter 2}
    - {say: IED found at 38SMC77007700, sender: Otter 2}
    - {say: pickup site moved to 38SMC23002300, sender: Otter 2, records: [{number: 1, fields: {grid: 38SMC23002300}}]}
    - {say: new LZ at 38SMC24002400, sender: Otter 2, records: [{number: 1, fields: {grid: 38SMC24002400}}]}
    - {say: change line 1 to 38SMC25002500, sender: Otter 2, records: [{number: 1, fields: {grid: 38SMC25002500}}]}

- name: the call sign of line 2 is not another unit
  steps:
    - {say: "Kite Co, 2 wounded urgent at 38SMD30003000", sender: Kite 6}
    - say: freq 38.90, call sign Dustoff 6
      sender: Kite 6
      records: [{number: 1, fields: {unit: Kite Co, frequency: 38.9, callsign: Dustoff 6}}]
