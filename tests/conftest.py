"""Tests get a home of their own, and the real Postgres and Redis in it."""

import os
import shutil
import tempfile

import django
import django.conf
import pytest
from hypothesis import HealthCheck, settings

assert not django.conf.settings.configured, "Unset DJANGO_SETTINGS_MODULE, or the tests would use your own home."
for name in [name for name in os.environ if name.startswith("NATUKE_") and name != "NATUKE_CACHE"]:
    del os.environ[name]
os.environ.pop("DATABASE_URL", None)
os.environ.pop("REDIS_URL", None)
os.environ["NATUKE_HOME"] = tempfile.mkdtemp(prefix="natuke-tests-")
# Playwright keeps an event loop running, which Django takes for asynchronous code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from natuke_web import home, services

home.create()
django.setup()

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_unconfigure():
    shutil.rmtree(os.environ["NATUKE_HOME"], ignore_errors=True)


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    with services.running():
        yield


@pytest.fixture
def person(db, settings):
    from curation.models import Role, User

    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher", *settings.PASSWORD_HASHERS]
    return lambda name, role=Role.CURATOR: User.objects.get_or_create(username=name, defaults={"role": role})[0]


@pytest.fixture
def curator(person):
    return person("curator")


@pytest.fixture
def colleague(person):
    return person("colleague")


@pytest.fixture
def reviewer(person):
    return person("reviewer", 3)


@pytest.fixture
def admin(person):
    return person("admin", 4)


@pytest.fixture
def paper(db):
    from tests.lab import add_paper

    return add_paper()
