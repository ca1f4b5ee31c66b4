"""The built-in reader, on one thread. It reads each message of the corpus once, into checked forms. The reader's rules
were mended on that corpus, so its score only shows that nothing has broken: [reading](reading.md) has the accuracy at
first sight. The new process is the median of five runs of `beacon read`. The longest messages have 20,000 characters:
corpus messages end to end, and the slowest of several awkward shapes (runs of digits, marks, counts or line
breaks, and tables whose headings are repeated in each row).
"""

import statistics
import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from beacon.field.eval.messages import load_messages, score_message
from beacon.field.forms import Fields
from beacon.field.intake.messages import MAX_CHARACTERS
from beacon.field.intake.preview import preview
from beacon.field.reader.reader import Reader
from benchmarks.figures import Figure, percentile, seconds

REPORT = "Bravo Co at 38SMB12345678, 2 wounded"
# An opening, and what is repeated after it.
SHAPES = (
    *(("", run) for run in ("1 ", "a1", "zqxj1", "gsw\n", "1 urgent 2 litter ", "cancel the medevac for A Co. ")),
    *((REPORT, run) for run in (",.-", ".", "\u2028")),
    ("unit,item,qty,uom,type\n", "Team 1,diesel,100,gal,on hand\n"),
    ("item a b c d e f g h i," * 4 + "qty\n", "1,1,1,1,1\n"),
)


def figures() -> Iterator[Figure]:
    reader, messages = Reader(), load_messages()

    def read(text: str) -> list[tuple[str, Fields]]:
        return [(record.kind, record.fields) for record in preview(reader, text).records]

    read(REPORT)
    cases = [score_message(message, read) for message in messages]
    yield Figure("A message of the corpus, median", percentile((case.ms for case in cases), 50), "ms", at_most=10)
    yield Figure("The same, 95th percentile", percentile((case.ms for case in cases), 95), "ms", at_most=25)
    passed = 100 * sum(not case.faults for case in cases) / len(cases)
    yield Figure(f"Regression check: of the {len(cases):,} messages that the rules were tuned on, right", passed, "%")

    command = partial(subprocess.run, [sys.executable, "-m", "beacon", "read", REPORT], check=True, capture_output=True)
    cold = statistics.median(seconds(command) for _ in range(5))
    yield Figure("`beacon read` in a new process", cold, "s", at_most=1)

    reports = "\n".join(message.text for message in messages)[:MAX_CHARACTERS]
    yield Figure("The longest message, of reports", seconds(partial(read, reports)), "s")
    shapes = ((opening + run * MAX_CHARACTERS)[: MAX_CHARACTERS - 1] + "x" for opening, run in SHAPES)
    yield Figure("The longest message, of the slowest shape", max(seconds(partial(read, text)) for text in shapes), "s")
