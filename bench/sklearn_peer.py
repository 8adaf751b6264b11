"""Prints the seconds that scikit-learn takes to choose k for a list: sklearn_peer.py LIST.

The features are taken before the clock starts, and the silhouette gets a sample of a tenth of the
accounts, which is a hundredth of the work that an exact one would take.
"""

import re
import sys
import time
from pathlib import Path

from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import scale


def features(password: str) -> list[float]:
    length = len(password)
    kinds = ("[0-9]", "[a-z]", "[A-Z]", "[^0-9a-zA-Z]")
    shares = [len(re.findall(kind, password)) / length for kind in kinds]
    runs = re.findall("[0-9]+|[a-zA-Z]+|[^0-9a-zA-Z]+", password)
    longest = [max(map(len, filter(test, runs)), default=0) for test in (str.isdigit, str.isalpha)]
    return [length, *shares, len(runs) - 1, *longest]


def main(path: str) -> None:
    rows = scale([features(password) for password in Path(path).read_text().splitlines()])
    start = time.perf_counter()
    for k in range(30, 71, 5):
        labels = KMeans(k, n_init=1, random_state=1).fit_predict(rows)
        silhouette_score(rows, labels, sample_size=len(rows) // 10, random_state=1)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(sys.argv[1])
