"""Damaging files and JSON."""

import io
import re
import zipfile

from tests.faults.bad_values import BAD

WORD = re.compile(rb"[\w.:-]+")
QUOTED = re.compile(rb'"[^"]*"|\[[^\[\]]*\]|\{[^{}]*\}')


def json_variants(value, replacements):
    """The value with each of its parts, at any depth, replaced by each replacement in turn."""
    yield from replacements
    if isinstance(value, dict):
        for key, part in value.items():
            yield from (value | {key: changed} for changed in json_variants(part, replacements))
    elif isinstance(value, list) and value:
        yield from ([changed, *value[1:]] for changed in json_variants(value[0], replacements))


def mutate(rng, data):
    """A zip file mostly has one member damaged, since its checksums would give the rest away at once."""
    if data.startswith(b"PK") and rng.random() < 0.8:
        source, out = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
        victim = rng.choice([member.filename for member in source.infolist() if member.file_size])
        with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as target:
            for name in source.namelist():
                target.writestr(name, mutate(rng, source.read(name)) if name == victim else source.read(name))
        return out.getvalue()
    for _ in range(rng.choice([1, 1, 2, 5])):
        data = _damage(rng, data)
    return data


def _damage(rng, data):
    start = rng.randrange(len(data) + 1)
    end = start + rng.randrange(1, 40)
    parts = list(rng.choice([WORD, WORD, QUOTED]).finditer(data))
    if parts and rng.random() < 0.7:  # Most of the time the syntax survives, so that the damage reaches further.
        (start, end), other = rng.choice(parts).span(), rng.choice(parts)[0]
        return data[:start] + rng.choice([rng.choice(BAD).encode()] * 3 + [other, b"null"]) + data[end:]
    return rng.choice(
        [
            data[:start],
            data[:start] + data[end:],
            data[:start] + rng.randbytes(1) + data[start + 1 :],
            data[:start] + data[start:end] * rng.choice([2, 2000]) + data[end:],
            data.decode(errors="replace").encode(rng.choice(["utf-16", "utf-32", "cp1251"]), errors="replace"),
        ]
    )
