"""Finds the links in a text."""

import re


def link_pattern(*, bare: bool = False, cut_off: bool = False, ascii_only: bool = False) -> str:
    """A regular expression for a link. Trained weights and stored fingerprints depend on their options.

    `bare` also takes links with no scheme, and `cut_off` those of which a retweet left only the start.
    `ascii_only` ends a link at the first other character, since Chinese puts no space after one.
    """
    starts = ["https?:" if cut_off else "https?://", *([r"www\.", r"pic\.twitter\.com/"] if bare else [])]
    character = "[!-~]" if ascii_only else r"\S"
    return f"(?:{'|'.join(starts)}){character}{'*' if cut_off else '+'}"


_LINK = re.compile(link_pattern(bare=True))


def without_urls(text: str) -> str:
    """Puts blanks in place of links, so that offsets still count characters of the user's text."""
    return _LINK.sub(lambda link: " " * len(link[0]), text)
