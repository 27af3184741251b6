# SPDX-License-Identifier: MIT
"""Finding neighbours. The engines know distances and row numbers, never labels."""
