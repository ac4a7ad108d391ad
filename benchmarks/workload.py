"""What benchmarks.scale does to its installation."""

import random
import re
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from html import unescape
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import numpy as np
from django.conf import settings
from django.db import connection
from django.test import Client

from benchmarks import generated
from benchmarks.running import command, server
from benchmarks.timing import seconds, show
from curation import corpus, describing, intake, jobs, search, team
from curation.models import Job, Paper, Passage, Record, Role, Upload, User
from pipeline.topics.encoder import encode

CURATORS, LOAD_SECONDS, MEAN_PAUSE = 20, 40, 2.0
PAGES = """
/ /records/ /records/?species=Piperaceae /records/?bioactivity=antimicrobial&site=Brazil /records/?name=pise
/records/?compound_class=flavonoid&year_from=2010 /records/?substructure=c1ccc2OCOc2c1
/records/?similar=CCCC(O)C=CN1CCCCC1 /search/?q=folk+medicine /search/?q=bacteria&by=meaning
/search/?q=bacteria&by=meaning&species=Piper /map/ /values/ /values/3/ /topics/ /leads/ /dashboard/
/records/?substructure=C1CCCCCC1 /values/?property=name /leads/?for=Piper+aduncum /?species=Piper /stages/ /papers/7/
/papers/7/related /papers/7/records /api/v1/records?family=Fabaceae /api/v1/papers /api/v1/papers/7/suggestions
/api/v1/sparql?query=ASK%7B?record+rdfs:label+?name%7D
"""
Headers = dict[str, str]


def signed_in(name: str) -> Headers:
    user, client, csrf = User.objects.get_or_create(username=name, role=Role.ADMIN)[0], Client(), "a" * 32
    client.force_login(user, settings.AUTHENTICATION_BACKENDS[1])
    cookie = f"{settings.SESSION_COOKIE_NAME}={client.session.session_key}; {settings.CSRF_COOKIE_NAME}={csrf}"
    return {"Cookie": cookie, "X-CSRFToken": csrf, "Authorization": f"Bearer {team.issue_token(user, 'benchmark')}"}


def fetch(url: str, headers: Headers, form: dict[str, str] | None = None) -> str:
    with urlopen(Request(url, None if form is None else urlencode(form).encode(), headers), timeout=600) as answer:
        return str(answer.read().decode())


def recall() -> None:
    queries = encode([generated.paper(9000 + number).decode()[900:1300] for number in range(20)])
    years = {"no filter": {}, "a third of the papers": {"year__lt": 2003}, "one paper in 30": {"year": 2001}}
    for name, papers in ((name, Paper.objects.filter(**wanted)) for name, wanted in years.items()):
        vectors = np.concatenate([corpus.vectors_of(pk) for pk in papers.values_list("pk", flat=True)])
        found = 0
        for query in queries:
            tenth = np.sort(vectors @ query)[-10]
            found += sum(np.dot(p.vector, query) >= tenth - 1e-6 for p in search.nearest(query, papers, 10))
        print(f"Share of the exact 10 nearest passages that the index finds, {name}: {found / 200:.3f}")


def curate(url: str, headers: Headers, times: dict[str, list[float]], until: float) -> None:
    """Opens the next paper, decides on some of its suggestions, and finishes it. Any error ends the benchmark."""
    rng = random.Random(headers["Cookie"])

    def act(name: str, address: str, form: dict[str, str]) -> str:
        time.sleep(rng.uniform(0, 2 * MEAN_PAUSE))
        started, answer = time.perf_counter(), fetch(address, headers, form)
        times[name].append(time.perf_counter() - started)
        return answer

    page = act("the next paper opens", f"{url}next", {})
    while time.monotonic() < until and (paper := re.search(r'data-url="/(papers/\d+/)"', page)):
        for prop, value in re.findall(r'name="property" value="(\w+)">[^>]*name="value" value="(.*?)"', page)[:6]:
            form = {"property": prop, "value": unescape(value), "verdict": "accept", "seen": "withdraw"}
            act("a decision is saved", f"{url}{paper[1]}decide", form)
        page = act("the next paper opens", f"{url}{paper[1]}done", {})


def under_load(url: str) -> None:
    people, times = [signed_in(f"curator{n}") for n in range(CURATORS)], defaultdict[str, list[float]](list)
    for number in range(120):
        intake.receive(f"new {number}.txt", generated.paper(time.time_ns()))
    with ThreadPoolExecutor(CURATORS) as pool:
        list(pool.map(partial(curate, url, times=times, until=time.monotonic() + LOAD_SECONDS), people))
    print(f"{CURATORS} curators, with {Upload.objects.filter(state='queued').count()} uploads still queued at the end:")
    for name, found in times.items():
        show(f"  {name}", found)


def run(papers: int, each: int, scratch: Path) -> None:
    if not Paper.objects.exists():
        generated.fill(papers)
        generated.write_records(scratch / "records.csv", papers, each)
        command("load", "load", scratch / "records.csv")
    describing.describe_new_terms()
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    print(f"{Paper.objects.count()} papers, {Passage.objects.count()} passages, {Record.objects.count()} records")
    command("retrain", "retrain")
    show("leads", [seconds(partial(jobs.work_off, Job.objects.filter(kind=Job.Kind.LEADS)))])
    jobs.unfinished().delete()
    for name in ("csv", "turtle", "xlsx", "sdf"):
        command(f"export {name}", "export", "--format", name, "--out", scratch / name)
    command("backup", "backup", scratch / "backup.zip")
    command("restore", "restore", scratch / "backup.zip", home=scratch / "restored")
    (scratch / "paper.txt").write_bytes(generated.paper(time.time_ns()))
    asked = {
        "suggest": scratch / "paper.txt",
        "related": "10.5555/g7",
        "leads": "Piper aduncum",
        "define": "antitumour",
    }
    for name, argument in asked.items():
        command(f"{name} command", name, argument)
    command("verify", "verify")
    command("--help", "--help")
    recall()
    with server() as url:
        admin = signed_in("admin")
        for path in PAGES.split():
            show(path[:47], [seconds(partial(fetch, url + path[1:], admin)) for _ in range(14)][4:])
        show("export csv from the browser", [seconds(partial(fetch, f"{url}export", admin))])
        under_load(url)
