"""The benchmark, on the group's own finished papers."""

from curation import corpus, jobs, leads
from curation.models import Comparison, Job
from curation.refusals import RefusedError
from pipeline.evaluation import report
from pipeline.evaluation.protocol import Study, make_splits
from pipeline.evaluation.running import chains, run

FEWEST_PAPERS = 5


def compare(job: Job) -> None:
    comparison = Comparison.objects.get(pk=job.subject)
    if comparison.year:
        jobs.report(job, "Foreseeing the later links", 0.3)
        found = leads.evaluate(comparison.year)
        Comparison.objects.filter(pk=comparison.pk).update(report=found.html(), table=found.table)
        return
    jobs.report(job, "Fitting topics", 0.02)
    papers = [paper for paper in corpus.gather(corpus.fit_topics()).papers if paper.values and paper.text is not None]
    if len(papers) < FEWEST_PAPERS:
        raise RefusedError(
            f"A comparison needs {FEWEST_PAPERS} finished papers with text, and there are {len(papers)}."
        )
    study = Study(papers, corpus.documents([int(paper.key) for paper in papers]), make_splits(papers, seed=0))
    total = len(comparison.methods) * sum(map(len, chains(study, comparison.folds)))
    outcomes = []
    for outcome in run(study, comparison.methods, comparison.folds):
        outcomes.append(outcome)
        jobs.report(job, f"Running {outcome.method}", len(outcomes) / total)
    Comparison.objects.filter(pk=comparison.pk).update(report=report.body(study, report.summarise(study, outcomes)))
