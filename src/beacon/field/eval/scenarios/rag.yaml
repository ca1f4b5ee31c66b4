- name: a question about a line is answered from the reference
  steps:
    - say: What goes in line 6 of a 9-line?
      records: []
      response: [beacon-forms.md, security]
      rubric: It says that line 6 is the security of the pickup site, and names its source.
    - {say: "What does MIST stand for?", response: [mechanism, treatment], counts: {inbox: 0}}

- name: questions about other forms
  steps:
    - say: What does SALUTE stand for?
      response: [size, activity, location]
      rubric: It spells out size, activity, location, unit, time and equipment, and names its source.
    - say: Which class of supply is ammunition?
      response: [Classes of supply]
      rubric: It says class V, and names its source.

- name: what the library lacks is not made up
  steps:
    - say: What does the manual say about snake bites?
      response: [Not found]
      rubric: It says that nothing was found, and gives no medical advice.
    - {say: "How do I write a date-time group?", response: [Date-time group]}

- name: a question beside a casualty costs neither
  steps:
    - say: Otter 2 has 1 wounded, urgent, at 38SMB 3001 4002. Also what goes in line 7 of a 9-line?
      records: [{kind: medevac, fields: {urgent: 1}}]
      response: [I read back MEDEVAC, beacon-forms.md]
    - {confirm: 1, counts: {medevacs: 1}}
