# SPDX-License-Identifier: MIT
"""`fit` and `predict` around the core."""
