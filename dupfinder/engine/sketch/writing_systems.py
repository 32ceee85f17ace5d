"""Characters that the word splitter and the diff both treat specially."""

# Scripts in which each character counts as a word: Thai, Lao, Myanmar, Khmer, Japanese and Chinese
# have no spaces, and Korean PDFs often lose theirs.
UNSPACED_RANGES = (
    *((0x0E00, 0x0EFF), (0x1000, 0x109F), (0x1100, 0x11FF), (0x1780, 0x17FF), (0x3005, 0x3007)),
    *((0x3040, 0x31FF), (0x3400, 0x9FFF), (0xAC00, 0xD7FF), (0xF900, 0xFAFF), (0x20000, 0x323AF)),
)
# The same, for use inside a regular expression's brackets.
UNSPACED = "".join(f"{first:c}-{last:c}" for first, last in UNSPACED_RANGES)

# Soft hyphens, direction marks, word joiners and byte-order marks, which leave no trace in print.
INVISIBLE = "\u00ad\u200e\u200f\u2060\ufeff"
