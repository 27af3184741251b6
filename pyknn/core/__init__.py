# SPDX-License-Identifier: MIT
"""A small, complete library of the algorithms. Copy this folder under any name, and it works.

Read the files in this order: knn, scaling, validation, descent, regression. Only regression.py
imports any of the others.
"""
