# SPDX-License-Identifier: MIT
"""Columns, a scaler and an estimator kept together; and the ways to explain, save and ship them."""
