"""A chat model in this process, which reads only what it has not read before."""

import codecs
from collections.abc import Generator, Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import llama_cpp as lib

from lumen_common import Cancelled, never
from lumen_common.settings import Tuning
from lumen_models._errors import ModelError
from lumen_models.catalogue import Sampling, sampling_for
from lumen_models.chat.interface import Draw, Message
from lumen_models.chat.snapshot import MAX_BYTES, describe_maker, read_snapshot, write_snapshot
from lumen_models.chat.template import read_markup
from lumen_models.runtime import Llama, Load, cores, usable_cores

_UNTUNED = Tuning()
_SPARE = 1  # a second sequence, through which a part of the cache is saved
_REPEAT_WINDOW = 48
_GREEDY = Sampling(temperature=0, top_p=1, top_k=20)
_THINKING = ("<think>", "</think>")


def context_options(tuning: Tuning, context: int) -> dict[str, int]:
    cache = getattr(lib, f"GGML_TYPE_{tuning.cache.upper()}")
    return {
        "n_ctx": context,
        "n_batch": tuning.batch,
        "n_ubatch": tuning.batch,
        "n_seq_max": _SPARE + 1,
        "kv_unified": True,
        "n_threads": tuning.decode_threads or usable_cores(),
        "n_threads_batch": tuning.read_threads or usable_cores(),
        "type_k": cache,
        "type_v": cache,
        "flash_attn_type": int(tuning.flash_attention),
    }


class LocalChat:
    def __init__(self, path: Path, context: int = 2048, tuning: Tuning = _UNTUNED) -> None:
        self.name = path.stem
        self.tokens_read = 0
        options = context_options(tuning, context)
        self._threads = options["n_threads"], options["n_threads_batch"]
        self._batch, self._load = tuning.batch, Load()
        # Mapped, the weights that llama.cpp repacks would be resident twice.
        self._llama = llama = Llama(path, mapped=False, **options)
        try:
            if not llama.memory:
                raise ModelError(f"{path} is no chat model. See `lumen models`.")
            template = lib.llama_model_chat_template(llama.model, None)
            bos, eos = (
                llama.piece(token, markup=True).decode() if token >= 0 else ""
                for token in (
                    lib.llama_vocab_bos(llama.vocabulary),
                    lib.llama_vocab_eos(llama.vocabulary),
                )
            )
            self._markup = read_markup(template.decode() if template else None, bos, eos)
        except ModelError:
            llama.close()
            raise
        self._bos = bos if lib.llama_vocab_get_add_bos(llama.vocabulary) else ""
        self.context = min(context, int(lib.llama_model_n_ctx_train(llama.model)))
        self._cached: list[int] = []
        self._maker = describe_maker(path, f"{tuning.cache} {tuning.flash_attention}")
        self._tokenize = lru_cache(maxsize=256)(llama.tokenize)
        self._sampling = sampling_for(self.name)
        tags = (llama.tokenize(tag, markup=True) for tag in _THINKING)
        self._thinking = {tokens[0] for tokens in tags if len(tokens) == 1}

    def close(self) -> None:
        self._llama.close()

    def wipe(self) -> None:
        lib.llama_memory_clear(self._llama.memory, True)
        self._cached.clear()
        self._tokenize.cache_clear()

    def save(self, path: Path, messages: Sequence[Message]) -> None:
        llama, length = self._llama, self._shared(self._tokens(messages, answer=False))
        fitting = len(self._cached) * MAX_BYTES // (llama.state_size(0) + 4096)
        tokens = self._cached[: min(length, fitting)]
        if not tokens or (tokens != self._cached and not self._can_cut()):
            return
        if (saved := read_snapshot(path, self._maker)) and saved[0] == tokens:
            return
        lib.llama_memory_seq_cp(llama.memory, 0, _SPARE, 0, len(tokens))
        try:
            write_snapshot(path, self._maker, tokens, llama.state(_SPARE))
        finally:
            lib.llama_memory_seq_rm(llama.memory, _SPARE, -1, -1)

    def restore(self, path: Path) -> bool:
        self._clear()
        tokens, state = read_snapshot(path, self._maker) or ([], b"")
        if 0 < len(tokens) <= self.context and self._llama.set_state(state):
            self._cached = tokens
        else:
            self._clear()
        return bool(self._cached)

    def count(self, text: str) -> int:
        return len(self._tokenize(text))

    def measure(self, messages: Sequence[Message]) -> int:
        return len(self._tokens(messages, answer=True))

    def render(self, messages: Sequence[Message]) -> str:
        return "".join(text for text, _ in self._parts(messages, answer=True))

    def read(self, messages: Sequence[Message], cancelled: Cancelled = never) -> bool:
        """The batch under way is always finished: the reply will most likely need it."""
        tokens = self._tokens(messages, answer=False)[: self.context]
        if self._cached[: len(tokens)] == tokens:
            return True
        return self._feed(tokens, cancelled, replying=False)

    def reply(
        self,
        messages: Sequence[Message],
        *,
        max_tokens: int,
        opening: str = "",
        grammar: str = "",
        draw: Draw | None = None,
        cancelled: Cancelled = never,
    ) -> Generator[str, None, None]:
        tokens = self._tokens(messages, answer=True) + self._llama.tokenize(opening)
        if len(tokens) >= self.context:
            raise ModelError(f"The prompt has {len(tokens)} tokens; the context is {self.context}.")
        if not self._feed(tokens, cancelled, replying=True):
            return
        characters = codecs.getincrementaldecoder("utf-8")("ignore")  # one can span tokens
        sampler = self._sampler(grammar, draw)
        try:
            for step in range(min(max_tokens, self.context - len(tokens))):
                self._rule_out(self._thinking)
                if draw and not step:
                    self._rule_out(self._first_tokens(draw.avoid))
                token = lib.llama_sampler_sample(sampler, self._llama.context, -1)
                if lib.llama_vocab_is_eog(self._llama.vocabulary, token):
                    return
                if text := characters.decode(self._llama.piece(token)):
                    yield text
                if cancelled():
                    return
                self._decode([token], output=True)
        finally:
            lib.llama_sampler_free(sampler)

    def _parts(self, messages: Sequence[Message], *, answer: bool) -> Iterator[tuple[str, bool]]:
        """Each piece of the prompt, and whether it is markup."""
        markup = self._markup
        for position, message in enumerate(messages):
            if position == 0:
                yield self._bos + markup.before_system.removeprefix(self._bos), True
            elif message.role == "assistant":
                yield markup.before_assistant, True
            else:
                yield markup.before_first_user if position == 1 else markup.before_user, True
            yield message.text, False
        if answer:
            yield markup.before_assistant, True

    def _tokens(self, messages: Sequence[Message], *, answer: bool) -> list[int]:
        parts = self._parts(messages, answer=answer)
        return [token for text, markup in parts for token in self._tokenize(text, markup=markup)]

    def _feed(self, tokens: list[int], cancelled: Cancelled, *, replying: bool) -> bool:
        self._rewind(self._shared(tokens[:-1] if replying else tokens))
        for start in range(len(self._cached), len(tokens), self._batch):
            part = tokens[start : start + self._batch]
            output = replying and start + len(part) == len(tokens)
            if cancelled() or not self._decode(part, output, cancelled if replying else never):
                return False
            self.tokens_read += len(part)
        return True

    def _shared(self, tokens: list[int]) -> int:
        """How many of these are cached."""
        pairs = enumerate(zip(self._cached, tokens, strict=False))
        return next((n for n, (a, b) in pairs if a != b), min(len(self._cached), len(tokens)))

    def _can_cut(self) -> bool:
        """Recurrent and sliding-window models don't keep each token's own state."""
        model, memory = self._llama.model, self._llama.memory
        recurrent = lib.llama_model_is_recurrent(model) or lib.llama_model_is_hybrid(model)
        return not recurrent and lib.llama_memory_seq_pos_min(memory, 0) == 0

    def _rewind(self, length: int) -> None:
        """A model that can't must read it all again."""
        if length == len(self._cached):
            return
        if self._can_cut() and lib.llama_memory_seq_rm(self._llama.memory, 0, length, -1):
            del self._cached[length:]
        else:
            self._clear()

    def _clear(self) -> None:
        lib.llama_memory_clear(self._llama.memory, False)
        self._cached.clear()

    def _decode(self, tokens: list[int], output: bool, cancelled: Cancelled = never) -> bool:
        llama = self._llama
        try:
            with cores.when_free():
                free = self._load.free_cores()
                lib.llama_set_n_threads(llama.context, *(min(n, free) for n in self._threads))
                whole = llama.decode(
                    [tokens], len(self._cached), output=output, cancelled=cancelled
                )
            if whole:
                self._cached += tokens
            elif not self._can_cut():
                self._clear()
        except BaseException:
            self.wipe()  # the cache and our record of it may no longer agree
            raise
        return whole

    def _rule_out(self, tokens: Iterable[int]) -> None:
        logits = lib.llama_get_logits_ith(self._llama.context, -1)
        for token in tokens:
            logits[token] = float("-inf")

    def _first_tokens(self, words: Iterable[str]) -> set[int]:
        """In each spelling, or the model would only change a word's case."""
        return {
            token
            for word in words
            for spelling in (word, word.lower(), word.capitalize())
            for space in ("", " ")
            for token in self._llama.tokenize(space + spelling)[:1]
        }

    def _sampler(self, grammar: str, draw: Draw | None) -> Any:
        vocabulary, how = self._llama.vocabulary, self._sampling if draw else _GREEDY
        if grammar:
            stages = [lib.llama_sampler_init_grammar(vocabulary, grammar.encode(), b"root")]
            if not stages[0]:
                raise ModelError("llama.cpp can't read the grammar that it was given.")
        else:
            size = lib.llama_vocab_n_tokens(vocabulary)
            stages = [
                lib.llama_sampler_init_top_k(how.top_k),
                lib.llama_sampler_init_penalties(
                    size, _REPEAT_WINDOW, how.repeat_penalty, 0.0, how.presence_penalty
                ),
            ]
        if draw:
            stages += [
                lib.llama_sampler_init_temp(how.temperature),
                lib.llama_sampler_init_top_p(how.top_p, 1),
                lib.llama_sampler_init_dist(draw.seed),
            ]
        else:
            stages.append(lib.llama_sampler_init_greedy())
        chain = lib.llama_sampler_chain_init(lib.llama_sampler_chain_default_params())
        for stage in stages:
            lib.llama_sampler_chain_add(chain, stage)
        return chain
