"""`memory facts` and `memory forget`."""

import click

from lumen_common.text import printable
from lumen_host.commands.program import Workspace, print_json
from lumen_memory.forget import (
    UNSYNCED_WARNING,
    copies_mention,
    erase,
    may_miss_unsynced,
    plan_for_text,
    scrub,
)
from lumen_memory.mirror import refresh_mirror
from lumen_memory.store import SCRUB_DUE, all_facts, current_facts


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--all", "with_history", is_flag=True, help="Add the superseded facts.")
@click.pass_obj
def facts(workspace: Workspace, as_json: bool, with_history: bool) -> None:
    """List the facts that Echo was told."""
    for problem in refresh_mirror(workspace.store):
        click.echo(problem, err=True)
    found = (all_facts if with_history else current_facts)(workspace.store)
    if as_json:
        print_json([fact.as_json() for fact in found])
        return
    for fact in found:
        outdated = "" if fact.current else " (no longer)"
        click.echo(printable(f"{fact.subject} · {fact.relation} · {fact.value}{outdated}"))
        click.secho(f"    {fact.said_at:%Y-%m-%d}  “{printable(fact.quote)}”", dim=True)
    if not found:
        click.echo("Echo knows no facts yet.")


@click.command()
@click.argument("text")
@click.option("--yes", is_flag=True, help="Don't ask first.")
@click.option("--lookalikes", is_flag=True, help='Also erase what is spelt alike: "bill" for Bill.')
@click.pass_obj
def forget(workspace: Workspace, text: str, yes: bool, lookalikes: bool) -> None:
    """Erase every mention of TEXT, for good."""
    store = workspace.store
    with store.using_reserve():
        for problem in refresh_mirror(store):  # an edit that is still pending may mention it too
            click.echo(problem, err=True)
    plan = plan_for_text(store, text)
    plan = plan.including(plan.others if lookalikes else ())
    preview, may_miss = plan.lines(), may_miss_unsynced(store, plan)
    if not plan:
        scrub(store)  # an earlier forgetting may have been cut short
        if copies_mention(store, text):
            preview = ["old rows in the backups, or a damaged file that was kept"]
    if preview and not yes:
        _list(preview)
        click.confirm("Erase this for good?", abort=True)
    if preview:
        with store.using_reserve():
            store.set_local(SCRUB_DUE, True)
            erase(store, plan)
    click.echo("Erased." if preview else "Nothing in the memory mentions that.")
    if plan.others:
        click.echo("These only look like it, so they stay. --lookalikes erases them too.")
        _list([line for other in plan.others for line in other.cuts[0].lines()])
    if may_miss:
        click.echo(UNSYNCED_WARNING)


def _list(lines: list[str]) -> None:
    click.echo("\n".join(f"  {printable(line)}" for line in lines))
