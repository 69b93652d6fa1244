"""Keeps off the disk what must not reach it: requests to forget, confidences, and their answers."""

from dataclasses import replace
from functools import partial

from lumen_common import Language, say
from lumen_common.text import content_words, sentences
from lumen_memory.forget import Plan
from lumen_memory.store import Store
from lumen_mind.dialogue import Turn
from lumen_mind.learn import Learner
from lumen_mind.privacy._targets import FORGETTING, Targets, taken_back
from lumen_mind.privacy.offer import Offer, accept_offer, decline_offer, make_offer
from lumen_mind.recall import Answers, Lookup
from lumen_mind.session import Consent, Private, Session
from lumen_mind.understand import Part, Reader

_CONFIDING = ("private", "record.off")
# Chances. Above the first Echo does as it is asked, and above the second it asks whether to.
_SURE, _POSSIBLE = 0.6, 0.25
_CONSENTS = 0.93  # what a yes erases can't be brought back
_TALK = ("chat", "yes", "no", "secret", "refrain")
_NEEDS_NO_REPLY = (*_TALK, *_CONFIDING, *FORGETTING, "tell", "remember", "quote", "record.on")
_WORTH_KEEPING = 240  # characters of a message, beside the request in it


class Privacy:
    def __init__(
        self, store: Store, reader: Reader, learner: Learner, lookup: Lookup, answers: Answers
    ) -> None:
        self._store, self._reader = store, reader
        self._targets = Targets(store, learner, lookup, answers)
        # It outlives a restart: a power cut must not put a guest on the record.
        self.off_record: bool = store.local("off_record", False)

    def set_off_record(self, off: bool, language: Language, by_link: bool = False) -> str:
        with self._store.transaction():
            self._store.set_local("off_record", off)
            self._store.set_local("off_by_link", off and by_link)
        self.off_record = off
        return say(language, "privacy.off" if off else "privacy.on")

    def handle(self, turn: Turn, session: Session) -> Private | None:
        """None if the turn is an ordinary one."""
        if turn.aside:
            return None
        # The link may neither hear what the desk has confided, nor put its guest on the record.
        if turn.by_link and self.off_record and not self._store.local("off_by_link"):
            return Private("private", turn.say("house.desk_is_private"))
        if self.off_record and not turn.by_link and self._store.local("off_by_link"):
            self._store.set_local("off_by_link", False)  # the desk now relies on it too
        if isinstance(consent := session.question, Consent):
            if turn.reading.is_plainly("yes", least=_CONSENTS):
                return consent.on_yes(turn)
            if turn.reading.is_plainly("no", "refrain"):
                return consent.on_no(turn)
            if consent.unless_refused:
                return _then(consent.on_yes(turn), turn, turn)
        forgets, confides = (_likeliest(turn, acts) for acts in (FORGETTING, _CONFIDING))
        # "…and don't keep it" is about this message, and "forget it" then is too.
        if forgets and confides and forgets.chance(*FORGETTING) < confides.chance(*_CONFIDING):
            forgets = None
        if forgets:
            confided = confides if confides is not forgets else None
            if private := self._forget(forgets, replace(turn, aside=bool(confided)), session):
                lasts = confided and confided.chance("record.off") > _SURE and not self.off_record
                return self._off_as_well(private, turn) if lasts else private
        if self.off_record:
            resumes = _likeliest(turn, ("record.on",))
            return self._switch(False, turn) if resumes and resumes.confidence > _SURE else None
        return self._confide(confides, turn) if confides else None

    def _switch(self, off: bool, turn: Turn) -> Private:
        said = self.set_off_record(off, turn.language, turn.by_link)
        return Private("private", said, afresh=True)

    def _off_as_well(self, private: Private, turn: Turn) -> Private:
        off = self._switch(True, turn)
        return replace(private, say=off.say + turn.say("reply.gap") + private.say, afresh=True)

    def _confide(self, part: Part, turn: Turn) -> Private:
        rest = [other for other in turn.reading.parts if other is not part]
        tells = (
            any(o.tellings or len(content_words(o.text)) > 1 for o in rest) or len(part.text) > 50
        )
        not_kept = Private("private", turn.say("privacy.not_kept"))

        def answered(private: Private, later: Turn) -> Private:
            if all(other.act in _NEEDS_NO_REPLY for other in rest):
                return private
            return _then(private, replace(turn, aside=True), later)

        lasts = part.act == "record.off" or not tells

        def agreed(later: Turn) -> Private:
            return answered(self._switch(True, turn) if lasts else not_kept, later)

        if part.chance(*_CONFIDING) <= _SURE:
            consent = Consent(
                agreed,
                lambda later: Private("private", go_on=replace(turn, cancelled=later.cancelled)),
                unless_refused=part.act == "record.off",  # the next words may be the secret
            )
            return Private("private", turn.say("privacy.unsure"), consent)
        return agreed(turn)

    def _forget(self, part: Part, turn: Turn, session: Session) -> Private | None:
        plan, is_sure = self._targets.plan(part, turn, session), part.chance(*FORGETTING) > _SURE
        if not (plan or is_sure):
            return None
        if turn.by_link:
            return Private("cannot", turn.say("house.no_forgetting"))
        if not plan and taken_back(part, turn):
            return Private("forget", turn.say("forget.not_kept"))
        rest = self._rest(part, turn, plan) if is_sure else turn
        offered = self._offered(make_offer(plan, turn.language), rest, kept_anyway=is_sure)
        # With nothing on file to go by, whatever the rest tells may be the secret.
        if rest and not (offered.consent or rest.reading.of("tell", "remember", "chat")):
            return _then(offered, rest, turn)
        return offered

    def _offered(self, offer: Offer, rest: Turn | None, *, kept_anyway: bool = False) -> Private:
        """`rest` is handled after a no, and with `kept_anyway` after a yes too."""

        def go_on(private: Private, turn: Turn) -> Private:
            return _then(private, rest, turn) if rest and not private.consent else private

        def on_yes(plan: Plan, turn: Turn) -> Private:
            further = accept_offer(self._store, plan, turn.language)
            if not kept_anyway:
                return self._offered(further, None)
            return go_on(self._offered(further, rest, kept_anyway=True), turn)

        def on_no(turn: Turn) -> Private:
            return go_on(Private("forget", decline_offer(turn.language).reply), turn)

        consent = Consent(partial(on_yes, offer.plan), on_no) if offer.plan is not None else None
        return Private("forget", offer.reply, consent)

    def _rest(self, part: Part, turn: Turn, plan: Plan) -> Turn | None:
        """The message's other sentences, if they say something, and do not hold the secret."""
        secrets = {*content_words(" ".join([*plan.secrets, part.slot("what"), part.slot("who")]))}
        asking = [each.span for each in turn.reading.parts if each.chance(*FORGETTING) > _POSSIBLE]
        asking += taken_back(part, turn)
        kept = " ".join(
            turn.text[start:end]
            for start, end in sentences(turn.text)
            if not any(span.start < end and start < span.end for span in asking)
            and not secrets & {*content_words(turn.text[start:end])}
        )
        reading = self._reader.read(kept)
        says_something = len(reading.of(*_TALK)) < len(reading.parts) or len(kept) > _WORTH_KEEPING
        return replace(turn, reading=reading) if says_something else None


def _then(private: Private, rest: Turn, now: Turn) -> Private:
    """`rest` is handled after it, in the turn `now`."""
    said = private.say + now.say("reply.gap")
    return replace(private, say=said, go_on=replace(rest, cancelled=now.cancelled))


def _likeliest(turn: Turn, acts: tuple[str, ...]) -> Part | None:
    best = max(turn.reading.parts, key=lambda part: part.chance(*acts), default=None)
    return best if best and best.chance(*acts) > _POSSIBLE else None
