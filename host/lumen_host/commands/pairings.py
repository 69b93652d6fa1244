"""The `pairings` command, which a device has for its laptops and a laptop for its devices."""

import click

from lumen_host.commands.program import Workspace, print_json
from lumen_host.link import keys


def pairings_command(kind: type[keys.Pairing]) -> click.Command:
    noun = kind.__name__.lower()

    @click.command(help=f"List the paired {noun}s, or revoke one.")
    @click.option("--revoke", "which", metavar="ID", help=f"Sync with this {noun} no more.")
    @click.option("--json", "as_json", is_flag=True, help="Print the list as JSON.")
    @click.pass_obj
    def pairings(workspace: Workspace, which: str | None, as_json: bool) -> None:
        if which is not None:
            revoked = keys.revoke(workspace.home, kind, which)
            click.echo(f"Revoked {revoked.name}. It keeps the copy of the memory that it has.")
            return
        paired = keys.pairings(workspace.home, kind)
        if as_json:
            print_json([{"id": p.id, "name": p.name, "paired_at": p.paired_at} for p in paired])
            return
        for pairing in paired:
            click.echo(f"{pairing.id}  {pairing.name}, paired on {pairing.paired_at[:10]}")
        if not paired:
            click.echo(f"No {noun} is paired.")

    return pairings
