# SPDX-License-Identifier: MIT
"""The algorithms. Each file stands alone: copy it anywhere, and it works."""
