# Everything here is fictional. Times count from the start of the exercise.
# `then` is what the scripted watch officer does with a message's records. Every request that is
# still undecided at `opens_at`, and every later one, is left to the person at the screen.
title: Sorrel Valley
situation: >-
  Floods have cut off Highfold, at the head of the fictional Sorrel Valley. A task group at Camp Larch is to get
  a relief convoy to its clinic and keep the roads open, while an armed band raids the traffic.
role: Watch officer (scripted)
opens_at: "12:00"
ends_at: "24:00"

roster:
  Alpha Co: [Anvil 6]
  Bravo Co: [Viper 6, Viper 2-6]
  Charlie Co: [Cobra 6]
  Transport Platoon: [Mule 3]
  Engineer Troop: [Badger 1]
  Recon Team: [Kestrel 1]
  Highfold Clinic: [Mercy 2]

messages:
  # The task group moves in and counts its stocks.
  - at: "00:05"
    sender: Anvil 6
    text: Alpha Co now located at 38SMB 2450 6050, Ashford market square.
  - at: "00:15"
    sender: Viper 6
    text: Viper 6, my position is 38SMB 2850 6250, over.
  - at: "00:25"
    sender: Cobra 6
    text: Charlie Co is set at 38S MB 1850 6600.
  - at: "00:40"
    sender: Anvil 6
    text: |-
      LOGSTAT Alpha Co, on hand:
      diesel 1,400 gal
      water 900 gal
      5.56 12,000 rounds
      batteries 160
  - at: "00:50"
    sender: Viper 6
    text: Bravo Co has 900 gal of diesel, 620 gal of water and 9,000 rounds of 5.56 on hand.
  - at: "01:00"
    sender: Cobra 6
    text: "Charlie Co on hand: 90 batteries, diesel 760 gal, water 480 gal, 7.62 6,400 rds"
  - at: "01:10"
    sender: Mercy 2
    text: Hello, Highfold Clinic here. We have 2,400 litres of water and 120 IV bags left.
  - at: "01:20"
    sender: Mule 3
    text: mule 3 has 2200 gal diesel and 300 gal water on hand
  - at: "01:30"
    sender: Badger 1
    text: "Engineer Troop stocks on hand: 3,000 sandbags, 640 gal diesel."
  - at: "01:45"
    sender: Mercy 2
    text: Highfold Clinic is located at 38SMB 3300 6600.
  - at: "02:10"
    sender: Kestrel 1
    text: Kestrel 1, radio check, over.
    then: {"02:11": handled}
  - at: "03:05"
    sender: Anvil 6
    text: Alpha Co, one soldier with a broken ankle at 38SMB 2462 6041, routine, litter.
    then: {"03:09": confirmed, "03:40": dispatched, "04:25": picked_up, "05:10": delivered}

  # The river takes the main road.
  - at: "04:20"
    sender: Badger 1
    text: Route Copper is blocked by a washout at 38SMB 2000 5860.
  - at: "04:35"
    sender: Mule 3
    text: Mule 3 needs another route from Camp Larch to Ashford, avoiding Heron Bridge.
    then: {"04:41": confirmed}
  - at: "05:30"
    sender: Viper 6
    text: Bravo Co is down to 660 gal of diesel and 540 gal of water.
  - at: "05:50"
    sender: Anvil 6
    text: Alpha Co used 90 gal of diesel in the last 5 hours, 1,310 gal left.
  - at: "06:10"
    sender: Mercy 2
    text: More families have come in. We have 1,850 litres of water left and 108 IV bags left.
  - at: "06:40"
    sender: Kestrel 1
    text: Kestrel 1 observes 6 armed men with two pickups at 38SMB 3120 6010, moving north.
  - at: "07:15"
    sender: Viper 6
    text: Bravo Co requests 800 gal of diesel.
  - at: "07:30"
    sender: Mercy 2
    text: We need 3,000 litres of water and 200 IV bags, please.
  - at: "08:05"
    sender: Cobra 6
    text: Charlie Co observes 2 drones over 38SMB 1990 6690, heading east.
  - at: "08:40"
    sender: Badger 1
    text: Engineer Troop now at 38SMB 1960 5850.
  - at: "09:10"
    sender: Badger 1
    text: Engineer Troop has 2,400 sandbags and 560 gal of diesel remaining.
  - at: "09:35"
    sender: Mercy 2
    text: >-
      We have two sick civilians at 38SMB 3305 6596, severe dehydration, both priority, both on stretchers.
      We will mark the field with panels.
    then: {"09:42": confirmed, "10:50": dispatched, "11:45": picked_up, "12:35": delivered}
  - at: "10:05"
    sender: Cobra 6
    text: "Charlie Co on hand: 72 batteries, diesel 670 gal, water 410 gal, 7.62 6,250 rds"
  - at: "10:20"
    sender: Anvil 6
    text: |-
      LOGSTAT Alpha Co, on hand:
      diesel 1,230 gal
      water 760 gal
      138 batteries
      5.56 11,800 rounds
  - at: "10:35"
    sender: Mule 3
    text: mule 3 now at 38SMB 2450 6020, we have 1950 gal diesel and 260 gal water left
  - at: "10:50"
    sender: Mercy 2
    text: Highfold Clinic has 1,250 litres of water and 95 IV bags left.
  - at: "11:00"
    sender: Kestrel 1
    text: Kestrel 1, my location is 38SMB 2990 6010.
  - at: "11:10"
    sender: Cobra 6
    text: Charlie Co, 1 injured in a fall at 38SMB 1862 6611, priority, litter, hoist required.
    then: {"11:14": confirmed, "11:35": dispatched, "12:20": picked_up, "13:00": delivered}

  # The band strikes the last stretch to Highfold.
  - at: "11:25"
    sender: Viper 2-6
    text: IED found on Route Heather at 38SMB 3000 6460.
  - at: "11:38"
    sender: Viper 2-6
    text: Contact! Viper 2-6 taking small arms fire at 38SMB 2960 6400.
  - at: "11:42"
    sender: Viper 6
    text: Bravo Co has 310 gal of diesel, 450 gal of water and 6,800 rounds of 5.56 left.
  - at: "11:46"
    sender: Kestrel 1
    text: krrsh ... ssh ... say again, you are broken ... 38S M ... 31
  - at: "11:49"
    sender: Mule 3
    text: Mule 3 requests a route from Ashford to Highfold, avoiding Route Heather.
  - at: "11:53"
    sender: Kestrel 1
    text: Kestrel 1, adjust fire, grid 38SMB 2885 6280, machine gun in the tree line, at my command, over.
  - at: "11:57"
    sender: Viper 6
    text: |-
      Dustoff, this is Viper 6, 9-line follows.
      Line 1: 38S MB 2838 6236
      Line 2: 38.25, Viper 6
      Line 3: 1A, 1C
      Line 4: A
      Line 5: 1L, 1A
      Line 6: P
      Line 7: C
      Line 8: 2A
      Line 9: none
    then: {"12:30": dispatched, "12:45": picked_up, "12:55": delivered}

  # From here on, the decisions are yours.
  - at: "12:06"
    sender: Viper 6
    text: Correction to my last, pickup grid is 38SMB 2808 6226.
  - at: "12:14"
    sender: Anvil 6
    text: Relaying for Bravo Co, 2 wounded at 38SMB 2808 6226, 1 urgent, 1 priority.
  - at: "12:24"
    sender: Kestrel 1
    text: Check fire, check fire.
  - at: "12:40"
    sender: Kestrel 1
    text: Kestrel 1, I say again, 3 vehicles seen at 38SMB 3140 6720, moving north.
  - at: "13:05"
    sender: Mule 3
    text: How long will Bravo's diesel last?
  - at: "13:30"
    sender: Badger 1
    text: Engineer Troop, one excavator is broken down at 38SMB 1975 5855, burst hydraulic line.
  - at: "14:00"
    sender: Viper 6
    text: Bravo Co is down to 170 gal of diesel.
  - at: "14:25"
    sender: Cobra 6
    text: Route Slate is blocked by a rockfall at 38SMB 1560 6560.
  - at: "14:50"
    sender: Mule 3
    text: mule 3 now at 38SMB 2650 5600
  - at: "15:20"
    sender: Mercy 2
    text: One civilian with appendicitis needs evacuation from 38SMB 3305 6596, urgent, on a stretcher.
    then: {"15:40": dispatched, "16:00": picked_up, "16:15": delivered}
  - at: "15:45"
    sender: Mercy 2
    text: Only 600 litres of water left now, and 74 IV bags left.
  - at: "16:20"
    sender: Anvil 6
    text: Alpha Co, incoming mortar fire at 38SMB 2530 6130, no casualties.
  - at: "16:55"
    sender: Viper 6
    text: Bravo Co is out of diesel.
  - at: "17:20"
    sender: Cobra 6
    text: >-
      cobra six, one soldier with heat exhaustion at three eight sierra mike bravo one eight five zero six six
      zero zero, routine, walking, over
    then: {"18:30": dispatched, "19:20": picked_up, "20:10": delivered}

  # The roads open and the convoy gets through.
  - at: "17:50"
    sender: Badger 1
    text: Route Copper is open again at 38SMB 2000 5860, one lane.
  - at: "18:15"
    sender: Viper 6
    text: Bravo Co received 500 gal of diesel.
  - at: "18:45"
    sender: Badger 1
    text: Engineer Troop has 700 sandbags and 410 gal of diesel remaining. Request 2,000 sandbags.
  - at: "19:15"
    sender: Mule 3
    text: mule 3 now at 38SMB 3300 6590
  - at: "19:35"
    sender: Mercy 2
    text: The trucks are here! We received 3,000 litres of water and 200 IV bags. Thank you all.
  - at: "20:10"
    sender: Viper 2-6
    text: Route Heather is open at 38SMB 3000 6460.
  - at: "20:45"
    sender: Cobra 6
    text: "Charlie Co on hand: 38 batteries, diesel 560 gal, water 320 gal"
  - at: "21:15"
    sender: Viper 6
    text: Bravo Co received 300 gal of diesel.
  - at: "21:50"
    sender: Mule 3
    text: Mule 3 requests a route from Highfold to Camp Larch.
  - at: "22:30"
    sender: Anvil 6
    text: Alpha Co has 990 gal of diesel and 580 gal of water on hand.
  - at: "23:10"
    sender: Mercy 2
    text: Highfold Clinic has 2,700 litres of water and 250 IV bags on hand.
  - at: "23:45"
    sender: Viper 6
    text: Bravo Co has 610 gal of diesel and 290 gal of water on hand. Nothing further to report.
