"""Which remembered entries a model's text may have drawn on, though it does not say so.

A paraphrase need share no word with its source. So the text's own files must account for what it says, and where they
do not, it is taken to rest on everything that the model was shown.
"""

from collections.abc import Collection, Iterable

from beacon.memory.index.words import count_terms
from beacon.memory.recall import citations
from beacon.memory.recall.prompt import Prefix
from beacon.memory.recall.window import Entry
from beacon.memory.repo.tree import Source, View

FREE_WORDS = 2
"""A sentence that names its file may have this many words that the file lacks."""

_REPORTING = frozenset(
    count_terms("say said see show state define file line function method class module call use return here")
)


def behind(text: str, view: View, prefix: Prefix, entries: list[Entry], given: Iterable[str] = ()) -> list[Entry]:
    """`given` is what else the model had before it: the question, and the files that it looked at."""
    named = citations.named_files(text, view)
    if not named:
        return entries
    own = _terms([*given, *named, *(source.text for source in _read(prefix, named))]) | _REPORTING
    borrowed: set[int] = set()
    for claim in citations.claims(text):
        strange = _terms([citations.without_citations(claim)]) - own
        if len(strange) > FREE_WORDS * any(path.rpartition("/")[2] in claim for path in named):
            return entries
        borrowed |= strange
    shown = _read(prefix, {path for entry in entries for path in entry.sources})
    files = named | {source.path for source in shown if citations.without_quotes(text, [source]) != text}

    def words(entry: Entry) -> set[int]:
        if entry.kind == "observation":
            return _terms(source.text for source in _read(prefix, [entry.subject]))
        return _terms([citations.without_citations(prefix.turn(entry)[1])])

    return [entry for entry in entries if files & entry.sources.keys() or (borrowed and borrowed & words(entry))]


def _terms(texts: Iterable[str]) -> set[int]:
    return {term for text in texts for term in count_terms(text)}


def _read(prefix: Prefix, paths: Collection[str]) -> list[Source]:
    return [source for path in paths if (source := prefix.read(path))]
