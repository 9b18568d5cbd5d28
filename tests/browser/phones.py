"""What a member does at the table."""

from matches.models import Session


def tap(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).tap()


def seat(page, name):
    return page.get_by_role("group", name=name, exact=True)


def enter(page, **scores):
    tap(page, "Azul", *scores)
    for name, score in scores.items():
        seat(page, name).get_by_label("Score").fill(str(score))


def save(page):
    tap(page, "Save")
    page.wait_for_url("**/?saved")


def latest_scores():
    return [each.score for each in Session.objects.latest("pk").record().seats]


def wait_for_the_kept_form(page, name):
    script = (
        "name => caches.match('/sessions/new/?offline').then(kept => kept?.text()).then(html => html?.includes(name))"
    )
    while not page.evaluate(script, name):
        assert page.evaluate("performance.now()") < 20_000
