"""Mail by voice. What is sent is the user's own words, after a read-back and a yes."""

import re
from dataclasses import dataclass, replace

from lumen_memory._facts import select_facts
from lumen_memory._store import Store
from lumen_memory._words import FUNCTION_HANZI, is_han, shortened, units
from lumen_mind._request import Outcome, Request
from lumen_mind._tools.dialogue import (
    Step,
    confirm,
    core,
    counted,
    done,
    failed,
    has,
    pick,
    vocabulary,
    words_beyond,
)
from lumen_mind._tools.jobs import Jobs
from lumen_mind._tools.mailbox import ADDRESS, Letter, Mailbox, open_mailbox

NAMED = r"@|mail|inbox|邮件|邮箱|收件箱"
_MOST_SHOWN = 5
_ASKING_WORDS = vocabulary(
    """mail email e inbox message new unread check read show list search find look tell say said
    send sent write wrote come came arrive receive latest last newest recent first open many summary
    summarize summarise sum gist give today morning mention anyone regarding waiting whats reply"""
)
_HAN_ASKING = (
    "邮件|邮箱|收件箱|有没有|[查看找搜读念]一?[下看索]?|总结一?下?|最新|最近|未读|关于"
    "|发来|[新封发来里给几]|今天|说"
)
_BODY = re.compile(
    r"\s*(?:,? (?:saying|to say|and say|say|(?:and |to )?(?:tell|telling|let|letting) "
    r"(?:him|her|them)(?: know)?)(?: that)?\b[:,]?| that\b|:|：|[，,]?(?:跟[他她]们?说"
    r"|告诉[他她]们?|内容是?|就?说))\s*",
    re.I,
)
_SENDING = re.compile(
    r"\b(?:send|write|compose|draft|drop|shoot|fire off|reply|answer|respond|back|an?|e-?mail|mail|"
    r"message|note|line|quick|to|my|it|that|the|him|her|them)\b"
    r"|回复?|[发写]一?[个封]?|电子|邮件|给|我的?|[他她]|一下",
    re.I,
)


@dataclass(frozen=True)
class _Draft:
    to: str = ""
    body: str = ""
    subject: str = ""
    in_reply_to: str = ""


class Mail:
    def __init__(self, store: Store, jobs: Jobs) -> None:
        self._store, self._jobs = store, jobs
        self.last_read: Letter | None = None

    def read(self, request: Request) -> Outcome | None:
        if not (mailbox := open_mailbox(self._store.home)):
            return _not_set_up(request)
        text, words = request.text, _search_words(request.text)
        letters = mailbox.letters(words)
        single = has(r"latest|last|newest|\bsa(?:y|id)\b|\bthe e?-?mail\b|最新|最后|说|那封", text)
        if not words and not single:
            letters = [letter for letter in letters if letter.unread]
        if not letters:
            none = ("I found no such mail.", "没有找到这样的邮件。")
            say = pick(
                request, *(none if words or single else ("No unread mail.", "没有未读邮件。"))
            )
            return done("mail.search", " ".join(words), say)
        shown = letters[: 1 if single else _MOST_SHOWN]
        if has("summar|sum up|gist|总结|概括|摘要", text):
            bodies = zip(shown, mailbox.bodies(shown), strict=True)
            source = "\n".join(f"{one.sender}, {one.subject}: {body}" for one, body in bodies)
            return self._jobs.start(request, pick(request, "your mail", "你的邮件"), source)
        if single or (len(shown) == 1 and has(r"\bread\b|念|读(?!邮)", text)):
            return self._open(mailbox, shown[0], request)
        heads = "; ".join(f"{letter.sender}: “{letter.subject}”" for letter in shown)
        count = counted(len(letters), "message" if words else "unread message")
        say = pick(
            request,
            f"{count}. {heads}.",
            f"有{len(letters)}封{'' if words else '未读'}邮件。{heads}。",
        )
        self.last_read = shown[0] if len(shown) == 1 else None

        def open_one(reply: Request) -> Outcome | None:
            if not has(r"^(?:read|open|what does)\b|[念读]|打开", core(reply.text)):
                return None
            places = (
                "first|第[一1]",
                "second|第[二2]",
                "third|第[三3]",
                "fourth|第四",
                "fifth|第五",
            )
            for letter, place in zip(shown, places, strict=False):
                if has(place, reply.text) or {*units(letter.sender)} & {*units(reply.text)}:
                    return self._open(mailbox, letter, reply)
            return (
                self._open(mailbox, shown[0], reply) if has(r"\bit\b|一下$", reply.text) else None
            )

        return done("mail.list", " ".join(words), say, open_one)

    def send(self, request: Request) -> Outcome | None:
        if not (mailbox := open_mailbox(self._store.home)):
            return _not_set_up(request)
        head, *body = _BODY.split(request.text.strip(), maxsplit=1)
        head, *about = re.split(
            r" (?:about|with the subject|subject) |主题是?", core(head), maxsplit=1
        )
        draft = _Draft(body="".join(body), subject="".join(about))
        replying = has(r"\b(?:reply|answer|respond|back)\b|回", head)
        name = " ".join(_SENDING.sub(" ", head).split())
        if len(name.split()) > 1 and not has(r"^e?-?mail|\bto\b|\w \w+ an e|@|给|回|^reply", head):
            return None  # "write an email asking for leave" wants a draft, and names nobody
        if to := _address_in(head) or self._address_of(name):
            draft = replace(draft, to=to)
        letter = self.last_read if replying and not name else None
        if name and (replying or not to) and mailbox.settings.imap:
            wanted = {*units(name)}
            theirs = [one for one in mailbox.letters() if wanted <= {*units(one.sender)}]
            letter = theirs[0] if len({one.address for one in theirs}) == 1 else None
        if letter and re.fullmatch(ADDRESS, letter.address):
            draft = replace(draft, to=draft.to or letter.address)
            if replying:
                subject = re.sub("^(?:re: *)*", "Re: ", letter.subject, count=1, flags=re.I)
                draft = replace(draft, subject=subject, in_reply_to=letter.message_id)
        return self._complete(mailbox, draft, request)

    def _complete(self, mailbox: Mailbox, draft: _Draft, request: Request) -> Outcome:
        def take_address(reply: Request) -> Outcome | None:
            to = _address_in(reply.text) or self._address_of(core(reply.text))
            return self._complete(mailbox, replace(draft, to=to), reply) if to else None

        def take_body(reply: Request) -> Outcome:
            return self._complete(mailbox, replace(draft, body=reply.text.strip()), reply)

        if not draft.to:
            return Step(
                pick(request, "To which address?", "发到哪个邮箱地址？"), answer=take_address
            )
        if not draft.body:
            return Step(pick(request, "What should it say?", "内容写什么？"), answer=take_body)
        subject = draft.subject or shortened(draft.body, 50)

        def deliver(reply: Request) -> Outcome:
            mailbox.send(draft.to, subject, draft.body, draft.in_reply_to)
            return done(
                "mail.send", draft.to, pick(reply, f"Sent to {draft.to}.", f"已发给 {draft.to}。")
            )

        about = pick(request, f", about “{subject}”", f"，主题“{subject}”") if draft.subject else ""
        question = (
            f"To {draft.to}{about}: “{draft.body}” Shall I send it?",
            f"发给 {draft.to}{about}：“{draft.body}” 要发送吗？",
        )
        return confirm(pick(request, *question), deliver)

    def _open(self, mailbox: Mailbox, letter: Letter, request: Request) -> Outcome:
        self.last_read = letter
        body = shortened(mailbox.bodies([letter])[0], 500)
        say = f"{letter.sender}, “{letter.subject}”: “{body}”"
        return done("mail.read", letter.uid, pick(request, f"From {say}", f"来自{say}"))

    def _address_of(self, name: str) -> str:
        """From what the user once said, and only if it is the one address for that name."""
        if name.lower() in ("me", "myself", "自己") and (own := open_mailbox(self._store.home)):
            return own.settings.address
        whole = rf"(?<![a-z@.]){re.escape(name)}(?![a-z])"
        facts = select_facts(self._store, "instr(entries.text, '@') and current")
        quotes = [f"{fact.subject} {fact.quote}" for fact in facts]
        found = {
            a for quote in quotes if name and has(whole, quote) for a in re.findall(ADDRESS, quote)
        }
        return found.pop() if len(found) == 1 else ""


def _address_in(text: str) -> str:
    spoken = re.sub(r" at (?=[\w-]+(?: dot |\.)\w)", "@", text).replace(" dot ", ".")
    match = re.search(ADDRESS, text) or re.search(ADDRESS, spoken)
    return match[0] if match else ""


def _search_words(text: str) -> list[str]:
    if address := re.search(ADDRESS, text):
        return [address[0]]
    plain = re.sub(f"{_HAN_ASKING}|[{''.join(FUNCTION_HANZI)}]", " ", core(text))
    found = [unit.partition("'")[0] for unit in units(plain)]
    return [word for word in found if is_han(word) or words_beyond(word, _ASKING_WORDS)][:6]


def _not_set_up(request: Request) -> Outcome | None:
    english = "I can't use mail yet. `lumen tools mail setup` turns it on."
    say = pick(request, english, "我还不能收发邮件。用 `lumen tools mail setup` 可以开启。")
    return failed("mail", "", say) if has(NAMED, request.text) else None
