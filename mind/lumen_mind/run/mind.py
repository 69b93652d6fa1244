"""Echo's mind as a program runs it: waking, turns and commands, drafts, and idle time."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from lumen_common import Cancelled, never, say
from lumen_common.errors import DiskError, InputError
from lumen_memory.store import drop_unspoken, has_entries, storable
from lumen_mind.act import is_staying
from lumen_mind.dialogue import BY_CODE, Announcement, Event, Reply, Token
from lumen_mind.faculties import Faculties
from lumen_mind.learn import AT_ONCE
from lumen_mind.run.slash import is_command, run_command
from lumen_mind.startup import load_chat_model, locate_chat_model
from lumen_mind.turn import take_turn
from lumen_models import ModelError
from lumen_models.catalogue import Tell, tell_stderr


class Mind(Faculties):
    """Not thread-safe: one thread uses it, as `Runner` does."""

    def __init__(self, home: Path, model: str = "", tell: Tell = tell_stderr) -> None:
        super().__init__(home, model, tell)
        self._home, self._tell, self._model_choice = home, tell, model

    def wake(self) -> list[Event]:
        """Resumes the conversation and warms the model. Returns what Echo says first."""
        said = self.catching_up.at_waking()
        self.store.keep_reserve()
        self.window.reload()
        said += self.catching_up.despite_the_disk(self._first_words)
        if self.privacy.off_record:
            still_off = say(self.window.opening.language, "privacy.still_off")
            said.append(Announcement("notice", still_off))
        self.warmth.restore()
        self.warmth.warm()
        return said

    def respond(
        self, text: str, aside: bool = False, cancelled: Cancelled = never, *, by_link: bool = False
    ) -> Iterator[Event]:
        self.session.being_spoken = self.settled_at = None
        try:
            if not (text := storable(text)).strip():
                raise InputError("The message is empty.")
            yield from self.catching_up.before_a_turn()
            if is_command(text) and by_link:
                reply = say(self.window.opening.language, "house.only_at_the_desk")
                yield from (Token(reply), Reply(reply, did="cannot"))
            elif is_command(text):
                self.session.hold(None)
                reply = run_command(self, text, self._change_model)
                yield from (Token(reply), Reply(reply, did="command"))
            else:
                yield from take_turn(self, text, aside, cancelled, by_link)
        finally:
            if by_link:  # an interruption at the desk is not about this reply
                self.session.being_spoken = None
            self.warmth.drop_draft()

    def is_addressed_by(self, text: str) -> bool:
        """Whether words that came without the wake phrase read as meant for Echo."""
        self.session.turn_to(by_link=False)
        return is_staying(self.session) or self.addressee.is_echo(text, self.session)

    def read_ahead(self, draft: str, cancelled: Cancelled, outdated: Cancelled = never) -> None:
        """Feeds the model what it would be shown if the draft were sent as it stands."""
        draft = draft[:AT_ONCE].replace("\0", "").encode(errors="replace").decode()
        if draft.strip() and not draft.startswith("/"):
            if not self.warmth.drafting:
                self.catching_up.before_a_draft()
            self.warmth.read_draft(draft, cancelled, outdated)
        else:
            self.warmth.drop_draft()

    def cut_short(self, spoken: str) -> None:
        """Keeps only the start of the last reply, which is all that was heard."""
        reply, self.session.being_spoken = self.session.being_spoken, None
        if reply and reply.text.startswith(spoken) and reply.text[len(spoken) :].strip():
            drop_unspoken(self.store, reply, len(spoken))
            self.window.amend_reply(reply.id, spoken)

    def due(self) -> list[Event]:
        """What Echo has to say unprompted."""
        said = self.catching_up.take_in_changes()
        for announcement in self.tools.due(self.session.tools):
            if announcement.kind == "result" and not self.privacy.off_record:
                with suppress(DiskError):  # it is said all the same, as is whatever rang
                    self.conversation.log("assistant", announcement.text, data={BY_CODE: True})
            said.append(announcement)
            # A yes may now be meant for this, and not for what Echo had asked.
            self.session.turn_to(by_link=False)
            self.session.hold(cue="schedule" if announcement.kind == "reminder" else "")
        return said

    def idle(self, cancelled: Cancelled) -> bool:
        """One small step of pending work. False once there is none."""
        if self.warmth.drafting:
            self.warmth.use_a_pause(cancelled)
            return False
        if self.tools.idle(cancelled):
            return True
        if self.settled_at == self.store.changes():
            return self.consolidator.step_at_rest(cancelled)
        if self.window.is_full():
            self.window.compact()
        self.window.prepare(self.window.opening.language)
        if self.warmth.warm(cancelled) and not self.consolidator.step():
            self.settled_at = self.store.changes()
        return True

    def _change_model(self, choice: str) -> None:
        """Two models may not fit in RAM, so the old one goes first, and returns on a failure."""
        locate_chat_model(self._home, choice, self._tell)  # fetched while the old one works
        self.model.close()
        try:
            self.model = load_chat_model(self._home, choice, self._tell)
            self._model_choice = choice
        except ModelError:
            self.model = load_chat_model(self._home, self._model_choice, self._tell)
            raise
        finally:
            self.window.model = self.model
            self.warmth.restore()

    def _first_words(self) -> list[Event]:
        language = self.window.opening.language
        if self.store.local("born"):
            return list(self.greeting(language))
        self.store.set_local("born", True)
        birth = Announcement("birth", say(language, "instructions.birth"))
        return [] if has_entries(self.store) else [birth]
