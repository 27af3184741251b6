"""The peers' scripts for `compare`, curves and a cold start: peer_others.py JOB ARGUMENTS."""

import sys

job, path, *rest = sys.argv[1:]

if job == "compare":  # the same k, weights, two scalers and linear fits; the label is last
    import numpy as np
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GridSearchCV, ShuffleSplit
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler

    table = np.loadtxt(path, delimiter=",")
    squares = FunctionTransformer(lambda x: np.hstack([x, x * x]))
    grids = [
        {
            "scale": [MinMaxScaler(), StandardScaler()],
            "model__n_neighbors": range(1, 26),
            "model__weights": ["uniform", "distance"],
        },
        {"terms": ["passthrough", squares], "model": [LogisticRegression(max_iter=1000)]},
    ]
    steps = [
        ("terms", "passthrough"),
        ("scale", StandardScaler()),
        ("model", KNeighborsClassifier()),
    ]
    split = 5 if len(table) <= 3000 else ShuffleSplit(1, test_size=0.2, random_state=0)
    search = GridSearchCV(Pipeline(steps), grids, cv=split, n_jobs=-1, refit=False)
    print(search.fit(table[:, :-1], table[:, -1]).best_score_)
elif job == "curve":  # the formula, then the start as a=1,b=2; y is first
    import numpy as np
    from scipy.optimize import curve_fit

    formula, start = rest[0], dict(pair.split("=") for pair in rest[1].split(","))
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    names = {"exp": np.exp, "sin": np.sin, "cos": np.cos, "atan": np.arctan, "pi": np.pi}
    curve = eval(f"lambda x, {', '.join(start)}: {formula}", names)
    try:
        print(curve_fit(curve, table[:, 1], table[:, 0], list(map(float, start.values())))[0][0])
    except RuntimeError as error:
        print(error)
else:
    import pickle

    with open(path, "rb") as file:
        print(pickle.load(file).predict([[40_000, 8, 1]])[0])
