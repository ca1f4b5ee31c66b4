"""The commands that ask a judge."""

from importlib.resources import as_file, files
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import BaseModel, Field, ValidationError

from beacon.arena.allocation import Update
from beacon.arena.cli.options import BatchOption, JudgeOption, NameOption, ParallelOption, RuleOption, open_workspace
from beacon.arena.cli.showing import say_profile
from beacon.arena.history import EPOCHS_TO_CONVERGE, TrainConfig
from beacon.arena.judges import configured_judge
from beacon.arena.loggers import ConsoleLogger, JSONLogger, Logger, TensorBoardLogger
from beacon.arena.observations import ObservationStore
from beacon.arena.reading import MAX_TEXT_BYTES, read_file
from beacon.arena.settings import ArenaSettings
from beacon.arena.tendencies import AgentSet, Line
from beacon.arena.trees import Position
from beacon.arena.views import Profile
from beacon.arena.workspace import DEMO_PROFILE
from beacon.arena.world import WorldModel
from beacon.core.console import JsonFlag, note, say, say_json, say_table
from beacon.core.errors import Conflict, InvalidInput, UnusableFile, describe
from beacon.core.files import decode_text, read_input, write_private
from beacon.core.parsing import parse_json
from beacon.core.text import counted


class Pair(BaseModel):
    """A line of `stance`'s input."""

    claim: Line = Field(min_length=1)
    statement: Line = Field(min_length=1)


def _knob(field: str, *names: str, default: object = None) -> Any:
    """The option for a field of `TrainConfig`, which has its help and its default."""
    info = TrainConfig.model_fields[field]
    return typer.Option(f"--{field.replace('_', '-')}", *names, help=f"{info.description} [{default or info.default}]")


def debate(
    name: NameOption = None,
    rounds: Annotated[int, typer.Option(help="How often allocations move.")] = 1,
    learning_rate: Annotated[float, typer.Option("--learning-rate", "--lr", help="How far, from 0 to 1.")] = 0.1,
    rule: RuleOption = None,
    update: Annotated[Update, _knob("update")] = "linear",
    judge: JudgeOption = None,
    batch_size: BatchOption = None,
    parallel: ParallelOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Have each tendency make its claim, stake the observations, and move the allocations."""
    with open_workspace(name, judge=judge, batch_size=batch_size, parallel=parallel) as workspace:
        result = workspace.debate(workspace.chosen(), rounds, learning_rate, rule, update)
    if as_json:
        return say_json(result)
    rows: list[tuple[str, ...]] = [("Tendency", "Score", "Allocation", "Change", "Claim")]
    for claim in sorted(result.claims, key=lambda claim: -result.scores[claim.tendency]):
        name = claim.tendency
        share, change = f"{result.allocations[name]:.1%}", f"{result.allocation_changes[name]:+.1%}"
        rows.append((name, f"{result.scores[name]:.2f}", share, change, claim.text))
    say_table(rows)
    outcome = f"The winner is {result.winner}" if result.winner else "No claim has more for it than against it"
    return say(f"\n{outcome}, on {counted(result.total_stakes, 'stake')}. Judge: {result.judge}.")


def train(
    context: typer.Context,
    name: NameOption = None,
    max_epochs: Annotated[int | None, _knob("max_epochs", "--epochs", default=EPOCHS_TO_CONVERGE)] = None,
    min_epochs: Annotated[int | None, _knob("min_epochs")] = None,
    convergence_threshold: Annotated[float | None, _knob("convergence_threshold")] = None,
    patience: Annotated[int | None, _knob("patience")] = None,
    initial_lr: Annotated[float | None, _knob("initial_lr", "--lr")] = None,
    lr_decay: Annotated[float | None, _knob("lr_decay")] = None,
    min_lr: Annotated[float | None, _knob("min_lr")] = None,
    validation_split: Annotated[float | None, _knob("validation_split")] = None,
    validate_every: Annotated[int | None, _knob("validate_every")] = None,
    min_allocation: Annotated[float | None, _knob("min_allocation")] = None,
    max_allocation: Annotated[float | None, _knob("max_allocation")] = None,
    log_every: Annotated[int | None, _knob("log_every")] = None,
    seed: Annotated[int | None, _knob("seed")] = None,
    update: Annotated[Update | None, _knob("update")] = None,
    rule: RuleOption = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the last run, and its options.")] = False,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Log each epoch on stderr.")] = False,
    log_json: Annotated[Path | None, typer.Option(metavar="FILE", help="Log to a JSON file.")] = None,
    tensorboard: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Log for TensorBoard.")] = None,
    judge: JudgeOption = None,
    batch_size: BatchOption = None,
    parallel: ParallelOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Train the allocations from their starting values, and validate them on held-out labels."""
    try:
        given = {field: context.params[field] for field in TrainConfig.model_fields}
        config = TrainConfig(**{field: value for field, value in given.items() if value is not None})
    except ValidationError as error:
        raise InvalidInput(f"bad option: {describe(error.errors())}") from None
    loggers: list[Logger] = [ConsoleLogger()] if verbose else []
    loggers += [JSONLogger(log_json)] if log_json else []
    loggers += [TensorBoardLogger(tensorboard)] if tensorboard else []
    with open_workspace(name, judge=judge, batch_size=batch_size, parallel=parallel) as workspace:
        history = workspace.train(workspace.chosen(), config, rule, loggers, resume)
    if as_json:
        return say_json(history)
    ranked = sorted(history.latest.items(), key=lambda item: -item[1])
    rows = [(tendency, f"{share:.1%}", f"{history.initial[tendency]:.1%}") for tendency, share in ranked]
    say_table([("Tendency", "Allocation", "At first"), *rows])
    say(f"\n{history.outcome} Judge: {history.judge}.")
    if history.stopped == "max_epochs":
        say(f"To go on, give --resume with --epochs above {len(history.metrics)}.")
    return say(history.validation.verdict if history.validation else "")


def demo(
    out: Annotated[Path | None, typer.Option("--out", "--output", "-o", help="Where the report goes.")] = None,
    judge: JudgeOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Train the profile `demo` on a fictional boatbuilder's journal, and write its report."""
    from beacon.arena import report

    with open_workspace(judge=judge) as workspace, as_file(files("beacon.arena") / "data/demo.csv") as journal:
        fresh = WorldModel("Ines Varga (fictional)", metadata={"fictional": True}, id=DEMO_PROFILE)
        with workspace.editing(fresh.id, fresh) as model:
            if model.metadata != fresh.metadata:
                raise Conflict(
                    "there is a profile `demo` of your own: export and delete it, or set another BEACON_HOME"
                )
            model.observations = ObservationStore(read_file(journal, workspace.settings).observations)
            model.set_agents(AgentSet())
        workspace.train(model.id, TrainConfig(validation_split=0.33), "plain")
        model = workspace.load(model.id)
        out = out or workspace.work_dir(model.id) / "report.html"
    write_private(out, report.render(model).encode())
    if as_json:
        return say_json(dict(Profile.of(model)) | {"report": out})
    say_profile(model)
    return say(f"\nThe report is {out}\nNext: `beacon arena show demo --trees`, or `beacon arena serve`.")


def stance(
    jsonl: Annotated[Path, typer.Option(metavar="FILE", help="Lines of {claim, statement}; - is standard input.")],
    judge: JudgeOption = None,
    batch_size: BatchOption = None,
    parallel: ParallelOption = None,
    as_json: Annotated[bool, typer.Option("--json", hidden=True)] = True,
) -> None:
    """Say of each statement whether it is for its claim or against it, as lines of {position, p_pro}."""
    data, source = read_input(jsonl, MAX_TEXT_BYTES)
    text = decode_text(data, source)
    pairs = [
        _pair(line, f"{source}, line {number},") for number, line in enumerate(text.split("\n"), 1) if line.strip()
    ]
    if not pairs:
        raise UnusableFile(f"{source} is empty")
    chosen = configured_judge(
        ArenaSettings.load(arena_judge=judge, arena_batch_size=batch_size, arena_parallel=parallel)
    )
    note(f"Judging {counted(len(pairs), 'pair')}. Judge: {chosen.name}.")
    for chance in chosen.stances(pairs):
        p_pro = round(chance, 4)
        say_json({"position": Position.of(p_pro - 0.5), "p_pro": p_pro})


def _pair(line: str, where: str) -> tuple[str, str]:
    try:
        pair = Pair.model_validate(parse_json(line, where))
    except ValidationError as error:
        raise UnusableFile(f'{where} is not {{"claim": ..., "statement": ...}}: {describe(error.errors())}') from None
    return pair.claim, pair.statement
