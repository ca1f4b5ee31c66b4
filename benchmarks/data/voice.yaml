# Fictional messages as they are spoken, with model-labelled records. Only `tuning` was used to choose settings.
tuning:
  - say: Bravo company at three eight Sierra Mike Bravo, one two three four, five six seven eight. Two wounded, urgent surgical, marked with purple smoke.
    expect: [{kind: medevac, fields: {grid: 38SMB12345678, patients: 2, urgent_surgical: 2, marking: smoke}}]
  - say: Dustoff, this is Viper two six. Line one, one one Sierra November Victor, four four two one, niner eight seven zero. Line two, four four decimal five zero. Line three, one alpha, two charlie. Line four, alpha. Line five, one lima, two alpha. Over.
    expect: [{kind: medevac, fields: {unit: Viper 26, grid: 11SNV44219870, frequency: 44.5, patients: 3, urgent: 1, priority: 2, equipment: [none], litter: 1, ambulatory: 2}}]
  - say: This is Mule three. We used three hundred gallons of diesel, and have four hundred fifty gallons on hand.
    expect:
      - {kind: consumption, fields: {unit: Mule 3, supply_class: III, measure: used, quantity: 300, uom: gal}}
      - {kind: consumption, fields: {unit: Mule 3, supply_class: III, measure: on_hand, quantity: 450, uom: gal}}
  - say: I E D found on route Copper, grid four five six, seven eight niner.
    expect: [{kind: event, fields: {type: ied, route: Copper, partial_grid: "456789"}}]
  - say: Steel rain, this is Hawk one. Adjust fire, grid three five niner, four two zero. Mortar team in the open. Over.
    expect: [{kind: fires, fields: {unit: Hawk 1, mission: adjust_fire, partial_grid: "359420"}}]
  - say: How long will the water last for Charlie company?
    expect: [{kind: forecast, fields: {unit: Charlie Company, supply_class: I}}]
  - say: Base, this is Team four. One injured hiker, priority, on a stretcher. We need a hoist. Grid one zero Tango Echo Tango, five zero zero two, seven three one one.
    expect: [{kind: medevac, fields: {unit: Team 4, grid: 10TET50027311, patients: 1, priority: 1, litter: 1, equipment: [hoist]}}]
  - say: Alpha two, contact, small arms fire at grid Mike Bravo eight eight one zero, two two four five, time fourteen thirty. No casualties.
    expect: [{kind: event, fields: {type: contact, partial_grid: MB88102245, time: "1430"}}]
  - say: Second platoon is amber on ammo, and requests twenty cases of M R Es.
    expect:
      - {kind: consumption, fields: {supply_class: V, measure: on_hand, status: amber}}
      - {kind: consumption, fields: {supply_class: I, measure: requested, quantity: 20, uom: cases}}
  - say: Convoy seven needs a new route from Camp Falcon to Checkpoint nine, avoiding route Iron.
    expect: [{kind: reroute, fields: {from: Camp Falcon, to: Checkpoint 9, avoid: Iron}}]
  - say: Medevac request. Three casualties, correction, four casualties, all routine, all walking. Pickup at grid six one five, three zero eight. L Z is secure.
    expect: [{kind: medevac, fields: {partial_grid: "615308", patients: 4, routine: 4, ambulatory: 4, security: no_enemy}}]
  - say: Observation post one sees five vehicles moving north, at three five Victor Mike Foxtrot, two seven six, zero four niner.
    expect: [{kind: event, fields: {type: sighting, count: 5, grid: 35VMF276049}}]
test:
  - say: Delta company at three eight Sierra Mike Bravo, four one seven two, six three niner five. Three wounded, urgent, all litter.
    expect: [{kind: medevac, fields: {unit: Delta Company, grid: 38SMB41726395, patients: 3, urgent: 3, litter: 3}}]
  - say: This is Saber one. Request medevac for one soldier with a broken leg, priority. Grid seven two four, one eight six.
    expect: [{kind: medevac, fields: {unit: Saber 1, partial_grid: "724186", patients: 1, priority: 1}}]
  - say: Nine line follows. Line one, four two Sierra Whiskey Delta, one five eight three, two zero six seven. Line two, three eight decimal two five. Line three, two bravo. Line four, delta. Line five, two lima. Over.
    expect: [{kind: medevac, fields: {grid: 42SWD15832067, frequency: 38.25, patients: 2, urgent_surgical: 2, equipment: [ventilator], litter: 2}}]
  - say: We have two heat casualties, both routine, both ambulatory, at grid Papa Uniform five niner four one, eight eight seven seven.
    expect: [{kind: medevac, fields: {partial_grid: PU59418877, patients: 2, routine: 2, ambulatory: 2}}]
  - say: Control, this is Rescue two. We found the missing climber. He has a head injury, urgent. We need a hoist. We will mark the site with a strobe.
    expect: [{kind: medevac, fields: {unit: Rescue 2, patients: 1, urgent: 1, equipment: [hoist], marking: other}, may: {litter: 1}}]
  - say: Five wounded at one eight Tango Whiskey Lima, eight zero three, one one niner. Two urgent, three priority. L Z is hot.
    expect: [{kind: medevac, fields: {grid: 18TWL803119, patients: 5, urgent: 2, priority: 3, security: enemy_in_area}}]
  - say: Dustoff, this is Cobra six. One patient, urgent surgical, gunshot to the chest. Frequency five one decimal seven five. Marked with panels. Over.
    expect: [{kind: medevac, fields: {unit: Cobra 6, patients: 1, urgent_surgical: 1, frequency: 51.75, marking: panels}}]
  - say: Line one, grid niner three two, six four seven. Line three, one charlie. Line four, none. Line five, one ambulatory. Line six, no enemy. Line seven, smoke.
    expect: [{kind: medevac, fields: {partial_grid: "932647", patients: 1, priority: 1, equipment: [none], ambulatory: 1, security: no_enemy, marking: smoke}}]
  - say: Third platoon has six injured, correction, seven injured, all priority, at grid two eight five, niner one three.
    expect: [{kind: medevac, fields: {unit: 3rd Platoon, partial_grid: "285913", patients: 7, priority: 7}}]
  - say: Truck rollover at three three Uniform Uniform Papa, six two four eight, one niner five three. The driver is trapped. One urgent patient, we need extraction equipment.
    expect:
      - {kind: medevac, fields: {grid: 33UUP62481953, patients: 1, urgent: 1, equipment: [extraction]}}
      - {kind: event, optional: true, fields: {type: {any: [equipment, other]}}, may: {grid: 33UUP62481953}}
  - say: Echo company needs a medevac for four patients. One litter, three walking. All routine. Pickup site is secure.
    expect: [{kind: medevac, fields: {unit: Echo Company, patients: 4, litter: 1, ambulatory: 3, routine: 4, security: no_enemy}}]
  - say: This is Ranger three one. Two wounded by shrapnel, urgent. Grid five five zero, three seven two. I say again, five five zero, three seven two.
    expect: [{kind: medevac, fields: {unit: Ranger 31, partial_grid: "550372", patients: 2, urgent: 2}}]
  - say: Alpha company has eight hundred gallons of fuel on hand.
    expect: [{kind: consumption, fields: {unit: Alpha Company, supply_class: III, measure: on_hand, quantity: 800, uom: gal}}]
  - say: First platoon fired one thousand two hundred rounds of five five six.
    expect: [{kind: consumption, fields: {unit: 1st Platoon, supply_class: V, measure: used, quantity: 1200, uom: rounds}}]
  - say: Shelter two is out of water, and requests five hundred liters of water.
    expect:
      - {kind: consumption, fields: {supply_class: I, measure: on_hand, quantity: 0}, may: {uom: l}}
      - {kind: consumption, fields: {supply_class: I, measure: requested, quantity: 500, uom: l}}
  - say: Log stat from Bravo company. Fuel sixty percent. Water forty percent. Ammo green.
    expect:
      - {kind: consumption, fields: {unit: Bravo Company, supply_class: III, measure: on_hand, percent: 60}}
      - {kind: consumption, fields: {unit: Bravo Company, supply_class: I, measure: on_hand, percent: 40}}
      - {kind: consumption, fields: {unit: Bravo Company, supply_class: V, measure: on_hand, status: green}}
  - say: The aid station received twelve boxes of bandages.
    expect: [{kind: consumption, fields: {supply_class: VIII, measure: received, quantity: 12, uom: boxes}}]
  - say: This is Hammer four. We burned ninety gallons of diesel in the last six hours.
    expect: [{kind: consumption, fields: {unit: Hammer 4, supply_class: III, measure: used, quantity: 90, uom: gal, hours: 6}}]
  - say: Charlie company has three days of rations left.
    expect: [{kind: consumption, fields: {unit: Charlie Company, supply_class: I, measure: on_hand, quantity: 3, uom: days}}]
  - say: Base, this is Team six. We need thirty radio batteries. Over.
    expect: [{kind: consumption, fields: {unit: Team 6, supply_class: IX, measure: requested, quantity: 30, uom: each}}]
  - say: Headquarters company received four pallets of water this morning.
    expect: [{kind: consumption, fields: {supply_class: I, measure: received, quantity: 4, uom: pallets}}]
  - say: Route Amber is blocked by a landslide at grid three one seven, eight four two.
    expect: [{kind: event, fields: {type: route_blocked, route: Amber, partial_grid: "317842"}}]
  - say: Route Silver is open again.
    expect: [{kind: event, fields: {type: route_open, route: Silver}}]
  - say: This is Raven two. Troops in contact at three eight Sierra Lima Charlie, seven six one, two five four. Over.
    expect: [{kind: event, fields: {unit: Raven 2, type: contact, grid: 38SLC761254}}]
  - say: Incoming mortar fire at grid eight six three, five two one, time zero nine fifteen. Nobody is hurt.
    expect: [{kind: event, fields: {type: indirect_fire, partial_grid: "863521", time: "0915"}}]
  - say: Guard post three reports two drones overhead, heading east.
    expect: [{kind: event, fields: {type: drone, count: 2}}]
  - say: Spot report. Eight armed men on foot, moving west, at grid Kilo Golf one four six two, seven zero three eight.
    expect: [{kind: event, fields: {type: sighting, count: 8, partial_grid: KG14627038}}]
  - say: This is Scout five. My position is one seven Sierra Papa Uniform, three six two niner, four seven one five.
    expect: [{kind: event, fields: {unit: Scout 5, type: position, grid: 17SPU36294715}}]
  - say: Engineers found a land mine on route Granite, at grid six niner eight, two three five.
    expect: [{kind: event, fields: {type: ied, route: Granite, partial_grid: "698235"}}]
  - say: This is Wagon two. One of our trucks has broken down at grid one seven three, niner six four.
    expect: [{kind: event, fields: {unit: Wagon 2, type: equipment, partial_grid: "173964"}}]
  - say: Thunder, this is Eagle three. Fire for effect, grid four eight two, seven one six. Infantry in a tree line. Danger close. Over.
    expect: [{kind: fires, fields: {unit: Eagle 3, mission: fire_for_effect, partial_grid: "482716", danger_close: true}}]
  - say: This is Falcon one two. Adjust fire, grid November Kilo two six four, five eight three. Two trucks in the open. At my command.
    expect: [{kind: fires, fields: {unit: Falcon 12, mission: adjust_fire, partial_grid: NK264583, control: at_my_command}}]
  - say: Immediate suppression, grid seven three niner, one five two. Over.
    expect: [{kind: fires, fields: {mission: immediate_suppression, partial_grid: "739152"}}]
  - say: Request a route from the airfield to the hospital, avoiding the north bridge.
    expect: [{kind: reroute, fields: {from: airfield, to: hospital, avoid: north bridge}}]
  - say: This is Convoy three. We need another route from Checkpoint five to Camp Liberty.
    expect: [{kind: reroute, fields: {unit: Convoy 3, from: Checkpoint 5, to: Camp Liberty}}]
  - say: When will Alpha company run out of fuel?
    expect: [{kind: forecast, fields: {unit: Alpha Company, supply_class: III}}]
  - say: How long will our ammunition last?
    expect: [{kind: forecast, fields: {supply_class: V}}]
  - say: How many medevac requests are open right now?
    expect: [{kind: query, fields: {about: {any: [medevac, pending]}}}]
  - say: What is waiting for my approval?
    expect: [{kind: query, fields: {about: pending}}]
  - say: What goes in line seven of the nine line?
    expect: [{kind: query, fields: {about: doctrine}}]
  - say: Base, this is Tiger one. Radio check. Over.
    expect: []
  - say: This is Lima two. Nothing to report, no casualties. Out.
    expect: []
