"""Weblate's own machinery classes, driven by lines of JSON. It runs in `.weblate`.

Each line calls a function below, and is answered with its result or its error. There is no
database: the strings are the mock units of Weblate's own tests.
"""

# ruff: noqa: PLC0415 (Weblate can be imported only once Django is set up.)
import json
import sys
import tempfile
from unittest.mock import MagicMock

import django
from django.conf import settings

WEBLATES_APPS = (
    "addons auth checks formats glossary machinery trans lang memory screenshots fonts accounts "
    "configuration utils vcs wladmin metrics"
)


def start(folder):
    # Weblate draws text with these. They need a compiler, and its machinery never calls them.
    for name in ("cairo", "gi", "gi.repository"):
        sys.modules[name] = MagicMock()
    settings.configure(
        DATA_DIR=folder,
        CACHE_DIR=folder,
        SITE_DOMAIN="weblate.example",
        SITE_TITLE="Weblate",
        ENABLE_HTTPS=False,
        SECRET_KEY="tests",
        WEBLATE_FORMATS=["weblate.formats.ttkit.PoFormat"],
        WEBLATE_ADDONS=[],
        WEBLATE_MACHINERY=[
            "weblate.machinery.libretranslate.LibreTranslateTranslation",
            "weblate.machinery.modernmt.ModernMTTranslation",
        ],
        AUTH_USER_MODEL="weblate_auth.User",
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
        INSTALLED_APPS=[
            *(f"django.contrib.{app}" for app in ("auth", "contenttypes", "sessions")),
            *(f"weblate.{app}" for app in WEBLATES_APPS.split()),
            *("social_django", "rest_framework.authtoken", "django_otp_webauthn"),
            *("django_otp", "django_otp.plugins.otp_static", "django_otp.plugins.otp_totp"),
        ],
    )
    django.setup()
    from weblate.machinery.models import MACHINERY

    # Their 5 and 20 seconds may pass on a busy machine.
    for service in MACHINERY.values():
        service.request_timeout = 200


def save(service, configuration):
    """The errors of the settings' form, which Weblate saves if there are none."""
    from django.core.cache import cache
    from weblate.machinery.models import validate_service_configuration

    cache.clear()
    return validate_service_configuration(service, configuration)[2]


def translate(service, configuration, texts, language="fr", flags="", glossary=""):
    """As automatic translation does. `glossary` is the project's, as Weblate caches it."""
    from django.core.cache import cache
    from weblate.checks.tests.test_checks import MockUnit
    from weblate.machinery.models import MACHINERY

    units = [MockUnit(code=language, source=text, flags=flags) for text in texts]
    component, target = units[0].translation.component, units[0].translation.language
    key = component.project.get_glossary_tsv_cache_key(component.source_language, target)
    cache.set(key, glossary)
    MACHINERY[service](configuration).batch_translate(units)
    return [unit.machinery.get("translation", [None])[0] for unit in units]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data:
        start(data)
        for line in sys.stdin:
            name, arguments, options = json.loads(line)
            try:
                answer = {"result": globals()[name](*arguments, **options)}
            except Exception as error:
                answer = {"error": repr(error)}
            print(json.dumps(answer), flush=True)
