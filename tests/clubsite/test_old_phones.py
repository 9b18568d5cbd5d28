"""Styles and scripts must work on iOS 15.0. No test runs that browser, so this looks for the likely slips by name.

Not listed, as nothing breaks without them: `accent-color`, `:focus-visible` in a rule of its own, and `preventScroll`.
"""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TOO_NEW = {
    ".css": r"""
        :has\( | :user-(in)?valid | :modal | :popover-open | ::backdrop | &
        | @(layer|container|property|scope|starting-style) | @media[^{]*(scripting|[<>])
        | \d([dsl]v|cq)(h|w|i|b|min|max)\b | \dr?lh\b | \b(color-mix|light-dark|oklch|oklab|round)\(
        | (?<!-)\b(appearance|hyphens|user-select|mask|backdrop-filter|contain|container|text-wrap|field-sizing):
        | overflow-wrap:\s*anywhere | overflow(-[xy])?:\s*clip | subgrid | scrollbar- | overscroll-behavior
    """,
    ".js": r"""
        \.(at|findLast|findLastIndex|toSorted|toReversed|toSpliced|with|union|intersection|difference)\(
        | \.(groupBy|hasOwn|fromAsync|withResolvers|canParse|randomUUID|throwIfAborted)\b
        | \.(requestSubmit|showModal|showPicker|showPopover|checkVisibility|submitter|inert)\b
        | AbortSignal\.(timeout|any) | navigator\.(locks|storage) | structuredClone | BroadcastChannel
        | requestIdleCallback | \(\?<[=!] | \bstatic\s*\{ | :has\(
    """,
    ".html": r"<dialog | <search | \s(popover|inert)[\s=>]",
}


@pytest.mark.parametrize("suffix", TOO_NEW)
def test_nothing_is_used_that_ios_15_lacks(suffix):
    files = [path for folder in ("static", "templates") for path in (ROOT / folder).rglob(f"*{suffix}")]
    found = [(path.name, use[0]) for path in files for use in re.finditer(TOO_NEW[suffix], path.read_text(), re.X)]
    assert files
    assert found == []
