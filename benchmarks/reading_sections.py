"""Compares section classifiers on articles they were not trained on, and fits the one that ships.

python -m benchmarks.reading_sections DATA [--save]
"""

import argparse
import csv
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import GroupKFold
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

from pipeline.reading import classifier
from pipeline.reading.document import Section

SHIPPED = "logistic regression"
FOLDS = 5


def models() -> dict[str, Any]:
    return {
        "naive Bayes": MultinomialNB(alpha=0.03),
        SHIPPED: LogisticRegression(C=30, class_weight="balanced", solver="newton-cg"),
        "linear SVM": LinearSVC(class_weight="balanced", random_state=0),
        "random forest": RandomForestClassifier(100, random_state=0),
        "kNN": KNeighborsClassifier(10, weights="distance", metric="cosine"),
    }


def vectorizer() -> Any:
    return TfidfVectorizer(analyzer=classifier.features, min_df=3, dtype=np.float32)


def read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def compare(rows: list[dict[str, str]], names: list[str]) -> None:
    texts, labels, articles = (np.array([row[key] for row in rows], object) for key in ("text", "section", "doi"))
    predicted = {name: labels.copy() for name in names}
    for train, test in GroupKFold(FOLDS).split(texts, groups=articles):
        words = vectorizer()
        known, unknown = words.fit_transform(texts[train]), words.transform(texts[test])
        for name in names:
            predicted[name][test] = models()[name].fit(known, labels[train]).predict(unknown)
    print(f"{len(rows)} paragraphs of {len(set(articles))} articles, {FOLDS} folds split by article\n")
    print("| model | accuracy | macro F1 | acknowledgement accuracy | acknowledgement F1 |\n" + "| --- " * 5 + "|")
    for name, guesses in predicted.items():
        thanks = labels == Section.ACKNOWLEDGEMENT, guesses == Section.ACKNOWLEDGEMENT
        overall = f"{accuracy_score(labels, guesses):.3f} | {f1_score(labels, guesses, average='macro'):.3f}"
        print(f"| {name} | {overall} | {accuracy_score(*thanks):.4f} | {f1_score(*thanks):.3f} |")


def fit(rows: list[dict[str, str]]) -> classifier.Classifier:
    words = vectorizer()
    model = models()[SHIPPED].fit(words.fit_transform(row["text"] for row in rows), [row["section"] for row in rows])
    sections = tuple(map(Section, model.classes_))
    return classifier.Classifier(sections, words.vocabulary_, words.idf_, model.coef_.T, model.intercept_)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds sections/ and open-access/")
    parser.add_argument("--model", action="append", choices=list(models()), help="compare only these")
    parser.add_argument("--save", action="store_true", help="fit the shipped weights instead of comparing")
    options = parser.parse_args()
    # The open-access articles measure the whole reader, so the weights must not have seen them.
    measured = {row["doi"].lower() for row in read_csv(options.data / "open-access/manifest.csv")}
    rows = [row for row in read_csv(options.data / "sections/paragraphs.csv") if row["doi"].lower() not in measured]
    if options.save:
        fit(rows).save(classifier.WEIGHTS)
    else:
        compare(rows, options.model or list(models()))


if __name__ == "__main__":
    main()
