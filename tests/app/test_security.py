import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver

from curation import history, intake, progress, team
from curation.models import Paper, Role, User
from natuke_web import queries
from tests import lab

pytestmark = pytest.mark.django_db
VIEWER, CURATOR, REVIEWER, ADMIN = Role
PUBLIC = {"healthz", "setup", "join", "login", "openapi-json", "api-root"}
LEAST_ROLE = {
    VIEWER: """papers review suggestions folded text page_image crop about related history records_tab paper_matches file complete
        structure records search map export values term sparql api revoke_token techniques matches dashboard stages topics topic
        leads export_leads logout password list_papers get_upload get_paper get_suggestions list_annotations list_decisions
        list_records list_stages post_sparql""",
    CURATOR: """upload resolve_upload add_demo remove_demo next decide correct not_stated accept_all undo renew done skip reopen attend
        edit_details attach note flag choose_table preview_table enter_table confirm_records save_entry delete_entry find_leads
        mark_lead definition upload_papers finish_paper add_record change_record delete_record""",
    REVIEWER: "double disagreements settle tidy",
    ADMIN: """import preview_import retrain make_live comparisons comparison comparison_table vocabularies dictionaries save_phrases
        dictionary team set_access revoke system retry get_job""",
}
NEEDS = {name: role for role, names in LEAST_ROLE.items() for name in names.split()}
# Valid for every operation of the API, so that it is the role that is refused and not the body.
BODY = {"property": "name", "value": "x", "verdict": "accept", "version": 1}


def routes(patterns=None, prefix="/"):
    for pattern in patterns or get_resolver().url_patterns:
        route = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, route)
        else:
            yield pattern.name, re.sub(r"<[^>]+>", "987654", route)


def test_every_page_needs_a_sign_in_and_its_role(client, person):
    pages = [(name, path) for name, path in routes() if not path.startswith("/api/v1/")]
    assert {name for name, _ in pages} <= PUBLIC | set(NEEDS)
    people = {role: person(role.label, role) for role in Role}
    for name, path in (page for page in pages if page[0] not in PUBLIC):
        client.logout()
        for method in (client.get, client.post):
            assert method(path)["Location"].startswith("/login/"), path
            assert method(path, headers={"HX-Request": "true"}).status_code == 401, path
        for role, user in people.items():
            client.force_login(user)
            statuses = {client.get(path).status_code, client.post(path).status_code} - {405}
            assert (statuses == {403}) if role < NEEDS[name] else (403 not in statuses), (path, role, statuses)


def test_every_operation_of_the_api_needs_a_token_and_its_role(client, person):
    tokens = {role: team.issue_token(person(role.label, role), "test") for role in Role}
    operations = client.get("/api/v1/openapi.json").json()["paths"]
    for path, method, operation in ((path, *item) for path, methods in operations.items() for item in methods.items()):
        name, url = (
            re.sub(r"curation_api_[a-z]+_", "", operation["operationId"]),
            path.replace("{pk}", "987654") + "?version=1",
        )
        body = (
            {"data": {"files": SimpleUploadedFile("a.txt", b"a")}}
            if name == "upload_papers"
            else {"data": BODY, "content_type": "application/json"}
        )

        def status(token, method=method, url=url, body=body):
            return getattr(client, method)(
                url, headers={"Authorization": f"Bearer {token}"}, **({} if method == "get" else body)
            ).status_code

        assert status("wrong") == 401, url
        for role, token in tokens.items():
            assert (status(token) == 403) == (role < NEEDS[name]), (url, role)


def test_a_token_stops_working_with_its_account(client, curator, admin):
    token = team.issue_token(curator, "script")
    team.set_access(curator, Role.CURATOR, active=False)
    assert client.get("/api/v1/papers", headers={"Authorization": f"Bearer {token}"}).status_code == 401


def test_sign_in_is_locked_after_ten_wrong_passwords(client, curator):
    curator.set_password("the right one")
    curator.save()
    statuses = [
        client.post("/login/", {"username": "curator", "password": guess}).status_code
        for guess in ["wrong"] * 10 + ["the right one"]
    ]
    assert statuses == [200] * 9 + [429] * 2


@pytest.mark.parametrize(
    ("setting", "request_"),
    [
        ({"LISTENS_BEYOND_LOOPBACK": True}, {}),
        ({"PUBLIC_URL": "http://natuke.example"}, {}),
        ({}, {"HTTP_X_FORWARDED_FOR": "203.0.113.9"}),
        ({}, {"SERVER_PROTOCOL": "HTTP/1.0"}),
        ({}, {"REMOTE_ADDR": "203.0.113.9"}),
    ],
)
def test_a_stranger_cannot_claim_the_first_account_without_the_printed_key(client, settings, setting, request_):
    for name, value in setting.items():
        setattr(settings, name, value)
    account = {"username": "first", "password1": "long enough phrase", "password2": "long enough phrase"}
    assert client.post("/setup/", account, **request_).status_code == 403
    client.post(f"/setup/?key={team.setup_key()}", account, **request_)
    client.post(f"/setup/?key={team.setup_key()}", account | {"username": "second"}, **request_)
    assert list(User.objects.values_list("username", "role")) == [("first", Role.ADMIN)]


def test_users_text_stays_text_on_every_page(client, admin):
    markup = "<img src=x onerror=alert(1)>"
    paper = lab.add_paper(
        "10.5555/a",
        name=f"{markup}.txt",
        more=[f"Piperine {markup} was antifungal. " * 40, "Other words about bark. " * 40],
    )
    intake.receive(markup, b"")
    Paper.objects.update(title=markup)
    lab.load(
        f"doi,name,species,site,activity,smile\n10.5555/a,{markup},Piper {markup},{markup},{markup},CCO\n",
        f"{markup}.csv",
    )
    history.leave_note(paper, admin, markup)
    lab.retrain()
    client.force_login(admin)
    tabs = [f"/papers/{paper.pk}/{tab}" for tab in ("", "records", "about", "history", "done")]
    values = [note.term.get_absolute_url() for note in paper.annotations.all()]
    for path in [
        "/",
        "/records/",
        "/search/?q=piperine",
        "/map/",
        "/values/",
        "/topics/0/",
        "/import/",
        *tabs,
        *values,
    ]:
        response = client.get(path)
        assert "&lt;img" in response.text and "<img src=x" not in response.text, path
        assert response["Content-Security-Policy"].startswith("default-src 'self';")


def test_an_upload_past_the_limit_is_refused_unread(client, curator):
    client.force_login(curator)
    response = client.post("/upload", {}, CONTENT_LENGTH=str(5 * 10**9), headers={"HX-Request": "true"})
    assert (response.status_code, response.text) == (413, "An upload may hold 1000 MB at most.")


def test_pages_make_no_more_queries_with_more_data(client, admin):
    paper = lab.add_paper("10.5555/a")
    client.force_login(admin)
    paths = [
        "/",
        "/records/",
        "/values/",
        "/map/",
        "/dashboard/",
        "/leads/",
        *(f"/papers/{paper.pk}/{tab}" for tab in ("", "records", "history", "done")),
    ]

    def queries(size):
        lines = (
            f"10.5555/{doi},name {n},{'C' * n}O,Senna alata,Town{n}/SP,Antifungal"
            for n in range(1, size)
            for doi in ("a", n)
        )
        lab.load("doi,name,smile,species,site,activity\n" + "\n".join(lines))
        lab.work()
        counts = {}
        for path in paths:
            client.get(path)
            with CaptureQueriesContext(connection) as made:
                assert client.get(path).status_code == 200
            counts[path] = len(made)
        return counts

    assert queries(3) == queries(12)


def test_a_query_past_its_time_is_stopped_with_a_message(client, curator, settings, monkeypatch):
    settings.QUERY_SECONDS = 2
    monkeypatch.setattr(progress, "totals", lambda: connection.cursor().execute("SELECT pg_sleep(600)"))
    client.force_login(curator)
    with transaction.atomic():
        queries.limit_time(connection)
        response = client.get("/dashboard/", headers={"HX-Request": "true"})
        transaction.set_rollback(True)
    assert response.status_code == 503 and "took more than 2 seconds" in response.text


def test_a_substructure_that_would_take_hours_is_refused(client, curator, settings):
    settings.QUERY_SECONDS = 3
    lab.load(f"doi,name,smile\n10.5555/a,wax,{'C' * 60}\n")
    client.force_login(curator)
    assert "takes too long" in client.get("/records/", {"substructure": "*." * 12 + "[!*]"}).text
