# SPDX-License-Identifier: MIT
"""Testing a model on rows that it has not seen."""
