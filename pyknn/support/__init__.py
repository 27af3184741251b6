# SPDX-License-Identifier: MIT
"""What every other folder needs: errors, checks, points, scores, text, files and processes."""
