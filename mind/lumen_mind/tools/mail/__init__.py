"""Reading and sending mail."""

from typing import TYPE_CHECKING

from lumen_common import lazy_face

if TYPE_CHECKING:
    from lumen_mind.tools.mail.mailbox import PASSWORD_FILE, Mailbox

__all__ = ["PASSWORD_FILE", "Mailbox"]

if not TYPE_CHECKING:
    __getattr__ = lazy_face(__name__)
