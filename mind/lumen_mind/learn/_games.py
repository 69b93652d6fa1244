"""When the user was playing a part, so that nothing said then is taken for their own."""

from datetime import timedelta

from lumen_memory.store import Entry, Store
from lumen_mind.understand import Reading

_KEY = "games"  # by conversation, when each began and ended
_LONGEST = timedelta(hours=1).total_seconds()
_SURE = 0.7
# People seldom say that a game is over. They ask for something real.
_IN_CHARACTER = ("play", "chat", "tell", "quote", "yes", "no", "answer")


def notice_games(store: Store, entry: Entry, reading: Reading) -> None:
    """Each turn comes here once, in order."""
    begins = any(part.confidence > _SURE for part in reading.of("play"))
    steps_out = reading.of("play.end") or any(
        part.act not in _IN_CHARACTER and part.chance(*_IN_CHARACTER) < 1 - _SURE
        for part in reading.parts
    )
    if begins or (steps_out and is_pretence(store, entry)):
        games, now = store.local(_KEY, {}), entry.at.timestamp()
        played = [[began, min(ended, now)] for began, ended in games.get(entry.conversation, [])]
        games[entry.conversation] = played + [[now, now + _LONGEST]] * begins
        store.set_local(_KEY, games)


def is_pretence(store: Store, entry: Entry) -> bool:
    played = store.local(_KEY, {}).get(entry.conversation, [])
    return any(began <= entry.at.timestamp() < ended for began, ended in played)
