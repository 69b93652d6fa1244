"""Mail by voice. What is sent is the user's own words, after a read-back and a yes."""

from dataclasses import dataclass, replace

from lumen_common import named
from lumen_common.text import (
    MAIL_ADDRESS,
    content_words,
    folded,
    is_han,
    is_pronoun,
    shortened,
    units,
)
from lumen_memory.store import facts_said_with
from lumen_mind.dialogue import Answer
from lumen_mind.tools.jobs import Jobs
from lumen_mind.tools.mail.mailbox import Letter, Mailbox, open_mailbox
from lumen_mind.tools.order import Order, at_place

_MOST_SHOWN, _MOST_WORDS = 5, 6


@dataclass(frozen=True)
class _Draft:
    to: str = ""
    body: str = ""
    subject: str = ""
    in_reply_to: str = ""


class Mail:
    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs

    def summarize(self, order: Order) -> Answer | None:
        """None unless it is mail that is to be summarized."""
        if not named("mail", folded(order.slot("what"))) or order.turn.reading.of("quote"):
            return None
        if not (mailbox := open_mailbox(order.store.home)):
            return order.failed("mail.not_set_up")
        shown = [letter for letter in mailbox.letters() if letter.unread][:_MOST_SHOWN]
        bodies = zip(shown, mailbox.bodies(shown), strict=True)
        source = "\n".join(f"{one.sender}, {one.subject}: {body}" for one, body in bodies)
        return self._jobs.start(order, order.say("mail.your_mail"), source)

    def read(self, order: Order) -> Answer:
        if not (mailbox := open_mailbox(order.store.home)):
            return order.failed("mail.not_set_up")
        memory, which, about = order.memory, order.slot("which"), order.each("who", "what")
        words = _search_words([each for each in about if not is_pronoun(each)])
        if about and not words and (letter := memory.letter or next(iter(memory.letters), None)):
            return _open(order, mailbox, letter)
        age = named("age", folded(which))
        letters = memory.letters if which and not words and not age else []
        letters = letters or mailbox.letters(words)
        when = order.when(past=True)
        if when.days:
            first, last = when.days[0], when.last_day or when.days[-1]
            letters = [letter for letter in letters if first <= letter.day <= last]
        elif not words and not which:
            letters = [letter for letter in letters if letter.unread]
        if which:
            # The newest comes first, so "the last one" is too, unless a list was just read out.
            newest = age == "newest" or (
                not memory.letters and named("place", folded(which)) == "last"
            )
            letters = letters[:1] if newest else letters[-1:] if age else at_place(which, letters)
        if not letters:
            return order.done("mail.not_found" if words or which or when else "mail.none_unread")
        if len(letters) == 1 and (which or words):
            return _open(order, mailbox, letters[0])
        memory.letters = letters[:_MOST_SHOWN]
        memory.letter = letters[0] if len(letters) == 1 else None
        heads = [
            order.say("mail.head", sender=one.sender, subject=one.subject) for one in memory.letters
        ]
        key = "mail.found" if words or when else "mail.unread"
        return order.done(key, count=len(letters), heads=order.say("tools.semicolon").join(heads))

    def send(self, order: Order) -> Answer:
        if not (mailbox := open_mailbox(order.store.home)):
            return order.failed("mail.not_set_up")
        name, last = order.slot("who"), order.memory.letter
        draft = _Draft(
            _address_of(order, mailbox, name), order.part.slot("text"), order.slot("what")
        )
        letter = last if not name or is_pronoun(name) else None
        if name and not letter and not draft.to and mailbox.settings.imap:
            wanted = {*units(name)}
            theirs = [one for one in mailbox.letters() if wanted <= {*units(one.sender)}]
            letter = theirs[0] if len({one.address for one in theirs}) == 1 else None
        if letter and MAIL_ADDRESS.fullmatch(letter.address):
            draft = replace(draft, to=letter.address)
            if not draft.subject and letter == last:
                subject = f"Re: {letter.subject.removeprefix('Re: ')}"
                draft = replace(draft, subject=subject, in_reply_to=letter.message_id)
        return _complete(order, mailbox, draft)


def _complete(order: Order, mailbox: Mailbox, draft: _Draft) -> Answer:
    def take_address(reply: Order) -> Answer | None:
        to = _address_of(reply, mailbox, reply.given_words())
        return _complete(reply, mailbox, replace(draft, to=to)) if to else None

    def take_body(reply: Order) -> Answer:
        body = reply.part.slot("text") or reply.part.text.strip()
        return _complete(reply, mailbox, replace(draft, body=body))

    def deliver(reply: Order) -> Answer:
        subject = shortened(draft.subject, 200) or shortened(draft.body, 50)
        mailbox.send(draft.to, subject, draft.body, draft.in_reply_to)
        return reply.done("mail.sent", to=draft.to)

    if not draft.to:
        return order.ask("what", order.say("mail.to_whom"), take_address)
    if not draft.body:
        return order.ask("what", order.say("mail.say_what"), take_body)
    key = "mail.send_about" if draft.subject else "mail.send"
    return order.ask(
        "confirm", order.say(key, to=draft.to, subject=draft.subject, body=draft.body), deliver
    )


def _open(order: Order, mailbox: Mailbox, letter: Letter) -> Answer:
    order.memory.letter = letter
    body = shortened(mailbox.bodies([letter])[0], 500)
    return order.done("mail.letter", sender=letter.sender, subject=letter.subject, body=body)


def _address_of(order: Order, mailbox: Mailbox, name: str) -> str:
    """The address itself, typed or spoken, or the only one that the user gave for that name."""
    spoken = name.replace(" at ", "@").replace(" dot ", ".")
    if match := MAIL_ADDRESS.search(name) or MAIL_ADDRESS.search(spoken):
        return match[0]
    if named("self", folded(name), whole=True):
        return mailbox.settings.address
    wanted, found = {*content_words(name)}, set()
    for fact in facts_said_with(order.store, "@") if wanted else ():
        if wanted <= {*content_words(MAIL_ADDRESS.sub(" ", f"{fact.subject} {fact.quote}"))}:
            found |= {*MAIL_ADDRESS.findall(fact.quote)}
    return found.pop() if len(found) == 1 else ""


def _search_words(phrases: list[str]) -> list[str]:
    text = " ".join(phrases)
    if address := MAIL_ADDRESS.search(text):
        return [address[0]]
    found = [unit.partition("'")[0] for unit in units(text)]
    return [word for word in found if is_han(word) or content_words(word)][:_MOST_WORDS]
