# SPDX-License-Identifier: MIT
"""Linear, polynomial and logistic regression, by gradient descent.

Each model multiplies a point's features by weights, and adds an intercept. Fitting finds the
weights that minimise a cost function: squared error for linear regression, and log loss for
logistic regression. The last section does the minimising, with no learning rate to choose.
A fit that cannot converge raises `ValueError`.

These points lie on y = 1 + 2a + 3b:

>>> weights = fit_linear([[0, 0], [1, 0], [0, 1], [2, 2]], [1, 3, 4, 11])
>>> round(predict_linear([10, 10], weights), 4)
51.0
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import dist, exp, fsum, log1p

from .descent import Gradient, Vector, descend, dot, momentum, squared_error_gradient
from .scaling import normalize, scale, z_score
from .validation import Point, Points, PredictFunction

# A function such as `fit_linear`, which learns weights from points and their targets.
FitFunction = Callable[[Points, Vector], Vector]

# Descent has converged when a step moves the standardised weights by less than this distance.
CONVERGED_STEP = 1e-11
# Linear regression gives up after this many steps. Its steps are cheap, however many rows it has.
LINEAR_STEP_LIMIT = 500_000
# Logistic regression gives up after this many steps, each of which reads every row.
LOGISTIC_STEP_LIMIT = 20_000


# Linear regression. Its cost, `squared_error`, stands beside its gradient in descent.py.


def predict_linear(query: Point, weights: Vector) -> float:
    """Return the intercept, which is the first weight, plus each feature times its weight.

    >>> predict_linear([10, 100], weights=[1, 2, 3])
    321.0
    """
    return dot([1, *query], weights)


def fit_linear(points: Points, targets: Vector) -> list[float]:
    """Return the weights with the least squared error, intercept first.

    The targets are standardised like the features, so that their units do not matter either.

    For m rows X and targets y, `squared_error_gradient` is X'(X theta - y) / m, where X' is the
    transpose of X. Multiplied out, that is (X'X / m) theta - X'y / m. Neither the Gram matrix,
    X'X / m, nor the moments, X'y / m, depend on theta, so the rows are read only once.

    >>> celsius, fahrenheit = [[0], [20], [100]], [32, 68, 212]
    >>> [round(weight, 4) for weight in fit_linear(celsius, fahrenheit)]
    [32.0, 1.8]
    """
    rows = design_matrix(points)
    mean, deviation = z_score(targets)
    standardized = scale(targets, mean, deviation)
    # Given any vector v in place of the residuals, `squared_error_gradient` returns X'v / m.
    moments = squared_error_gradient(rows, standardized)
    gram = [squared_error_gradient(rows, column) for column in zip(*rows)]

    def gradient(theta: Vector) -> Vector:
        return [dot(row, theta) - moment for row, moment in zip(gram, moments)]

    theta = find_minimum(gradient, len(gram), LINEAR_STEP_LIMIT)
    weights = [weight * deviation for weight in in_original_units(theta, points)]
    weights[0] += mean
    return weights


def add_powers(point: Point, degree: int) -> list[float]:
    """Return the features, then their squares, and so on up to the degree.

    Polynomial regression is linear regression on these powers. If a feature is far from 0, as
    years are, subtract a typical value first, or its powers are almost perfectly correlated.
    This example finds y = 1 + 2x + 3x^2:

    >>> add_powers([2], degree=3)
    [2, 4, 8]
    >>> points = [add_powers([x], degree=2) for x in (0, 1, 2, 3)]
    >>> [round(weight, 4) for weight in fit_linear(points, [1, 6, 17, 34])]
    [1.0, 2.0, 3.0]
    """
    return [value**power for power in range(1, degree + 1) for value in point]


# Logistic regression. The weighted sum is now the log-odds, or logit, that the label is 1.


def sigmoid(logit: float) -> float:
    """Turn log-odds into a probability, by 1 / (1 + e^-logit).

    A negative logit uses an equal form of that fraction, so that `exp` cannot overflow.

    >>> sigmoid(-1000), sigmoid(0), sigmoid(1000)
    (0.0, 0.5, 1.0)
    """
    if logit < 0:
        return exp(logit) / (1 + exp(logit))
    return 1 / (1 + exp(-logit))


def predict_logistic(query: Point, weights: Vector) -> float:
    """Return the probability that the query's label is 1. Round it to get the likelier label.

    >>> predict_logistic([2], weights=[-6, 3])
    0.5
    """
    return sigmoid(predict_linear(query, weights))


def log_loss(rows: Sequence[Vector], labels: Vector, theta: Vector) -> float:
    """Return the cost: the mean of -log(p), where p is the probability given to a row's label.

    For one row this equals log(1 + e^logit) - label * logit. Its first term, called softplus, is
    rearranged so that it cannot overflow. Descent needs only the gradient, which follows.

    >>> round(log_loss([[1, 0], [1, 2]], labels=[0, 1], theta=[0, 0]), 4)  # -log(0.5)
    0.6931
    """
    logits = [dot(row, theta) for row in rows]
    softplus = [max(logit, 0) + log1p(exp(-abs(logit))) for logit in logits]
    return (fsum(softplus) - dot(labels, logits)) / len(rows)


def log_loss_gradient(rows: Sequence[Vector], labels: Vector, theta: Vector) -> list[float]:
    """Return the gradient of `log_loss` with respect to theta.

    The derivative of softplus is the sigmoid. So this is the same formula as for squared error,
    where a residual is now the predicted probability minus the label.

    >>> log_loss_gradient([[1, 0], [1, 2]], labels=[0, 1], theta=[0, 0])
    [0.0, -0.5]
    """
    residuals = [sigmoid(dot(row, theta)) - label for row, label in zip(rows, labels)]
    return squared_error_gradient(rows, residuals)


def fit_logistic(points: Points, labels: Vector) -> list[float]:
    """Return the weights with the least log loss, intercept first. Each label is 0 or 1.

    If some weights put every point on its own side of the boundary, the classes are linearly
    separable. Doubling those weights always lowers the loss, so no weights are best, and this
    raises `ValueError`.

    >>> hours, passed = [[1], [2], [3], [4], [5], [6]], [0, 0, 1, 0, 1, 1]
    >>> [round(weight, 2) for weight in fit_logistic(hours, passed)]
    [-4.25, 1.21]
    """
    if not set(labels) <= {0, 1}:
        raise ValueError("each label must be 0 or 1")
    rows = design_matrix(points)

    def gradient(theta: Vector) -> Vector:
        # A point is on its own side if its logit is positive for label 1, or negative for 0.
        if all(dot(row, theta) * (label - 0.5) > 0 for row, label in zip(rows, labels)):
            raise ValueError("the classes are linearly separable, so no finite weights are best")
        return log_loss_gradient(rows, labels, theta)

    theta = find_minimum(gradient, len(rows[0]), LOGISTIC_STEP_LIMIT)
    return in_original_units(theta, points)


# Testing either model with validation.py.


def as_predictor(
    fit: FitFunction, predict: Callable[[Point, Vector], float]
) -> PredictFunction[float]:
    """Join fitting and predicting into the one function that `cross_validate` takes.

    The latest weights are cached, so that each fold is fitted once and not for every query. The
    cache needs its arguments as tuples.

    >>> predict = as_predictor(fit_linear, predict_linear)
    >>> round(predict([5], [[1], [2]], [10, 20]), 4)
    50.0
    """
    cached_fit = lru_cache(maxsize=1)(fit)

    def fit_and_predict(query: Point, points: Points, targets: Vector) -> float:
        weights = cached_fit(tuple(map(tuple, points)), tuple(targets))
        return predict(query, weights)

    return fit_and_predict


# Minimising either cost, with no learning rate to choose.


def design_matrix(points: Points) -> list[list[float]]:
    """Standardise each feature, and put a 1 in front of each point for the intercept.

    >>> design_matrix([[1], [1], [5], [5]])
    [[1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [1.0, 1.0]]
    """
    return [[1.0, *point] for point in normalize(points, z_score)]


def find_minimum(gradient: Gradient, columns: int, step_limit: int) -> list[float]:
    """Descend from zero until theta stops moving. Raise `ValueError` if the steps run out first.

    A learning rate is safe if it is at most 1 over the cost's curvature (its second derivative)
    in every direction. Each standardised column adds at most 1 to the curvature of either cost,
    so 1 / columns is always safe.

    The steps can run out if some features are almost collinear (almost perfectly correlated).
    They also do if a feature separates part of one class from all the other rows, such as a rare
    category whose labels are all 1, because its weight then grows for ever.

    >>> theta = find_minimum(lambda theta: [theta[0] - 3], columns=1, step_limit=100)
    >>> round(theta[0], 4)
    3.0
    """
    previous = [0.0] * columns
    for theta in descend(gradient, previous, momentum(rate=1 / columns), step_limit):
        if dist(theta, previous) < CONVERGED_STEP:
            return theta
        previous = theta
    raise ValueError("did not converge: look for almost collinear features or separable classes")


def in_original_units(theta: Vector, points: Points) -> list[float]:
    """Turn weights for the standardised features into weights for the features as given.

    The term t * (x - mean) / deviation is (t / deviation) * x plus a constant, which joins the
    intercept. A constant feature gets a weight of 0.

    >>> in_original_units([5, 4], [[1], [1], [5], [5]])  # 5 + 4 * (x - 3) / 2 = -1 + 2x
    [-1.0, 2.0]
    """
    weights = [theta[0]]
    for value, column in zip(theta[1:], zip(*points)):
        mean, deviation = z_score(column)
        weight = value / deviation if deviation else 0.0
        weights.append(weight)
        weights[0] -= weight * mean
    return weights
