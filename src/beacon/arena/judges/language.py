"""A language model as the judge."""

from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import BaseModel, Field

from beacon.arena.asking import Asker, asking
from beacon.arena.judges.base import Batch, Claim, Judge, Judgement, in_batches, in_parallel
from beacon.arena.settings import ArenaSettings
from beacon.arena.tendencies import Agent, Line
from beacon.arena.trees import Position
from beacon.core.text import listed

PROPOSE = (
    "Rival tendencies each try to explain some observations. For each tendency, write the one claim that it would "
    "make about their subject: a single plain sentence that further observations could support or refute. Give a "
    "sentence of reasoning."
)
WEIGH = (
    "You judge evidence. Give one verdict for each numbered observation, listing the numbered claims that it bears "
    "on: pro if it makes the claim more likely, con if less. Leave out the claims to which it is irrelevant, which "
    "may be all. A weight is 1 for decisive evidence and 0.2 for a hint. Keep each reasoning under ten words."
)
# The most that the verdict on one observation is expected to take.
TOKENS_PER_VERDICT = 150


class Proposal(BaseModel):
    tendency: Line
    claim: Line
    reasoning: Line = ""


class Proposals(BaseModel):
    claims: list[Proposal]


class Bearing(BaseModel):
    claim: int
    position: Literal["pro", "con"]
    weight: float = Field(ge=0, le=1)
    reasoning: Line = ""


class Verdict(BaseModel):
    observation: int
    stakes: list[Bearing]


class Verdicts(BaseModel):
    verdicts: list[Verdict]


class LanguageJudge(Judge):
    """The model that Beacon is set up with. It is sent numbers for ids, which are harder to garble."""

    def __init__(self, settings: ArenaSettings) -> None:
        if "max_output_tokens" not in settings.model_fields_set:
            room = max(settings.max_output_tokens, TOKENS_PER_VERDICT * settings.arena_batch_size)
            settings = settings.model_copy(update={"max_output_tokens": room})
        self._settings = settings
        self.name = str(settings.endpoint)

    def propose(self, texts: Sequence[str], agents: Sequence[Agent]) -> list[Claim]:
        wanted = {agent.tendency: agent.description for agent in agents}

        def fault_in(reply: Proposals) -> str | None:
            made = sorted(each.tendency.casefold() for each in reply.claims if each.claim)
            return None if made == sorted(wanted) else f"give exactly one claim each for {listed(list(wanted))}"

        with asking(self._settings) as asker:
            reply = asker.ask(PROPOSE, {"tendencies": wanted, "observations": texts}, Proposals, fault_in)
        return [Claim(each.tendency.casefold(), each.claim, each.reasoning) for each in reply.claims if each.claim]

    def weigh(self, texts: Sequence[str], claims: Sequence[Claim]) -> Iterator[Batch]:
        batches = in_batches(texts, self._settings.arena_batch_size)
        with asking(self._settings) as asker:
            yield from in_parallel(lambda batch: _weigh(asker, batch, claims), batches, self._settings.arena_parallel)


def _weigh(asker: Asker, texts: Sequence[str], claims: Sequence[Claim]) -> Batch:
    statements, observations = dict(enumerate((claim.text for claim in claims), 1)), dict(enumerate(texts, 1))

    def fault_in(reply: Verdicts) -> str | None:
        # Silence on an observation must not be cached as "irrelevant".
        if sorted(verdict.observation for verdict in reply.verdicts) != list(observations):
            return f"give exactly one verdict for each observation from 1 to {len(observations)}"
        for verdict in reply.verdicts:
            if len(statements.keys() & {stake.claim for stake in verdict.stakes}) < len(verdict.stakes):
                return f"observation {verdict.observation} names a claim twice, or none from 1 to {len(statements)}"
        return None

    batch = {}
    for verdict in asker.ask(WEIGH, {"claims": statements, "observations": observations}, Verdicts, fault_in).verdicts:
        said = {each.claim: Judgement(Position(each.position), each.weight, each.reasoning) for each in verdict.stakes}
        batch[observations[verdict.observation]] = [said.get(number) for number in statements]
    return batch
