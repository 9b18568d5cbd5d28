"""The chart of ratings over time."""

from typing import Any

from django.template.defaultfilters import date
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from core.charts import Chart, Point
from core.figures import whole
from core.moments import when
from ratings.stats import rating_history


def rating_chart(ladder: int, names: dict[int, str]) -> Chart | None:
    """These players' ratings on a ladder. Each point leads to its session."""
    zone, lines, words = timezone.get_current_timezone(), {}, [_("Rating over time.")]

    def day(at: float) -> str:
        # Translators: a short date, in Django's format.
        return date(when(int(at)).astimezone(zone), _("j M Y"))

    def point(row: Any) -> Point:
        whose = f"{names[row.player]}, " if len(names) > 1 else ""
        label = f"{whose}{when(row.at).astimezone(zone):%Y-%m-%d}: {whole(row.rating)}"
        return Point(row.at, row.rating, label, reverse("session", args=[row.session]))

    for player, rows in rating_history(ladder, list(names)).items():
        lines[names[player]], first, last = list(map(point, rows)), rows[0], rows[-1]
        values = {"first": whole(first.rating), "start": day(first.at), "last": whole(last.rating), "end": day(last.at)}
        words.append(f"{names[player]}: " + _("from %(first)s on %(start)s to %(last)s on %(end)s.") % values)
    return Chart(lines, " ".join(words), day) if lines else None
