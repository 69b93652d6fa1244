"""One mail account, over IMAP and SMTP. Its password is a file of its own in the home."""

import html
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from lumen_common.errors import NetworkError
from lumen_common.settings import MailSettings
from lumen_common.text import printable

PASSWORD_FILE = "mail-password"
_MARKUP = re.compile(r"<(style|script)\b[^<]*</\1>|<[^<>]*>", re.I)
_NARROW_CHARSET = re.compile(rb'(=\?|charset="?)(?:gb2312|gbk)\b', re.I)
_PATIENCE_S = 15
_NEWEST = 100
_MAX_BYTES = 200_000


class MailError(NetworkError):
    """The mail server can't be used."""


@dataclass(frozen=True)
class Letter:
    uid: str
    sender: str
    address: str
    subject: str
    unread: bool
    message_id: str
    day: date


class Mailbox:
    def __init__(self, home: Path, settings: MailSettings, password: str | None = None) -> None:
        self._home, self.settings, self._given = home, settings, password

    def letters(self, words: Sequence[str] = ()) -> list[Letter]:
        """The newest first; with `words`, those that hold them all. Nothing is marked as read."""
        with self._inbox() as inbox:
            # Servers differ on searching other scripts, so those words are looked for here.
            plain = [word for word in words if word.isascii() and not {*word} & {*'"\\\r\n'}]
            uids = inbox.uids(" ".join(f'TEXT "{word}"' for word in plain) or "ALL")[-_NEWEST:]
            found = inbox.fetch(uid_list=uids, mark_seen=False, headers_only=True, bulk=True)
            letters = [_letter(message) for message in found] if uids else []
        others = [word.casefold() for word in words if word not in plain]
        return [
            letter
            for letter in sorted(letters, key=lambda letter: -int(letter.uid))
            if all(word in f"{letter.sender} {letter.subject}".casefold() for word in others)
        ]

    def bodies(self, letters: Sequence[Letter]) -> list[str]:
        texts = []
        with self._inbox() as inbox:
            for letter in letters:
                _, parts = inbox.client.uid("fetch", letter.uid, f"(BODY.PEEK[]<0.{_MAX_BYTES}>)")
                raw = next((part[1] for part in parts if isinstance(part, tuple)), b"")
                message = _message_class().from_bytes(raw)
                text = message.text or html.unescape(_MARKUP.sub(" ", message.html))
                own = (line for line in text.splitlines() if not line.startswith(">"))
                texts.append(_line(" ".join(own)))
        return texts

    def send(self, to: str, subject: str, body: str, in_reply_to: str = "") -> None:
        import smtplib
        import ssl
        from email.message import EmailMessage
        from email.utils import formatdate, make_msgid

        message = EmailMessage()
        message["From"], message["To"], message["Subject"] = self.settings.address, to, subject
        message["Date"] = formatdate(localtime=True)
        message["Message-ID"] = make_msgid(domain=self.settings.address.partition("@")[2])
        if in_reply_to.startswith("<") and all("!" <= sign <= "~" for sign in in_reply_to):
            message["In-Reply-To"] = message["References"] = in_reply_to
        message.set_content(body, cte="quoted-printable")
        host, port, secure = _server(self.settings.smtp, 465, 587)
        context = ssl.create_default_context()
        with (
            _explained(host),
            smtplib.SMTP_SSL(host, port, "localhost", timeout=_PATIENCE_S, context=context)
            if secure
            else smtplib.SMTP(host, port, "localhost", timeout=_PATIENCE_S) as server,
        ):
            if not secure and not _is_this_machine(host):
                server.starttls(context=context)
            server.ehlo()
            if server.has_extn("auth"):
                server.login(*self._credentials())
            server.send_message(message)

    @contextmanager
    def _inbox(self) -> Iterator[Any]:
        import ssl

        from imap_tools import MailBox, MailBoxStartTls, MailBoxUnencrypted

        host, port, secure = _server(self.settings.imap, 993, 143)
        context = ssl.create_default_context()
        with _explained(host):
            box: Any
            if secure:
                box = MailBox(host, port, _PATIENCE_S, ssl_context=context)
            elif _is_this_machine(host):
                box = MailBoxUnencrypted(host, port, _PATIENCE_S)
            else:
                box = MailBoxStartTls(host, port, _PATIENCE_S, ssl_context=context)
            box.email_message_class = _message_class()
            with box:
                box.login(*self._credentials(), initial_folder=None)
                _introduce(box.client)
                box.folder.set("INBOX", readonly=True)
                yield box

    def _credentials(self) -> tuple[str, str]:
        path = self._home / PASSWORD_FILE
        password = self._given or os.environ.get("LUMEN_MAIL_PASSWORD")
        if not password and not path.exists():
            raise MailError("There is no mail password. Run `lumen tools mail setup`.")
        return self.settings.user or self.settings.address, password or path.read_text("utf-8")


def open_mailbox(home: Path) -> Mailbox | None:
    settings = MailSettings.load(home)
    return Mailbox(home, settings) if settings.address else None


def _server(url: str, secure_port: int, plain_port: int) -> tuple[str, int, bool]:
    scheme, _, place = url.partition("://")
    if not place:
        raise MailError("That mail server is not set up. Run `lumen tools mail setup`.")
    host, _, port = place.partition(":")
    secure = scheme.endswith("s")
    return host, int(port or (secure_port if secure else plain_port)), secure


def _is_this_machine(host: str) -> bool:
    """Only there may a password travel unencrypted, as to a local mail bridge."""
    return host in ("localhost", "127.0.0.1")


@contextmanager
def _explained(host: str) -> Iterator[None]:
    import imaplib
    import smtplib

    from imap_tools import ImapToolsError, MailboxLoginError

    try:
        yield
    except (MailboxLoginError, smtplib.SMTPAuthenticationError):
        raise MailError(f"{host} refused the user name or password.") from None
    except (OSError, UnicodeError, OverflowError, imaplib.IMAP4.error, ImapToolsError) as error:
        raise MailError(f"Can't use the mail server {host}: {_line(str(error))[:200]}.") from None


def _introduce(client: Any) -> None:
    """NetEase's servers (163.com, 126.com) open no folder for a client that has sent no ID."""
    if "ID" in client.capabilities:
        client.xatom("ID", '("name" "Echo")')


def _message_class() -> Any:
    from imap_tools import MailMessage

    class Message(MailMessage):
        """Mail labelled GB2312 or GBK often holds characters of GB18030, which includes both."""

        def __init__(self, fetch_data: list[Any]) -> None:
            super().__init__([_widened(item) for item in fetch_data])

    return Message


def _widened(item: Any) -> Any:
    return (
        (item[0], _NARROW_CHARSET.sub(rb"\1gb18030", item[1])) if isinstance(item, tuple) else item
    )


def _letter(message: Any) -> Letter:
    sender = message.from_values
    return Letter(
        message.uid,
        _line(sender.name or sender.email)[:60] if sender else "?",
        sender.email if sender else "",
        _line(message.subject)[:120],
        "\\Seen" not in message.flags,
        message.headers.get("message-id", ("",))[0].strip(),
        (message.date.astimezone() if message.date.year > 1970 else message.date).date(),
    )


def _line(text: str) -> str:
    return printable(" ".join(text.split()))
