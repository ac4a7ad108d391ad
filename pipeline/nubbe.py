"""NuBBE's names for things: the columns of its flat CSV, and the predicates of its RDF."""

from pipeline.properties import Property

NAMESPACE = "http://nubbe.db/"
PREDICATES = NAMESPACE + "property/"

PROPERTY_COLUMNS = {
    Property.BIOACTIVITY: "bioActivity",
    Property.SPECIES: "collectionSpecie",
    Property.SITE: "collectionSite",
    Property.TYPE: "collectionType",
    Property.NAME: "name",
}
CLASS_COLUMN = "molType"
DESCRIPTORS = (
    "molecularMass",
    "monoisotropicMass",
    "cLogP",
    "tpsa",
    "numberOfLipinskiViolations",
    "numberOfH_bondAcceptors",
    "numberOfH_bondDonors",
    "numberOfRotableBonds",
    "molecularVolume",
)
COLUMNS = (
    "doi",
    *("bioActivity", "collectionSpecie", "collectionSite", "collectionType"),
    CLASS_COLUMN,
    *DESCRIPTORS,
    "smile",
    "name",
)


def predicate(column: str) -> str:
    return PREDICATES + ("biologicalActivity" if column == "bioActivity" else column.replace("_", "-"))
