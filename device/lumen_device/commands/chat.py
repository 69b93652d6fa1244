"""`lumen chat` and `lumen sleep`."""

from contextlib import ExitStack

import click

from lumen_host.commands import Workspace
from lumen_mind.dialogue import Conversation
from lumen_mind.idle import consolidate
from lumen_mind.learn import Learner
from lumen_mind.startup import claim_home, load_consolidation_model, load_embedder
from lumen_mind.understand import load_readers


@click.command()
@click.option("--jsonl", is_flag=True, help="Speak JSON Lines, for programs.")
@click.option("--model", default="", help="A catalogue name, a GGUF file or a server's URL.")
@click.pass_obj
def chat(workspace: Workspace, jsonl: bool, model: str) -> None:
    """Talk to Echo in this terminal."""
    if jsonl:
        from lumen_device.commands.chat_jsonl import converse
    else:
        from lumen_device.commands.chat_terminal import converse
    converse(workspace.home, model or workspace.model)


@click.command()
@click.option("--model", default="", help="A larger model, to look for facts that are outdated.")
@click.pass_obj
def sleep(workspace: Workspace, model: str) -> None:
    """End the conversation, and finish all pending work on the memory."""
    home = workspace.home
    with ExitStack() as parts:
        parts.callback(claim_home(home).release)
        store, embedder = workspace.store, load_embedder(home)
        if adviser := load_consolidation_model(home, choice=model):
            parts.callback(adviser.close)
        conversation = Conversation(store)
        conversation.repair()
        conversation.end()
        for problem in consolidate(store, embedder, Learner(store, *load_readers()), adviser):
            click.echo(problem, err=True)
