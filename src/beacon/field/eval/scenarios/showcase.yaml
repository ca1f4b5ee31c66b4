- name: a spoken 9-line from call to delivery
  steps:
    - say: >-
        dustoff this is viper two six line one three eight sierra mike bravo three four five two one eight seven niner
        line two three eight decimal five zero viper two six line three two alpha line four alpha line five two lima over
      records: [{fields: {grid: 38SMB34521879, frequency: 38.5, urgent: 2, litter: 2}}]
    - {confirm: 1}
    - say: dustoff this is viper two six line six november line seven charlie over
      records: [{number: 1, proposal: {security: no_enemy, marking: smoke}}]
    - {confirm: 1}
    - {stage: [1, dispatched]}
    - {stage: [1, picked_up]}
    - {stage: [1, delivered], records: [{stage: delivered, fields: {marking: smoke}}], counts: {triggers: 5}}

- name: an ambush, as it is reported
  roster: {Charlie Co: [Cobra 6]}
  steps:
    - {say: Cobra 6 hit an IED on Route Slate at 38SMB 3820 6615, records: [{fields: {type: ied, unit: Charlie Co}}]}
    - say: Cobra 6 has 3 wounded at 382 661, 1 urgent, 2 priority
      records: [{fields: {grid: 38SMB382661, patients: 3, urgent: 1, priority: 2}}]
    - {say: "C Co used 4 tourniquets and needs 10 more", records: [{fields: {quantity: 4}}, {fields: {quantity: 10}}]}
    - say: Is anything waiting for my confirmation?
      response: [1 waiting decision, 3 patients]
      rubric: It names the one MEDEVAC of Charlie Co, with 3 patients, and nothing else.

- name: a mountain rescue
  steps:
    - say: Base, this is Ridge Team. One injured skier, stretcher, needs a hoist. GPS says 39.1178 N, 106.4453 W
      records: [{fields: {lat: 39.1178, lon: -106.4453, litter: 1, equipment: [hoist]}}]
    - say: Base, this is Ridge Team. Update to my last, the patient is now urgent.
      records: [{number: 1, fields: {urgent: 1, patients: 1}}]
    - {confirm: 1, counts: {medevacs: 1}}

- name: a shift handover
  steps:
    - {say: "Bison 2 reports incoming artillery at 38SMB 7419 4603, time 1150"}
    - {say: "Bison 3 has 1 wounded, routine, walking, at 38SMB 7000 4000"}
    - {say: "Bison 4 has 2 wounded, urgent, at 38SMB 7200 4200"}
    - say: What is still pending?
      response: [2 waiting decisions]
      rubric: It lists two MEDEVAC requests, the urgent one of Bison 4 first.
    - {confirm: 3, counts: {pending: 1, medevacs: 1, events: 1}}
