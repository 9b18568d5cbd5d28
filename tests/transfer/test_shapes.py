"""Made-up results in the shapes of sheets that real groups keep.

For each, `expected.json` has what the sheet cannot tell (`given`), the `options` that say how to read it, and its right
`sessions`. The options are null where none describe the shape. The sessions are model-labelled, from the sheets alone.
"""

import json
from pathlib import Path

import pytest
from django.core.management import CommandError

from tests.transfer.summaries import stored

SHAPES = Path(__file__).parent / "shapes"
EXPECTED = json.loads((SHAPES / "expected.json").read_bytes())


def test_every_shape_has_its_sessions():
    assert {path.name for path in SHAPES.iterdir()} == {*EXPECTED, "expected.json", ".gitattributes"}


@pytest.mark.parametrize("name", [name for name, shape in EXPECTED.items() if shape["options"] is not None])
def test_with_its_options_a_sheet_gives_its_sessions(run, name):
    shape = EXPECTED[name]
    run("import_plays", SHAPES / name, *shape["given"], *shape["options"])
    assert stored() == shape["sessions"]


@pytest.mark.parametrize("name", EXPECTED)
def test_without_them_it_gives_the_same_or_is_refused(run, name):
    shape = EXPECTED[name]
    sessions = shape["sessions"]
    try:
        run("import_plays", SHAPES / name, *shape["given"])
    except CommandError:
        sessions = []
    assert stored() == sessions
