"""`lumen reminders`, and `lumen tools` for setting up calendars, mail, skills and MCP."""

import sys
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import click

from lumen_common.errors import NetworkError, NotFoundError
from lumen_common.home import remove, write_privately
from lumen_common.settings import CalendarSettings, MailSettings, save_setting
from lumen_common.text import printable
from lumen_common.times import rule_name
from lumen_device.commands.house import home_assistant, wyoming
from lumen_host.commands import Workspace, print_json
from lumen_memory.calendars import export_calendar, pending, replace_calendar
from lumen_memory.store import list_records, remove_record
from lumen_mind.tools.extensions import find_skills, is_trusted, set_trust
from lumen_mind.tools.mail import PASSWORD_FILE, Mailbox
from lumen_mind.tools.schedule import subscriptions


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.pass_obj
def reminders(workspace: Workspace, as_json: bool) -> None:
    """List the reminders, alarms and timers that have yet to ring."""
    rows = [
        {
            "text": reminder.text or reminder.name(reminder.language),
            "due": reminder.due.isoformat(timespec="seconds"),
            "kind": reminder.kind,
            "rule": reminder.rule,
        }
        for reminder in pending(workspace.store)
    ]
    if as_json:
        print_json(rows)
        return
    for row in rows:
        repeats = f" ({rule_name(row['rule'], 'en')})" if row["rule"] else ""
        click.echo(f"{row['due'][:16].replace('T', ' ')}  {printable(row['text'])}{repeats}")
    if not rows:
        click.echo("No reminders are set.")


@click.group(commands=[home_assistant, wyoming])
def tools() -> None:
    """Set up calendars, mail, Home Assistant, skills and MCP servers."""


@tools.group()
def calendar() -> None:
    """Subscriptions and export. `memory import` reads .ics files."""


@calendar.command()
@click.argument("url")
@click.pass_obj
def subscribe(workspace: Workspace, url: str) -> None:
    """Fetch the calendar at URL now, and every six hours from Echo's next start."""
    known = subscriptions.subscriptions(workspace.home)
    CalendarSettings.checked(subscriptions=[url])
    added, problems = subscriptions.refresh(workspace.store, url)
    save_setting(workspace.home, "calendar", "subscriptions", list(dict.fromkeys([*known, url])))
    for problem in problems:
        click.echo(printable(problem), err=True)
    click.echo(f"Subscribed. New or changed events: {added}.")


@calendar.command()
@click.argument("url")
@click.pass_obj
def unsubscribe(workspace: Workspace, url: str) -> None:
    """Stop fetching URL, and remove its events."""
    known = subscriptions.subscriptions(workspace.home)
    if url not in known:
        raise NotFoundError("Echo is not subscribed to that. See [calendar] in settings.toml.")
    save_setting(workspace.home, "calendar", "subscriptions", [u for u in known if u != url])
    replace_calendar(workspace.store, subscriptions.calendar_name(url), "END:VCALENDAR")
    click.echo("Unsubscribed.")


@calendar.command("export")
@click.pass_obj
def export_events(workspace: Workspace) -> None:
    """Print every event as an .ics file."""
    click.echo(export_calendar(workspace.store).encode(), nl=False)


@tools.group()
def mail() -> None:
    """Mail is off until it is set up."""


@mail.command()
@click.option("--address", prompt="Your address", help="The address that mail is sent from.")
@click.option("--imap", prompt="IMAP server (imaps://host)", help="imaps://HOST or imap://HOST")
@click.option("--smtp", prompt="SMTP server (smtps://host)", help="smtps://HOST or smtp://HOST")
@click.option("--user", default="", help="The login name, if it is not the address.")
@click.pass_obj
def setup(workspace: Workspace, address: str, imap: str, smtp: str, user: str) -> None:
    """Ask for the password, try it on the inbox, and turn mail on."""
    settings = MailSettings.checked(address=address, user=user, imap=imap, smtp=smtp)
    stdin = sys.stdin
    password = click.prompt("Password", hide_input=True) if stdin.isatty() else stdin.readline()
    password = password.rstrip("\r\n")
    Mailbox(workspace.home, settings, password).letters()
    write_privately(workspace.home / PASSWORD_FILE, password)
    for key, value in asdict(settings).items():
        save_setting(workspace.home, "mail", key, value)
    click.echo("Mail is on.")


@mail.command()
@click.pass_obj
def off(workspace: Workspace) -> None:
    """Turn mail off, and delete its password."""
    save_setting(workspace.home, "mail", "address", "")
    remove(workspace.home / PASSWORD_FILE)
    click.echo("Mail is off.")


@tools.group(invoke_without_command=True)
@click.pass_context
def skills(context: click.Context) -> None:
    """List the skills. To add one, copy its folder into skills/ in Echo's home."""
    from lumen_mind.tools.extensions import SKILL

    if context.invoked_subcommand:
        return
    store = context.obj.store
    found, problems = find_skills(store.home)
    for skill in found.values():
        state = "trusted" if is_trusted(store, skill) else "not trusted"
        scripts = f" (scripts {state})" if (skill.folder / "scripts").is_dir() else ""
        click.echo(f"{skill.name}{scripts}\n    {printable(skill.description)}")
    for record in list_records(store, SKILL):
        steps = "; ".join(record.data["steps"]) or record.data["advice"]
        click.echo(printable(f"{record.data['name']} (saved)\n    {steps}"))
    for problem in problems:
        click.echo(printable(problem), err=True)


@skills.command()
@click.argument("name")
@click.option("--revoke", is_flag=True, help="Take the trust back.")
@click.pass_obj
def trust(workspace: Workspace, name: str, revoke: bool) -> None:
    """Let a skill's scripts run, with your rights, until one of its files changes."""
    found, _ = find_skills(workspace.home)
    if name not in found or not found[name].folder.is_relative_to(workspace.home):
        raise NotFoundError(f"There is no sound skill {name!r} in {workspace.home / 'skills'}.")
    set_trust(workspace.store, found[name], not revoke)
    click.echo(f"The scripts of {name} {'will not' if revoke else 'may'} run.")


@skills.command("export")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.pass_obj
def export_skills(workspace: Workspace, folder: Path) -> None:
    """Write the skills that you saved by voice into FOLDER, in the Agent Skills format."""
    from lumen_mind.tools.extensions import SKILL, as_skill_file

    for name, text in map(as_skill_file, list_records(workspace.store, SKILL)):
        write_privately(folder / name / "SKILL.md", text)
        click.echo(folder / name)


@skills.command("remove")
@click.argument("name")
@click.pass_obj
def remove_skill(workspace: Workspace, name: str) -> None:
    """Remove a skill that you saved by voice."""
    from lumen_mind.tools.extensions import SKILL

    found = [
        record for record in list_records(workspace.store, SKILL) if record.data["name"] == name
    ]
    if not found:
        raise NotFoundError(f"No saved skill is called {name!r}. See `lumen tools skills`.")
    for record in found:
        remove_record(workspace.store, record)
    click.echo("Removed.")


@tools.command()
@click.pass_obj
def mcp(workspace: Workspace) -> None:
    """Try the servers in mcp.json in Echo's home, and list their tools."""
    from lumen_mind.tools.extensions import FILE_NAME, PATIENCE_S, Servers, read_servers

    configs = read_servers(workspace.home)
    if not configs:
        click.echo(f"No servers are listed in {workspace.home / FILE_NAME}.")
        return
    with closing(Servers(configs)) as servers:
        for tool in servers.tools(PATIENCE_S + 5):
            asks = "" if tool.read_only else " (asks first)"
            click.echo(f"{tool.server}: {tool.name}{asks}\n    {printable(tool.description)}")
    if servers.problems:
        raise NetworkError(" ".join(servers.problems))
