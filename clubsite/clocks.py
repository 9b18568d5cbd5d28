"""When Save was pressed, on a phone whose clock may be wrong, or may have been put right since."""

from datetime import datetime, timedelta

from django.utils import timezone

from core.messages import Refusal, gettext_noop

AT_ONCE = timedelta(seconds=5)


def time_of_saving(
    pressed: datetime | None, sent: datetime | None, contact: datetime | None, phone_at_contact: datetime | None
) -> datetime:
    """`contact` is when the phone last loaded a page before Save, on the server's clock. The rest are on its own."""
    now = timezone.now()
    if not pressed:
        return now
    if sent and timedelta() <= sent - pressed < AT_ONCE:
        return now - (sent - pressed)
    if not (sent and contact and phone_at_contact):  # Nothing is known of this clock.
        return min(pressed, now)
    # The first holds if the clock was not set before Save, and the second if it was not set after it.
    for since_contact in pressed - phone_at_contact, (now - contact) - (sent - pressed):
        if timedelta() <= since_contact <= now - contact:
            return contact + since_contact
    raise Refusal(gettext_noop("The phone's clock has been changed. Enter the time of play."), "played_at")
