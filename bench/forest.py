"""Trains a forest of 100 trees, exports it into the given folder, and times `predict` on one thread."""
import json
import sys
import time

import pandas as pd
from sklearn.datasets import make_classification, make_regression
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn2pmml import sklearn2pmml

folder, kind = sys.argv[1:]
TRAINING, SCORED = 1000, 20_000
shape = dict(n_samples=TRAINING + SCORED, n_features=10, n_informative=6, random_state=1)
if kind == "classifier":
    (features, target), forest = make_classification(n_classes=3, **shape), RandomForestClassifier(random_state=1)
else:
    (features, target), forest = make_regression(**shape), RandomForestRegressor(random_state=1)
rows = pd.DataFrame(features, columns=[f"x{index}" for index in range(10)])
forest.fit(rows[:TRAINING], target[:TRAINING])
sklearn2pmml(forest, f"{folder}/{kind}.pmml")

rows = rows[TRAINING:]
seconds = []
for _ in range(5):
    start = time.process_time()
    predictions = forest.predict(rows)
    seconds.append(time.process_time() - start)
nodes = sum(tree.tree_.node_count for tree in forest.estimators_)
with open(f"{folder}/{kind}.json", "w") as file:
    json.dump(dict(rows=rows.to_dict("records"), predictions=predictions.tolist(), seconds=min(seconds), nodes=nodes), file)
