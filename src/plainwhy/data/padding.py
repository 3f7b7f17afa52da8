"""The characters that are trimmed from a cell or a pasted id. This module has no imports, so it loads fast."""

PADDING = " \0\t\r\n\v\f\x1a\u00a0\u2009\u202f\u3000\u200b\u200e\u200f\ufeff"
