# SPDX-License-Identifier: MIT
"""From files to points: text, then named columns, then typed columns, then numbers."""
