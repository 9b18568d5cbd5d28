import secrets

from django.urls import reverse

from clubsite.demo import ORGANIZER, build_club
from clubsite.management.commands import serve
from players.models import Member


class Command(serve.Command):
    help = "Serve a made-up club from its own data folder."

    def welcome(self, address: str) -> str:
        if not Member.objects.exists():
            build_club()
        password = secrets.token_hex(5)
        organizer = Member.objects.filter(username=ORGANIZER).first() or Member(username=ORGANIZER)
        organizer.is_active = organizer.is_superuser = True
        organizer.set_password(password)
        organizer.save()
        return f"Log in at {address}{reverse('login')} with\n\n    username: {ORGANIZER}\n    password: {password}\n\n"
