"""A handful of fictional reports, put through the real reader."""

from datetime import timedelta

from beacon.field.node import Node

ROSTER = {"Alpha Co": ["Anvil 6"], "Bravo Co": ["Viper 6"], "Charlie Co": ["Cobra 6"]}
MESSAGES = (
    (600, "LOGSTAT Alpha Co: diesel 1,400 gal on hand, water 520 gal on hand"),
    (590, "Bravo Co has 900 gal of diesel and 6,000 rounds of 5.56 on hand"),
    (300, "Alpha Co used 310 gal of diesel in the last 5 hours, 1,090 gal left"),
    (280, "Bravo Co is down to 560 gal of diesel. Request 500 gal."),
    (200, "Charlie Co now located at 38SMB 1610 5930"),
    (95, "Route Copper is blocked by a crater at 38SMB 1420 5810. This is Mule 3."),
    (90, "Mule 3 needs another route from Camp Larch to Checkpoint 4, avoiding Route Copper"),
    (40, "Charlie Co observes 2 drones over 38SMB 1655 5972"),
    (25, "Alpha Co, one soldier with a sprained ankle at 38SMB 1105 5540, routine, walking"),
    (
        6,
        "Dustoff, this is Viper 6, 9-line follows.\nLine 1: 38S MB 1234 5678\nLine 2: 38.25, Viper 6\nLine 3: 1A, 1C\n"
        "Line 4: A\nLine 5: 1L, 1A\nLine 6: P\nLine 7: C\nLine 8: 2A\nLine 9: none",
    ),
)
"""Each with its age in minutes."""


def seed(node: Node) -> int:
    """Make the node's database an exercise one and fill it. Seeding again adds nothing. Returns the messages' count."""
    with node.log.write():
        node.log.make_exercise()
        if not node.roster.current().units:
            for name, aliases in ROSTER.items():
                node.roster.put(name, aliases)
    now = node.log.clock()
    for number, (age, text) in enumerate(MESSAGES, 1):
        node.desk.run(node.desk.receive(text, id=f"seed-{number}", at=now - timedelta(minutes=age), source="seed"))
    return len(MESSAGES)
