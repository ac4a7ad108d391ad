import subprocess
import sys
from pathlib import Path

from curation import team
from tests import lab, writing


def test_schemathesis_finds_no_server_error(visit, server, admin, paper, tmp_path):
    lab.load()
    # Made-up ids find nothing, so each path also gets a real one.
    real = {"papers": paper.pk, "records": lab.with_doi("10.5555/one").records.get().pk}
    rules = (
        f'[[operations]]\ninclude-path-regex = "/{name}/"\nparameters = {{ pk = {pk} }}\n' for name, pk in real.items()
    )
    (tmp_path / "schemathesis.toml").write_text("".join(rules))
    options = (
        "--checks not_a_server_error --max-examples 15 --seed 1 --phases examples,fuzzing --suppress-health-check all"
    )
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{server.url}/api/v1/openapi.json",
        *options.split(),
    ]
    token = team.issue_token(admin, "test")
    done = subprocess.run(
        [*command, "-H", f"Authorization: Bearer {token}"], cwd=tmp_path, capture_output=True, text=True, timeout=400
    )
    assert done.returncode == 0, done.stdout
    assert paper.decisions.exists()


def test_a_script_uploads_decides_records_and_finishes(visit, server, curator):
    server.token = team.issue_token(curator, "script")
    paper = server.paper_of(server.upload(writing.text()))
    best = server.api(f"papers/{paper}/suggestions")["suggestions"]["species"][0]["value"]
    assert (
        server.api(f"papers/{paper}/decisions", {"property": "species", "value": best, "verdict": "accept"})[0]["value"]
        == best
    )
    record = {
        "name": "piperine",
        "smiles": lab.PIPERINE,
        "sample": {"species": best},
        "results": [{"activity": "Antifungal", "value": 8}],
    }
    assert server.api(f"papers/{paper}/records", record)["inchikey"].startswith("MXXWOMGUGJBKIW")
    assert server.api(f"papers/{paper}/finish", {})["finished"]
    found = server.api("records?species=Piper&limit=1")
    assert (found["count"], found["items"][0]["results"][0]["value"]) == (1, 8)
    assert server.api("sparql", b'ASK { ?compound rdfs:label "piperine" }', "application/sparql-query")["boolean"]
