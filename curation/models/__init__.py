from curation.models.concepts import Concept, Vocabulary
from curation.models.decisions import Annotation, Assignment, Decision, Event, Import, Offer, Reason, Verdict
from curation.models.dictionaries import Dictionary
from curation.models.jobs import Job, Worker
from curation.models.leads import Lead
from curation.models.papers import Paper, Passage, Reading, Upload
from curation.models.people import Invitation, Role, Token, User
from curation.models.records import Record, Result, Sample
from curation.models.stages import Comparison, Stage, StageNode
from curation.models.terms import Term

__all__ = [
    "Annotation",
    "Assignment",
    "Comparison",
    "Concept",
    "Decision",
    "Dictionary",
    "Event",
    "Import",
    "Invitation",
    "Job",
    "Lead",
    "Offer",
    "Paper",
    "Passage",
    "Reading",
    "Reason",
    "Record",
    "Result",
    "Role",
    "Sample",
    "Stage",
    "StageNode",
    "Term",
    "Token",
    "Upload",
    "User",
    "Verdict",
    "Vocabulary",
    "Worker",
]
