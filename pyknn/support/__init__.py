# SPDX-License-Identifier: MIT
"""What the other folders share: errors, checks, sequences, text, files, progress and processes."""
