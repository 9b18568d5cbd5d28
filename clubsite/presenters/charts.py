"""The chart of ratings over time."""

from django.template.defaultfilters import date
from django.utils import timezone
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from core.charts import Point, Series, line_chart
from core.figures import whole
from core.moments import when
from ratings.stats import rating_history


def rating_chart(ladder: int, names: dict[int, str]) -> SafeString:
    """These players' ratings on a ladder. If there is only one, each point leads to its session."""
    zone, series, words = timezone.get_current_timezone(), [], []

    def day(at: float) -> str:
        # Translators: a short date, in Django's format.
        return date(when(int(at)).astimezone(zone), _("j M Y"))

    for player, history in rating_history(ladder, list(names)).items():
        points = [
            Point(at, rating, f"{when(at).astimezone(zone):%Y-%m-%d}: {whole(rating)}", f"/sessions/{session}/")
            if len(names) == 1
            else Point(at, rating)
            for _player, at, session, rating in history
        ]
        series.append(Series(names[player], points))
        values = {
            "first": whole(points[0].y),
            "start": day(points[0].x),
            "last": whole(points[-1].y),
            "end": day(points[-1].x),
        }
        words.append(f"{names[player]}: " + _("from %(first)s on %(start)s to %(last)s on %(end)s.") % values)
    return line_chart(series, " ".join([_("Rating over time."), *words]), day)
