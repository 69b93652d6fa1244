"""Words of English and Chinese text, folding, and text that comes from outside."""

from lumen_common.text.digests import digest
from lumen_common.text.folding import Folded
from lumen_common.text.outside import SAMPLE_BYTES, UNICODE, encoding_of, printable
from lumen_common.text.words import (
    FUNCTION_WORDS,
    HAN,
    MAIL_ADDRESS,
    PAST_VERB,
    bare,
    content_words,
    counted,
    folded,
    has_question_mark,
    has_word_of,
    is_chinese,
    is_han,
    is_pronoun,
    language_of,
    sentences,
    shortened,
    stem,
    terms,
    units,
)

__all__ = [
    "FUNCTION_WORDS", "HAN", "MAIL_ADDRESS", "PAST_VERB", "SAMPLE_BYTES", "UNICODE", "Folded",
    "bare", "content_words", "counted", "digest", "encoding_of", "folded", "has_question_mark",
    "has_word_of", "is_chinese", "is_han", "is_pronoun", "language_of", "printable", "sentences",
    "shortened", "stem", "terms", "units",
]  # fmt: skip
