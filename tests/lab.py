"""What a lab does, in a line each."""

import csv
import io

from curation import describing, intake, jobs, offers, review, stages, turns
from curation.exporting import formats
from curation.filters import Filter
from curation.importing import loading
from curation.models import Job, Paper, Verdict
from pipeline.properties import Property
from tests import writing

PIPERINE = "O=C(/C=C/C=C/c1ccc2OCOc2c1)N1CCCCC1"
QUERCETIN = "O=c1c(O)c(-c2ccc(O)c(O)c2)oc2cc(O)cc(O)c12"
KAEMPFEROL = "O=c1c(O)c(-c2ccc(O)cc2)oc2cc(O)cc(O)c12"
RECORDS = f"""doi,bioActivity,collectionSpecie,collectionSite,collectionType,molType,smile,name,year
10.5555/one,Antifungal,Piper aduncum (Piperaceae),Araraquara/SP,Plant Isolated,Alkaloid,{PIPERINE},piperine,2004
10.5555/one,Cytotoxic,Piper aduncum (Piperaceae),Araraquara/SP,Plant Isolated,Alkaloid,{PIPERINE},piperine,2004
10.5555/two,Antioxidant,Senna spectabilis (Fabaceae),São Carlos/SP,Plant Isolated,Flavonol,{QUERCETIN},quercetin,2007
10.5555/three,,Senna multijuga,Kunming/China,Plant Isolated,Flavonol,{KAEMPFEROL},kaempferol,2011
"""


def work():
    """Do all that is owed, as the workers would."""
    describing.describe_new_terms()
    jobs.work_off(Job.objects.all())
    assert not list(Job.objects.filter(state="failed").values_list("error", flat=True))


def add_paper(doi=None, data=None, name="paper.txt", **details):
    upload = intake.receive(name, data or writing.text(**details), doi).upload
    jobs.work_off(Job.objects.filter(kind="read"))
    upload.refresh_from_db()
    assert upload.state == "ready", upload.error
    return upload.paper


def say(verdict, paper, prop, value, by, **details):
    return review.decide(paper, Property(prop), value, Verdict(verdict), by, offers.newest(paper), **details)


def accept(*arguments, **details):
    return say("accept", *arguments, **details)


def reject(*arguments, **details):
    return say("reject", *arguments, **details)


def finish(paper, by, **values):
    for prop, value in values.items():
        accept(paper, prop, value, by)
    turns.finish(paper, by)


def retrain():
    stages.request_retrain()
    work()
    return stages.live()


def accepted(paper):
    return set(paper.annotations.filter(accepted=True).values_list("term__value", flat=True))


def offered(paper, prop):
    return {s.value: s.score for s in offers.newest(paper).suggestions.by_property[Property(prop)]}


def load(content=RECORDS, name="records.csv"):
    return loading.load(name, content.encode() if isinstance(content, str) else content)


def export(form="csv", **wanted):
    with formats.spool(form, Filter(**wanted)) as file:
        return file.read()


def rows(**wanted):
    return list(csv.DictReader(io.StringIO(export(**wanted).decode("utf-8-sig"), newline="")))


def with_doi(doi):
    return Paper.objects.with_doi(doi).get()
