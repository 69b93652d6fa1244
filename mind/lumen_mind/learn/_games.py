"""When the user was playing a part, so that nothing said then is taken for their own."""

from datetime import timedelta

from lumen_memory.store import Entry, Store
from lumen_mind.understand import Reading

_KEY = "games"  # by conversation, when each began and ended
_LONGEST = timedelta(hours=1).total_seconds()
_SURE = 0.7


def notice_games(store: Store, entry: Entry, reading: Reading) -> None:
    """Each turn comes here once, in order."""
    for part in reading.of("play", "play.end"):
        games, now = store.local(_KEY, {}), entry.at.timestamp()
        played = games.setdefault(entry.conversation, [])
        if part.act == "play" and part.confidence > _SURE:
            played.append([now, now + _LONGEST])
        elif part.act == "play.end":
            played[:] = [[began, min(ended, now)] for began, ended in played]
        if played:
            store.set_local(_KEY, games)


def is_pretence(store: Store, entry: Entry) -> bool:
    played = store.local(_KEY, {}).get(entry.conversation, [])
    return any(began <= entry.at.timestamp() < ended for began, ended in played)
