# SPDX-License-Identifier: MIT
"""Linear and logistic regression: what to descend, and in which coordinates."""
