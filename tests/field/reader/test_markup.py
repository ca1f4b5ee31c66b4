"""The training messages stay usable; this needs none of the training dependencies."""

from random import Random

import pytest

from training import markup
from training.augment import Augmenter
from training.examples import align, links


@pytest.fixture(scope="module")
def messages():
    return list(markup.load())


def test_spans_become_tokens_and_links():
    message = markup.parse("killed medevac :: {Pike 1|unit}: {1|count a} {KIA|cue a}, {2|some b1} {urgent|urgent b1}")
    tokens, spans = align(message)
    assert [[token.raw for token in tokens[span.start : span.end]] for span in spans][:2] == [["Pike", "1"], ["1"]]
    answers = links([span.part for span in spans])
    assert (answers[0, 4, 0], answers[1, 4, 0], answers[4, 3, 1]) == (1, 0, 1)


@pytest.mark.parametrize("line", ["no separator", "picnic :: x", "medevac :: {x|colour}", "medevac :: {2|total b}"])
def test_faulty_markup_is_refused(line):
    with pytest.raises(ValueError, match=r"must start|unknown label"):
        markup.parse(line)


def test_every_record_keeps_a_span_through_augmentation(messages):
    for message in Augmenter(messages[::4], ["heron"], Random(1)).epoch():
        assert {record for part in message.parts for record in part.records} == set(range(len(message.topics)))
