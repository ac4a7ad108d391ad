"""What goes in and out of the API."""

from datetime import datetime
from typing import Annotated, Any, Literal

from ninja import Field, Schema

from curation.exporting.formats import FORMATS
from curation.filters import Text
from curation.models import Reason, Verdict
from pipeline.properties import Property

FormatName = Annotated[str, Field(json_schema_extra={"enum": list(FORMATS)})]


class PaperOut(Schema):
    id: int
    doi: str
    title: str
    authors: list[str]
    journal: str
    year: int | None
    file: str | None = Field(None, alias="file.name")
    finished: datetime | None
    imported: bool
    flag: str
    demo: bool


class UploadOut(Schema):
    id: int
    name: str
    state: str
    error: str
    paper: int | None = Field(None, alias="paper_id")


class ReceiptOut(Schema):
    name: str
    new: bool
    error: str
    upload: UploadOut | None


class DecisionIn(Schema):
    property: Property
    value: Text
    verdict: Verdict
    reason: Reason | Literal[""] = ""


class DecisionOut(Schema):
    id: int
    property: str
    value: str | None = Field(None, alias="term.value")
    verdict: str
    reason: str
    by: str | None = Field(None, alias="by.username")
    created: datetime
    evidence: dict[str, Any] | None
    probability: float | None
    stage: int | None


class AnnotationOut(Schema):
    property: str
    value: str | None
    verdict: str


class SampleIn(Schema):
    species: Text = ""
    site: Text = ""
    part: Text = ""
    voucher: Text = ""
    strain: Text = ""
    host: Text = ""


class ResultIn(Schema):
    activity: Text
    outcome: Literal["active", "weak", "inactive"] = "active"
    target: Text = ""
    measure: Text = ""
    relation: Literal["", "=", "<", ">", "≤", "≥", "~"] = ""
    value: float | None = Field(None, allow_inf_nan=False)
    unit: Text = ""


class RecordFields(Schema):
    name: Text = ""
    label: Text = ""
    smiles: Text = ""
    type: Text = ""
    presence: Literal["isolated", "detected", "cited"] = "isolated"
    percentage: float | None = Field(None, ge=0, le=100)
    classes: list[Text] = []


class RecordIn(RecordFields):
    sample: SampleIn | None = None
    results: list[ResultIn] = []


class RecordChange(RecordFields):
    version: int


class RecordOut(Schema):
    id: int
    version: int
    paper: int
    doi: str
    name: str
    label: str
    smiles: str
    inchikey: str
    type: str
    presence: str
    percentage: float | None
    classes: list[str]
    sample: dict[str, str] | None
    results: list[dict[str, Any]]


class RecordPage(Schema):
    items: list[RecordOut]
    count: int | None = Field(description="Null for a substructure search: page on until a page is short.")


class JobOut(Schema):
    id: int
    kind: str
    state: str
    step: str
    progress: float
    error: str


class StageOut(Schema):
    number: int
    live: bool
    created: datetime
    counts: dict[str, int]
    scored: int
    figures: dict[str, dict[str, float]]
    held_back: str


class Paging(Schema):
    limit: int = Field(100, ge=1, le=1000)
    offset: int = Field(0, ge=0, le=10**9)


class PaperPage(Schema):
    items: list[PaperOut]
    count: int
