#!/bin/sh
# Installs or upgrades Clubsite behind Caddy on a Debian or Ubuntu server. See docs/deployment.md.
set -eu
umask 022
deploy=$(cd "$(dirname "$0")" && pwd)
settings=/etc/clubsite.env
name=${1:-}

refuse() {
    echo "$1" >&2
    exit 1
}

[ "$(id -u)" = 0 ] || refuse "Run this with sudo."
[ -n "$name" ] || [ -e $settings ] || refuse "Give the site's name: sudo sh $0 club.example.org"
case $name in *[!A-Za-z0-9.-]*) refuse "Give the name alone, like club.example.org, with no https:// or slash." ;; esac

apt-get update -qq
apt-get install -y -qq caddy curl python3-venv
id clubsite >/dev/null 2>&1 || useradd --system --user-group --home-dir /var/lib/clubsite --shell /usr/sbin/nologin clubsite
install -d -o clubsite -g clubsite -m 700 /var/lib/clubsite
/usr/bin/python3 -m venv /opt/clubsite
# A 32-bit Raspberry Pi OS can run on a 64-bit kernel, and pip would take the kernel's word for it.
machine=$([ "$(getconf LONG_BIT)" = 64 ] || echo linux32)
$machine /opt/clubsite/bin/pip install --quiet --disable-pip-version-check "$deploy/.."
install -m 755 "$deploy/clubsite" /usr/local/bin/
install -m 644 "$deploy/clubsite.service" /etc/systemd/system/

[ -e $settings ] || (umask 077 && printf 'CLUB_DATA_DIR=/var/lib/clubsite\nCLUB_URL=\n' >$settings)
if [ -n "$name" ]; then
    sed -i "s|^CLUB_URL=.*|CLUB_URL=https://$name|" $settings
    install -m 644 --backup=numbered "$deploy/Caddyfile" /etc/caddy/
    sed -i "s/club.example.org/$name/" /etc/caddy/Caddyfile
fi

systemctl daemon-reload
systemctl enable --quiet clubsite caddy
systemctl restart clubsite caddy
curl --silent --fail --noproxy '*' --retry 60 --retry-delay 1 --retry-all-errors --output /dev/null \
    http://127.0.0.1:8000/healthz || refuse "The site has not started. To see why: sudo journalctl -u clubsite -n 30"
journalctl --unit clubsite --lines 8 --output cat --no-pager
