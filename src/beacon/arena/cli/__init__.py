"""`beacon arena`."""

import typer

from beacon.arena.cli import contesting, feeding, running, showing

arena = typer.Typer(
    help="Model what drives a person, by debate. A tool for reflection, not a psychological measure.",
    no_args_is_help=True,
)

arena.command()(running.demo)
arena.command()(feeding.add)
arena.command()(running.debate)
arena.command()(running.train)
arena.command()(showing.show)
arena.command()(showing.compare)
arena.command()(showing.export)
arena.command()(showing.serve)
arena.command()(contesting.strike)
arena.command()(contesting.flip)
arena.command()(contesting.restore)
arena.command()(feeding.observations)
arena.command()(feeding.label)
arena.command()(feeding.forget)
arena.command()(contesting.tendency)
arena.command()(running.stance)
arena.command("list")(showing.list_profiles)
arena.command()(feeding.delete)
