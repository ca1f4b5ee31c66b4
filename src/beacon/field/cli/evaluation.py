"""`beacon eval`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError

from beacon.core.console import JsonFlag, progress, say, say_json, say_table
from beacon.core.errors import Conflict, InvalidInput, UnusableFile
from beacon.core.files import read_text, write_private
from beacon.field.eval.judge import Backend, judge
from beacon.field.eval.run import Evaluation
from beacon.field.eval.scorecard import Scorecard
from beacon.field.settings import Engine


def evaluate(
    category: Annotated[list[str] | None, typer.Option(help="Only this category; can be given more than once.")] = None,
    engine: Annotated[Engine, typer.Option(help="What reads the messages.")] = "builtin",
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the scorecard there, as JSON.")] = None,
    baseline: Annotated[
        Path | None, typer.Option(metavar="FILE", help="An earlier scorecard. Fewer passes than there is a failure.")
    ] = None,
    judge_backend: Annotated[Backend | None, typer.Option(help="Also have a model grade the answers.")] = None,
    judge_model: Annotated[str | None, typer.Option("--judge", metavar="MODEL", help="The model that grades.")] = None,
    failures: Annotated[bool, typer.Option("--failures", help="List each failing case with its faults.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Run the labelled corpus and the scenarios, score them by code, and write a scorecard."""
    if judge_model and not judge_backend:
        raise InvalidInput("--judge goes with --judge-backend claude-code or anthropic-sdk")
    earlier = _read_scorecard(baseline) if baseline else None
    evaluation = Evaluation(category or ())
    grading = judge(judge_backend, judge_model) if judge_backend else nullcontext()
    with grading as grade, progress("Evaluating", len(evaluation)) as advance:
        card = evaluation.run(engine, grade, advance)
    card.against_baseline = card.compared_with(earlier) if earlier else None
    if output:
        write_private(output / "scorecard.json" if output.is_dir() else output, card.model_dump_json(indent=1).encode())
    if as_json:
        say_json(card)
    else:
        _say(card, failures)
    if card.against_baseline and card.against_baseline.dropped:
        raise Conflict(f"fewer cases pass than in {baseline}")


def _read_scorecard(path: Path) -> Scorecard:
    try:
        return Scorecard.model_validate_json(read_text(path))
    except ValidationError:
        raise UnusableFile(f"{path} is not a scorecard: make one with beacon eval --output FILE") from None


def _say(card: Scorecard, failures: bool) -> None:
    for case in (*card.messages, *card.scenarios):
        if failures and case.faults:
            say("\n  ".join([case.id, *case.faults]))
    for name, tally in card.summary.items():
        if tally.total:
            grade = f", mean grade {tally.mean_grade} of 5" if tally.mean_grade else ""
            say(
                f"{name.capitalize()} ({card.engine}): {tally.passed} of {tally.total} pass ({tally.pass_rate:.1%}), "
                f"{tally.critical} critical, p50 {tally.p50_ms} ms, p95 {tally.p95_ms} ms{grade}"
            )
            say_table(list(tally.by_category.items()), indent="  ")
    if change := card.against_baseline:
        say(f"Against the baseline, on {change.shared} shared cases:")
        say_table(
            [
                ("broken", len(change.broken), ", ".join(change.broken)),
                ("mended", len(change.mended), ", ".join(change.mended)),
            ],
            "  ",
        )
