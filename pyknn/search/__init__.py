# SPDX-License-Identifier: MIT
"""Exact nearest-neighbour search. It knows points and distances, but never labels.

Start with index.py, which chooses an engine. The engines are a scan, a k-d tree (kdtree.py) and a
bitmap index (bitslice.py). points.py stores the points, and metrics.py defines their distances.
"""
