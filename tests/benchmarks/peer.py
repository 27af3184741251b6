"""One whole job as a skilled user would script it: peer.py LIBRARY TASK TRAIN TEST K SCALE.

The files are comma-separated, with no header and the answer last. It prints the score.
"""

import sys

import numpy as np

library, task, train_path, test_path, k, scale = sys.argv[1:]
k = int(k)


def read(path):
    if ".zip" in path:
        import zipfile

        archive, _, folder = path.partition(".zip/")
        with zipfile.ZipFile(f"{archive}.zip") as files:
            names = [n for n in files.namelist() if n.startswith(folder) and n.endswith(".txt")]
            pixels = b"".join(b"".join(files.read(name).split()) for name in names)
        labels = [int(name.split("/")[1].split("_")[0]) for name in names]
        return np.frombuffer(pixels, np.uint8).reshape(len(names), -1) - 48.0, np.array(labels)
    table = np.loadtxt(path, delimiter=",")
    return table[:, :-1], table[:, -1]


(points, answers), (queries, expected) = read(train_path), read(test_path)
if scale == "minmax":
    low, span = points.min(0), np.ptp(points, axis=0)
    span[span == 0] = np.inf
    points, queries = (points - low) / span, (queries - low) / span

if task == "linear":
    from sklearn.linear_model import LinearRegression

    print(LinearRegression().fit(points, answers).score(queries, expected))
elif task == "logistic":
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    model = make_pipeline(StandardScaler(), LogisticRegression())
    print(model.fit(points, answers).score(queries, expected))
elif task == "tune":
    from sklearn.model_selection import GridSearchCV
    from sklearn.neighbors import KNeighborsClassifier

    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": range(1, 26)}, n_jobs=-1)
    print(search.fit(points, answers).best_score_)
elif library == "sklearn":
    from sklearn.neighbors import KNeighborsClassifier

    print(KNeighborsClassifier(k, n_jobs=-1).fit(points, answers).score(queries, expected))
else:
    if library == "scipy":
        from scipy.spatial import cKDTree

        nearest = cKDTree(points).query(queries, k, workers=-1)[1]
    else:
        squares, blocks = (points**2).sum(1), 1 + len(points) * len(queries) // 4_000_000
        nearest = np.concatenate(
            [
                np.argpartition(squares - 2 * block @ points.T, k)[:, :k].copy()
                for block in np.array_split(queries, blocks)
            ]
        )
    classes, codes = np.unique(answers, return_inverse=True)
    votes = (codes[nearest][:, :, None] == np.arange(len(classes))).sum(1)
    print((classes[votes.argmax(1)] == expected).mean())
