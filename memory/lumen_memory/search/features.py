"""What the ranking weighs: each candidate's own match, its surroundings, its time and its form."""

from collections.abc import Collection, Hashable, Sequence

import numpy as np

from lumen_common.odds import softmax
from lumen_memory.search.form import Form
from lumen_memory.search.matching import Column, Matches

_HALF_FADED_DAYS = 730
_PRIOR_CANDIDATES = 10  # keeps the mean of a few from cancelling them
_USUAL_NEWS = 3
_ECHOED_SHARE = 0.5

_DIFFER = (
    "words in the turn before",
    "words in the reply",
    "words nearby",
    "words in the conversation",
    "meaning",
    "distinct meaning",
)

Features = dict[str, Column]


class Surroundings:
    """Where each candidate stands among the others."""

    def __init__(self, matches: Matches) -> None:
        none = self._none = len(matches.rows)
        kinds, refs, follows, numbers, talks = (
            matches.values[name] for name in ("kind", "ref", "follows", "n", "conversation")
        )
        # Of a long turn's passages, or of several branches, the best match stands for all.
        order = np.argsort(matches.rough_score(), kind="stable").tolist()
        by_ref = {refs[i]: i for i in order if kinds[i] == "turn"}
        by_follows = {follows[i]: i for i in order if kinds[i] == "turn"}
        in_document = {(refs[i], numbers[i]): i for i in order if kinds[i] == "document"}
        before, after, groups = [], [], []
        for kind, ref, earlier, n, talk in zip(kinds, refs, follows, numbers, talks, strict=True):
            if kind == "document":
                before.append(in_document.get((ref, n - 1), none))
                after.append(in_document.get((ref, n + 1), none))
            else:
                before.append(by_ref.get(earlier, none))
                after.append(by_follows.get(ref, none))
            groups.append(
                talks[before[-1]] if kind == "fact" and before[-1] != none else talk or ref
            )
        self._steps = {-1: np.array([*before, self._none]), 1: np.array([*after, self._none])}
        self._group = _numbered(groups)

    def index(self, steps: int) -> Column:
        """Of the candidate that many turns on, or one past the last if there is none."""
        found = np.arange(self._none)
        for _ in range(abs(steps)):
            found = self._steps[1 if steps > 0 else -1][found]
        return found

    def beside(self, values: Column, steps: int) -> Column:
        padded = np.concatenate([values, np.zeros((1, *values.shape[1:]), values.dtype)])
        return np.asarray(padded[self.index(steps)])

    def in_conversation(self, values: Column, combine: np.ufunc = np.maximum) -> Column:
        totals = np.zeros((self._group.max() + 1, *values.shape[1:]))
        combine.at(totals, self._group, values)
        return np.asarray(totals[self._group])


def _numbered(keys: Sequence[Hashable]) -> Column:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def features_of(
    matches: Matches, mean_length: float, today: int, outdated: Collection[str]
) -> Features:
    around = Surroundings(matches)
    asks_echo = matches.has(Form.ONLY_ASKS) & (matches.role == "user")
    asks_echo &= (matches.kind == "turn") & ~matches.speaker.astype(bool)
    asks_echo &= "question" not in matches.query.wants
    echoes = _echoes(matches, around, asks_echo)
    # Asking Echo something, and its answer from memory, say nothing about the talk around them.
    telling = ~(asks_echo | echoes)
    match = _words(matches, around, telling, mean_length) | _meaning(matches, around, telling)
    match |= _second_hop(matches, around, telling)
    # Two people stay on a topic, while someone at a desk changes it from turn to turn.
    at_the_desk = ~matches.speaker.astype(bool)
    return {
        **match,
        **{f"{name}, at the desk": match[name] * at_the_desk for name in _DIFFER if name in match},
        **_time_and_form(matches, around),
        **_standing(matches, today, outdated),
        "only a question": asks_echo * (0.5 + np.maximum(matches.coverage, matches.cosine)),
        "repeats a memory": echoes * (0.5 + matches.coverage),
    }


def _words(m: Matches, around: Surroundings, telling: Column, mean_length: float) -> Features:
    damping = 1.2 * (0.4 + 0.6 * m.length / max(mean_length, 1))
    bm25 = (m.counts * 2.2 / (m.counts + damping[:, None])) @ m.rarity
    bm25 /= max(bm25.max(), 1e-9)
    lent = m.implied * telling[:, None]
    near = {steps: around.beside(lent, steps) for steps in (-2, 1, 2)}
    near[-1] = around.beside(m.implied, -1)  # a question does speak for its answer

    def added(steps: int) -> Column:
        return np.asarray((near[steps] - m.implied).clip(0) @ m.shares)

    mentions = around.in_conversation((m.counts > 0) * telling[:, None], np.add)
    dwelling = (mentions / (mentions + 1.2)) @ m.shares
    # A term that most candidates hold does little to tell them apart.
    local = np.log1p(len(m.rows) / (1 + (m.held > 0).sum(axis=0))) * m.held.any(axis=0)
    return {
        "words": bm25,
        "telling words": m.implied @ local / max(local.sum(), 1e-9),
        "words covered": m.coverage,
        "words or their sense": m.implied @ m.shares,
        "words in the turn before": added(-1),
        "words two turns before": added(-2) * (m.kind == "turn"),
        "words in the reply": added(1),
        "words nearby": np.max([m.implied, *near.values()], axis=0) @ m.shares,
        "answers a matching question": around.beside(m.coverage * m.has(Form.ASKS), -1),
        "words in the conversation": np.maximum(around.in_conversation(lent), m.implied) @ m.shares,
        "conversation's best words": around.in_conversation(bm25 * telling),
        "conversation dwells on it": dwelling,
    }


def _unit(rows: Column) -> Column:
    return np.asarray(
        rows / np.maximum(np.sqrt(np.einsum("...i,...i", rows, rows)), 1e-6)[..., None]
    )


def _meaning(m: Matches, around: Surroundings, telling: Column) -> Features:
    if m.vectors is None or m.meaning is None:
        return {}
    vectors, query = m.vectors, m.meaning.as_told
    typical = float(np.sort(m.cosine)[(len(m.cosine) - 1) // 4])
    above = (m.cosine - typical).clip(0)
    lent = above * telling
    # Without what all candidates share, the vectors show what sets each apart.
    mean = vectors.sum(axis=0) / (len(vectors) + _PRIOR_CANDIDATES)
    embedded = np.asarray(vectors.any(axis=1))
    apart, asked = _unit(vectors - mean) * embedded[:, None], _unit(query - mean)
    exchange = _unit(apart + around.beside(apart, -1))
    return {
        "distinct meaning": np.where(embedded, apart @ asked, above),
        "meaning with the turn before": np.where(embedded, exchange @ asked, above),
        "meaning": m.cosine - typical,
        "meaning with names and dates": np.where(m.similarity, m.similarity, m.cosine),
        "meaning of the turn before": around.beside(above, -1),
        "meaning two turns before": around.beside(lent, -2) * (m.kind == "turn"),
        "answers a like question": around.beside(above * m.has(Form.ASKS), -1),
        "conversation's best meaning": around.in_conversation(lent),
    }


def _second_hop(m: Matches, around: Surroundings, telling: Column) -> Features:
    """What was said with the best matches may hold the rest of the answer."""
    rough = m.rough_score() - 10 * ~telling
    belief = softmax(1.5 * rough)
    return {"beside the best matches": around.in_conversation(belief, np.add) - belief}


def _time_and_form(m: Matches, around: Surroundings) -> Features:
    wants, dated = m.query.wants, ~np.isnan(m.column("about_first"))
    opens = ~m.column("follows", bool) & (m.kind == "turn")
    said, is_turn = [*m.terms, set()], m.kind == "turn"
    sizes = np.array([len(own) for own in m.terms])
    before = around.index(-1).tolist()
    shared = np.array([len(own & said[i]) for own, i in zip(m.terms, before, strict=True)])
    repeated = shared / np.maximum(sizes + around.beside(sizes, -1) - shared, 1)
    news, heard = np.zeros(len(m.rows)), set[str]()
    by_time = np.argsort(m.column("epoch"), kind="stable")
    for index in by_time[is_turn[by_time]].tolist():
        known = len(heard)
        heard |= said[index]
        news[index] = len(heard) - known
    return {
        "brings news": np.log1p(np.where(is_turn, news.clip(0, 20), _USUAL_NEWS)),
        "names a time, as the query does": dated * bool(m.query.about),
        "tells of the event asked for": m.has(Form.NARRATES) * ("time" in wants),
        "someone else's words": m.wrong_voice,
        "in the period": np.maximum(m.said_within, m.about),
        "said in the period": m.said_within,
        "said soon after the period": m.said_after,
        "names a time": dated,
        "names the time asked for": dated * ("time" in wants),
        "holds the number asked for": m.has(Form.COUNTS) * ("number" in wants),
        "holds the name asked for": m.has(Form.NAMES) * ("name" in wants),
        "holds a name": m.has(Form.NAMES),
        "tells of an event": m.has(Form.NARRATES),
        "about the speaker": m.has(Form.OF_SELF) | (m.kind == "fact"),
        "asks something": m.has(Form.ASKS),
        "opens a conversation": np.maximum(opens, around.beside(opens, -1)),
        "length": np.log1p(np.minimum(m.length, 40)),
        "repeats the turn before": repeated * is_turn,
    }


def _standing(m: Matches, today: int, outdated: Collection[str]) -> Features:
    unused = (today - np.fmax(m.column("day"), m.column("used"))).clip(0)
    fades = ~m.column("pinned", bool) & (m.kind != "document") & (not m.query.about)
    superseded = np.array([ref in outdated for ref in m.values["ref"]])
    return {
        "faded": fades * unused**2 / (unused**2 + _HALF_FADED_DAYS**2),
        "superseded": superseded * ("history" not in m.query.wants),
        **{f"a {kind}": m.kind == kind for kind in ("fact", "card", "document")},
    }


def _echoes(m: Matches, around: Surroundings, asks_echo: Column) -> Column:
    """Echo's answers that add little to the question but what the user had said before."""
    found = np.zeros(len(m.rows), bool)
    answers = (m.role == "assistant") & (around.beside(asks_echo, -1) > 0)
    if m.query.role == "assistant" or not answers.any():
        return found
    told = (m.role == "user") & ~asks_echo
    best = [i for i in np.argsort(-m.rough_score()) if told[i]][:20]
    epochs, questions = m.values["epoch"], around.index(-1)
    statements = [(epochs[i], m.terms[i]) for i in best]
    for answer in np.flatnonzero(answers):
        news = m.terms[answer] - m.terms[questions[answer]]
        found[answer] = not news or any(
            epoch <= epochs[answer] and len(news & said) >= _ECHOED_SHARE * len(news)
            for epoch, said in statements
        )
    return found
